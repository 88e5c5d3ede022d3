package formats_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrlbuilder "sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

type (
	owner   = fixture.Owner
	options = reconciler.Options[*owner]
	spec    = map[string]string
)

// operator is a manager with a reconciler for the owners of one namespace.
type operator struct {
	*env
	tap     *deploytest.Tap
	enqueue chan event.GenericEvent
	stop    func()

	mu    sync.Mutex
	steps map[string]int
}

func (e *env) start(opts options) *operator {
	e.t.Helper()
	return e.startShard("", opts)
}

func (e *env) startShard(shard string, opts options) *operator {
	e.t.Helper()
	op := &operator{env: e, tap: deploytest.NewTap(cp.Config()), enqueue: make(chan event.GenericEvent, 1), steps: map[string]int{}}
	opts.For, opts.Conditions = &owner{}, func(o *owner) *[]metav1.Condition { return &o.Status.Conditions }
	opts.Customize = func(b *ctrlbuilder.Builder) {
		b.WatchesRawSource(source.Channel(op.enqueue, &handler.EnqueueRequestForObject{}))
	}
	opts.UpdateStatus = func(_ context.Context, o *owner, _ reconciler.Result) error {
		op.mu.Lock()
		defer op.mu.Unlock()
		op.steps[o.Name]++
		return nil
	}
	clusterOptions := kube.Options{Name: fixture.Operator, Clock: e.clock, Shard: kube.Shard{Name: shard, LeaseNamespace: e.Namespace}}
	managerOptions, err := reconciler.Sharded(manager.Options{
		Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, LeaderElectionReleaseOnCancel: true,
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{e.Namespace: {}}},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	}, clusterOptions, &owner{})
	require.NoError(e.t, err)
	mgr, err := manager.New(op.tap.Config(), managerOptions)
	require.NoError(e.t, err)
	cluster, err := kube.FromManager(mgr, clusterOptions)
	require.NoError(e.t, err)
	require.NoError(e.t, reconciler.Setup(mgr, cluster, opts))

	ctx, cancel := context.WithCancel(e.t.Context())
	done := make(chan error)
	go func() { done <- mgr.Start(ctx) }()
	op.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(e.t, <-done)
	})
	e.t.Cleanup(op.stop)
	return op
}

// reconcile returns once each owner has had a whole reconcile. The hook that counts comes before a reconcile's last
// writes, so that takes the beginning of a second one.
func (op *operator) reconcile(owners ...string) {
	op.t.Helper()
	for _, name := range slices.Concat(owners, owners) {
		steps := func() int {
			op.mu.Lock()
			defer op.mu.Unlock()
			return op.steps[name]
		}
		before := steps()
		op.enqueue <- event.GenericEvent{Object: &owner{ObjectMeta: fixture.Meta(op.Namespace, name)}}
		op.Eventually(name+" is reconciled", func() bool { return steps() > before })
	}
}

// writes leaves out events, leader election, anchoring, and the paths that end in one of the suffixes.
func (op *operator) writes(suffixes ...string) []deploytest.Request {
	anchoring := op.anchoring()
	return slices.DeleteFunc(op.tap.Writes(), func(r deploytest.Request) bool {
		if at := slices.Index(anchoring, r); at >= 0 {
			anchoring = slices.Delete(anchoring, at, at+1)
			return true
		}
		return strings.Contains(r.Path, "/events") || strings.Contains(r.Path, "/leases") ||
			slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(r.Path, suffix) })
	})
}

// anchoring returns the writes that have given the namespace its anchors, which version 1 lacks: one for each anchor,
// and one for each object that refers to it.
func (op *operator) anchoring() (writes []deploytest.Request) {
	for path, kind := range map[string]schema.GroupVersionKind{
		"/api/v1/namespaces/%s/configmaps":        corev1.SchemeGroupVersion.WithKind("ConfigMapList"),
		"/api/v1/namespaces/%s/secrets":           corev1.SchemeGroupVersion.WithKind("SecretList"),
		"/apis/batch/v1/namespaces/%s/jobs":       batchv1.SchemeGroupVersion.WithKind("JobList"),
		"/apis/apps/v1/namespaces/%s/deployments": appsv1.SchemeGroupVersion.WithKind("DeploymentList"),
	} {
		path, list := fmt.Sprintf(path, op.Namespace), &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(kind)
		require.NoError(op.t, cp.Client().List(op.t.Context(), list, client.InNamespace(op.Namespace)))
		for _, item := range list.Items {
			if item.Annotations["deploykit.io/anchor-of"] != "" {
				writes = append(writes, deploytest.Request{Method: http.MethodPost, Path: path})
			} else if slices.ContainsFunc(item.OwnerReferences, func(r metav1.OwnerReference) bool { return strings.HasPrefix(r.Name, "deploykit-anchor-") }) {
				writes = append(writes, deploytest.Request{Method: http.MethodPatch, Path: path + "/" + item.Name})
			}
		}
	}
	return writes
}

// await returns once the owner's condition is current, and has the reason.
func (e *env) await(name, reason string) {
	e.t.Helper()
	require.EventuallyWithT(e.t, func(t *assert.CollectT) {
		o := &owner{}
		require.True(t, e.Exists(name, o))
		condition := meta.FindStatusCondition(o.Status.Conditions, reconciler.ConditionReady)
		require.NotNil(t, condition)
		require.Equal(t, o.Generation, condition.ObservedGeneration)
		require.Equal(t, reason, condition.Reason, condition.Message)
	}, time.Minute, 10*time.Millisecond)
}

func (e *env) createOwner(name string, s spec) {
	e.t.Helper()
	e.Create(&owner{ObjectMeta: fixture.Meta("", name), Spec: s})
}

func (e *env) set(name, key, value string) {
	e.t.Helper()
	fixture.Edit(e.Env, name, &owner{}, func(o *owner) { o.Spec[key] = value })
}

func (e *env) annotate(name, key, value string) {
	e.t.Helper()
	fixture.Edit(e.Env, name, &owner{}, func(o *owner) { metav1.SetMetaDataAnnotation(&o.ObjectMeta, key, value) })
}
