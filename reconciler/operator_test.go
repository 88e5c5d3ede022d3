package reconciler_test

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	opts := fixture.WithOwners()
	opts.ControllerManager = true
	os.Exit(deploytest.Main(m, &cp, opts))
}

const finalizer = "deploykit.io/" + fixture.Operator

type (
	owner   = fixture.Owner
	options = reconciler.Options[*owner]
)

// operator is a manager with one controller, in a namespace of its own.
type operator struct {
	*fixture.Env
	t    *testing.T
	opts options
	// builds counts the calls of Build.
	builds atomic.Int32
	stop   func()
}

// configMaps builds one node for each key of the spec.
func configMaps(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	g := component.NewGraph()
	for _, key := range slices.Sorted(maps.Keys(o.Spec)) {
		g.Add(key, resources.New(s, resources.Values{Name: key, Objects: []client.Object{fixture.ConfigMap(s.Name(key), "value", o.Spec[key])}}))
	}
	return g, nil
}

func newOperator(t *testing.T, e *fixture.Env, opts options) *operator {
	t.Helper()
	op := &operator{Env: e, t: t, opts: opts}
	op.opts.For, op.opts.Name = &owner{}, strings.ReplaceAll(e.Namespace, "-", "_")
	op.opts.Conditions = func(o *owner) *[]metav1.Condition { return &o.Status.Conditions }
	op.opts.Nodes = func(o *owner) *[]reconciler.NodeStatus { return &o.Status.Nodes }
	op.opts.Build = func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		op.builds.Add(1)
		return opts.Build(ctx, s, o)
	}
	return op
}

func startOperator(t *testing.T, opts options) *operator {
	t.Helper()
	op := newOperator(t, fixture.New(t, cp), opts)
	op.start(cp.Config())
	return op
}

func (op *operator) start(cfg *rest.Config) {
	mgr, cluster := op.newManager(cfg)
	require.NoError(op.t, reconciler.Setup(mgr, cluster, op.opts))
	op.run(mgr)
}

func (op *operator) newManager(cfg *rest.Config) (manager.Manager, *kube.Cluster) {
	op.Tap = deploytest.NewTap(cfg)
	mgr, err := manager.New(op.Tap.Config(), manager.Options{
		Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{op.Namespace: {}}},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(op.t, err)
	cluster, err := kube.FromManager(mgr, kube.Options{Name: fixture.Operator, Clock: op.Options.Clock})
	require.NoError(op.t, err)
	return mgr, cluster
}

func (op *operator) run(mgr manager.Manager) {
	ctx, cancel := context.WithCancel(op.t.Context())
	done := make(chan error)
	go func() { done <- mgr.Start(ctx) }()
	op.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(op.t, <-done)
	})
	op.t.Cleanup(op.stop)
}

func (op *operator) create(name string, spec map[string]string, annotations ...string) {
	op.Create(&owner{Spec: spec, ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: fixture.ConfigMap("", annotations...).Data}})
}

func (op *operator) edit(name string, change func(*owner)) {
	fixture.Edit(op.Env, name, &owner{}, change)
}

func (op *operator) annotate(name, key, value string) {
	op.edit(name, func(o *owner) { metav1.SetMetaDataAnnotation(&o.ObjectMeta, key, value) })
}

// await returns the owner once its Ready condition is current, and has text in "<reason>: <message>".
func (op *operator) await(name, text string) *owner {
	op.t.Helper()
	var o *owner
	op.EventuallyWithT(func(t *assert.CollectT) {
		o = fixture.Get(op.Env, name, &owner{})
		ready := meta.FindStatusCondition(o.Status.Conditions, reconciler.ConditionReady)
		require.NotNil(t, ready)
		require.Equal(t, o.Generation, ready.ObservedGeneration)
		require.Contains(t, ready.Reason+": "+ready.Message, text)
	})
	return o
}

func (op *operator) ready(name string) *owner {
	op.t.Helper()
	return op.await(name, "Ready: all nodes")
}

func (op *operator) remove(name string) {
	op.t.Helper()
	op.Delete(name, &owner{})
	op.awaitGone(name)
}

func (op *operator) awaitGone(name string) {
	op.t.Helper()
	op.Eventually("the owner is released", func() bool { return !op.Exists(name, &owner{}) })
}

// metric returns the sum of a metric over the controller's series that have the label value.
func (op *operator) metric(name, value string) (sum int) {
	families, err := metrics.Registry.Gather()
	require.NoError(op.t, err)
	for _, family := range families {
		for _, m := range family.GetMetric() {
			var values []string
			for _, label := range m.GetLabel() {
				values = append(values, label.GetValue())
			}
			if family.GetName() == name && slices.Contains(values, op.opts.Name) && slices.Contains(values, value) {
				sum += int(m.GetGauge().GetValue() + m.GetCounter().GetValue() + float64(m.GetHistogram().GetSampleCount()))
			}
		}
	}
	return sum
}
