package docs_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

type shop = fixture.Owner

func deploymentFor(s *shop) *appsv1.Deployment { return fixture.Deployment(s.Namespace, s.Name) }

func takeoverOptions() reconciler.Options[*shop] {
	return reconciler.Options[*shop]{
		For:              &shop{},
		Conditions:       func(s *shop) *[]metav1.Condition { return &s.Status.Conditions },
		LegacyFinalizers: []string{"shop.example.com/finalizer"},
		Restarts:         reconciler.Restarts[*shop]{NeedsApproval: func(*shop) bool { return true }},
		Build: func(_ context.Context, scope *kube.Scope, s *shop) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("web", resources.New(scope, resources.Values{
				Name:    "web",
				Objects: []client.Object{deploymentFor(s)},
				Policy:  kube.Policy{AdoptFrom: []string{"manager"}},
			}))
			return g, nil
		},
	}
}

func TestAKubebuilderOperatorIsTakenOverWithoutARestart(t *testing.T) {
	cp, err := deploytest.Start(t.Context(), fixture.WithOwners())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cp.Stop()) })
	e := fixture.NewSerial(t, cp)
	for name, image := range map[string]string{"same": "app:1", "differs": "app:0"} {
		s := &shop{ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: []string{"shop.example.com/finalizer"}}}
		e.Create(s)
		d := deploymentFor(s)
		d.Spec.Template.Spec.Containers[0].Image = image
		require.NoError(t, controllerutil.SetControllerReference(s, d, cp.Client().Scheme()))
		e.Create(d, client.FieldOwner("manager"))
	}

	run := func(observeOnly bool, conditionType string, reasons map[string]string) {
		mgr, err := manager.New(cp.Config(), manager.Options{Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}})
		require.NoError(t, err)
		cluster, err := kube.FromManager(mgr, kube.Options{Name: "shop-operator"})
		require.NoError(t, err)
		opts := takeoverOptions()
		opts.ObserveOnly, opts.Controller.SkipNameValidation = observeOnly, new(true)
		require.NoError(t, reconciler.Setup(mgr, cluster, opts))
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { assert.NoError(t, mgr.Start(ctx)) })
		defer running.Wait()
		defer stop()
		for name, reason := range reasons {
			require.EventuallyWithT(t, func(t *assert.CollectT) {
				condition := meta.FindStatusCondition(fixture.Get(e, name, &shop{}).Status.Conditions, conditionType)
				require.NotNil(t, condition)
				assert.Equal(t, reason, condition.Reason, condition.Message)
			}, time.Minute, 20*time.Millisecond)
		}
	}
	template := func(name string) corev1.PodTemplateSpec {
		return fixture.Get(e, name, &appsv1.Deployment{}).Spec.Template
	}
	same, differs := template("same"), template("differs")

	run(true, reconciler.ConditionUpToDate, map[string]string{"same": "WouldChange", "differs": "WouldChange"})
	assert.Empty(t, e.Records())
	run(false, reconciler.ConditionReady, map[string]string{"same": reconciler.ReasonReady, "differs": reconciler.ReasonRestartHeld})
	assert.Equal(t, same, template("same"))
	assert.Equal(t, differs, template("differs"))
	assert.Equal(t, []string{"deploykit.io/shop-operator"}, fixture.Get(e, "same", &shop{}).Finalizers)
}
