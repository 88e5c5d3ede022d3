package reconciler_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// awaitEvent waits for an event of "<type> <reason>" whose note has text.
func (op *operator) awaitEvent(kind, text string) {
	op.t.Helper()
	require.EventuallyWithT(op.t, func(t *assert.CollectT) {
		var all eventsv1.EventList
		require.NoError(t, cp.Client().List(op.t.Context(), &all, client.InNamespace(op.Namespace)))
		var notes []string
		for _, e := range all.Items {
			if e.Type+" "+e.Reason == kind {
				notes = append(notes, e.Note)
			}
		}
		assert.Contains(t, strings.Join(notes, "\n"), text)
	}, time.Minute, 20*time.Millisecond)
}

func (op *operator) awaitPlan(name, text string) {
	op.t.Helper()
	require.EventuallyWithT(op.t, func(t *assert.CollectT) {
		planned := meta.FindStatusCondition(fixture.Get(op.Env, name, &owner{}).Status.Conditions, reconciler.ConditionUpToDate)
		require.NotNil(t, planned)
		assert.Contains(t, planned.Message, text)
	}, time.Minute, 20*time.Millisecond)
}

func TestAnOperatorThatOnlyObservesWritesOnlyItsCondition(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("shop", map[string]string{"a": "1", "b": "1"})
	op.ready("shop")
	op.stop()

	op.opts.ObserveOnly = true
	op.start(cp.Config())
	op.awaitPlan("shop", "no changes")
	op.edit("shop", func(o *owner) { o.Spec = map[string]string{"a": "2", "c": "1"} })
	op.create("new", map[string]string{"a": "1"})
	op.awaitPlan("shop", "1 created, 1 configured, 1 deleted")
	op.awaitPlan("new", "1 created")
	op.Delete("shop", &owner{})
	op.awaitPlan("shop", "2 deleted")
	assert.Empty(t, slices.DeleteFunc(op.Tap.Writes(), func(r deploytest.Request) bool {
		return strings.HasSuffix(r.Path, "/status") || strings.Contains(r.Path, "/events")
	}))
	assert.True(t, meta.IsStatusConditionTrue(fixture.Get(op.Env, "shop", &owner{}).Status.Conditions, reconciler.ConditionReady))
}

func TestOneOwnerIsObservedByItsAnnotation(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("shop", map[string]string{"a": "1"}, reconciler.ObserveOnlyAnnotation, "true")
	observed := op.await("shop", "ObserveOnly: nothing is repaired")
	plan, err := reconciler.Plan(t.Context(), op.Cluster, op.opts, observed)
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "shop-a created")
	assert.Empty(t, op.value("shop-a"))
	op.annotate("shop", reconciler.ObserveOnlyAnnotation, "false")
	assert.Len(t, op.ready("shop").Status.Conditions, 1)
}

func TestEventsSayWhatWasDoneAndWhatIsWrong(t *testing.T) {
	clock := clocktesting.NewFakePassiveClock(time.Now())
	op := newOperator(t, fixture.New(t, cp), options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, err := configMaps(ctx, s, o)
		fixed := fixture.ConfigMap("fixed", "value", o.Spec["a"])
		fixed.Immutable = new(true)
		g.Add("fixed", resources.New(s, resources.Values{Name: "fixed", Objects: []client.Object{fixed}, Policy: kube.Policy{Replace: true}}))
		g.Add("web", web(s, "web", nil))
		return g, err
	}})
	op.Options.Clock = clock
	op.start(cp.Config())
	op.create("shop", map[string]string{"a": "1", "b": "", "c": "", "d": "", "e": "", "f": ""})
	op.ready("shop")

	fixture.EditAs(op.Env, "kubectl-edit", "shop-a", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["value"] = "drift" })
	op.awaitEvent("Normal Repaired", `/shop-a, which the field manager "kubectl-edit" had changed`)
	op.edit("shop", func(o *owner) { o.Spec = map[string]string{"a": "2", "b": ""} })
	op.awaitEvent("Normal Replaced", "/fixed")
	op.awaitEvent("Normal Pruned", "pruned 4 objects, among them ConfigMap")

	cp.Script(op.Namespace, "web", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	op.awaitEvent("Warning ImagePullBackOff", "web")
	op.edit("shop", func(o *owner) { delete(o.Spec, "b") })
	op.await("shop", "pruning resources/b waits until all nodes are ready")
	fixture.Edit(op.Env, "shop-b", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = []string{"example.com/slow"} })
	cp.Script(op.Namespace, "web", deploytest.Behavior{})
	op.await("shop", "pruning resources/b: ConfigMap")

	op.Delete("shop", &owner{})
	op.await("shop", "example.com/slow")
	clock.SetTime(time.Now().Add(time.Hour))
	op.annotate("shop", "poke", "true")
	op.awaitEvent("Warning Deleting", "example.com/slow")
}
