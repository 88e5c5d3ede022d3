package reconciler_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

func protectedByLabel(o *owner) string {
	if o.Labels["protected"] == "panic" {
		panic("no answer")
	}
	return o.Labels["protected"]
}

func (op *operator) protect(name, reason string) {
	op.edit(name, func(o *owner) { o.Labels = map[string]string{"protected": reason} })
}

// requireIdle has the owner reconciled, and fails if that sends a request.
func (op *operator) requireIdle(name string) {
	op.t.Helper()
	reconcile := func(n string) {
		builds := op.builds.Load()
		op.annotate(name, "example.com/nudge", n)
		op.Eventually("the owner is reconciled", func() bool { return op.builds.Load() > builds })
	}
	op.EventuallyWithT(func(t *assert.CollectT) { // An event of the last change may still be on its way.
		op.Tap.Reset()
		reconcile("1")
		reconcile("2")
		assert.Empty(t, op.Tap.Requests())
	})
}

func (op *operator) plan(name string) component.Plan {
	op.t.Helper()
	plan, err := reconciler.Plan(op.t.Context(), op.Cluster, op.opts, fixture.Get(op.Env, name, &owner{}))
	require.NoError(op.t, err)
	return plan
}

func TestAProtectedOwnerKeepsEverythingAndIsServedUnderEachKindOfDeletion(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan} {
		t.Run(string(policy), func(t *testing.T) {
			op := startOperator(t, options{Build: configMaps, DeletionProtection: protectedByLabel})
			op.create("o", map[string]string{"kept": "1", "lost": "1", "pruned": "1"}, reconciler.AbandonAnnotation, "true")
			o, kept := op.ready("o"), fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{})
			op.stop()
			op.protect("o", "production")
			switch policy {
			case metav1.DeletePropagationForeground:
				op.deleteInForeground(o, "o-kept")
			case metav1.DeletePropagationOrphan:
				op.deleteOrphaning(o)
			default:
				op.Delete("o", &owner{})
			}
			op.awaitOrphaning("o")
			op.start(cp.Config())
			o = op.await("o", "DeletionProtected: the deletion waits: production; all nodes are ready")
			assert.Equal(t, metav1.ConditionTrue, o.Status.Conditions[0].Status)
			op.awaitState(reconciler.StateDeletionProtected)

			op.Delete("o-lost", &corev1.ConfigMap{})
			op.Eventually("the lost object is created again", func() bool { return op.Exists("o-lost", &corev1.ConfigMap{}) })
			op.edit("o", func(o *owner) { o.Spec = map[string]string{"kept": "2", "lost": "1"} })
			op.await("o", "production; all nodes are ready")
			now := fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{})
			assert.Equal(t, []any{kept.UID, "2"}, []any{now.UID, now.Data["value"]})
			assert.False(t, op.Exists("o-pruned", &corev1.ConfigMap{}))
			assert.Empty(t, op.plan("o"))
			op.requireIdle("o")
			op.Eventually("an event tells of the protection", func() bool {
				var all eventsv1.EventList
				require.NoError(t, cp.Client().List(t.Context(), &all, client.InNamespace(op.Namespace)))
				return slices.ContainsFunc(all.Items, func(e eventsv1.Event) bool { return e.Reason == reconciler.ReasonDeletionProtected })
			})

			op.protect("o", "")
			op.awaitGone("o")
			if policy != metav1.DeletePropagationOrphan {
				op.Eventually("nothing is left", func() bool { return len(op.ownConfigMaps()) == 0 })
				return
			}
			for _, name := range []string{"o-kept", "o-lost"} {
				assert.Empty(t, fixture.Get(op.Env, name, &corev1.ConfigMap{}).OwnerReferences)
			}
		})
	}
}

func TestAnOrphaningDeletionOutlastsTheRecordOfAProtectedOwner(t *testing.T) {
	op := startOperator(t, options{Build: configMaps, DeletionProtection: protectedByLabel})
	op.create("o", map[string]string{"kept": "1"})
	op.protect("o", "production")
	op.deleteOrphaning(op.ready("o"))
	op.await("o", "the objects will stay")
	op.awaitOrphaning("o")
	op.stop()
	record := op.Records()[0]
	fixture.Edit(op.Env, record.Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = nil })
	op.Delete(record.Name, &corev1.ConfigMap{})
	op.start(cp.Config())
	op.Eventually("there is a new record", func() bool { return len(op.Records()) == 1 })
	op.protect("o", "")
	op.awaitGone("o")
	assert.Nil(t, fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{}).DeletionTimestamp)
}

func TestAHibernatedOwnerGetsItsAnchorBack(t *testing.T) {
	op := startOperator(t, options{Build: configMaps, DeletionProtection: protectedByLabel, Hibernated: func(o *owner) bool { return o.Labels["protected"] != "" }})
	op.create("o", map[string]string{"kept": "1"})
	op.ready("o")
	op.protect("o", "production")
	op.await("o", "Hibernated: ")
	kept := fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{})
	anchor := func(c *corev1.ConfigMap) (r metav1.OwnerReference) {
		if i := slices.IndexFunc(c.OwnerReferences, func(r metav1.OwnerReference) bool { return r.Kind == "ConfigMap" }); i >= 0 {
			return c.OwnerReferences[i]
		}
		return r
	}
	op.Delete(anchor(kept).Name, &corev1.ConfigMap{})
	op.Eventually("the object refers to a new anchor", func() bool {
		now := anchor(fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{})).UID
		return now != "" && now != anchor(kept).UID
	})
	op.deleteInForeground(op.await("o", "Hibernated: "), "o-kept")
	op.await("o", "DeletionProtected")
	assert.Equal(t, kept.UID, fixture.Get(op.Env, "o-kept", &corev1.ConfigMap{}).UID)
}

func TestAReasonStopsATeardownThatHasBegun(t *testing.T) {
	op := startOperator(t, options{DeletionProtection: protectedByLabel, Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		first, _ := backupBeforeSettings(ctx, s, o)
		last, _ := configMaps(ctx, s, o)
		g.Add("last", last, g.Add("first", first))
		return g, nil
	}})
	op.create("o", map[string]string{"a": "1"})
	op.ready("o")
	op.Delete("o", &owner{})
	op.await("o", "the last backup is running")
	require.False(t, op.Exists("o-a", &corev1.ConfigMap{}))

	op.protect("o", "panic")
	op.await("o", "DeletionProtection has failed, and so nothing is deleted: panic: no answer; all nodes are ready")
	assert.True(t, op.Exists("o-a", &corev1.ConfigMap{}))
}

func TestOneControllerProtectsForAllAndInADeletedNamespace(t *testing.T) {
	op, elsewhere := newOperator(t, fixture.New(t, cp), options{Build: configMaps, DeletionProtection: protectedByLabel}), cp.Namespace(t)
	second := op.opts
	second.Name, second.Finalizer, second.ConditionType, second.Scope = op.opts.Name+"_second", "example.com/second", "Second", []kube.ScopeOption{kube.WithName("second")}
	second.DeletionProtection, second.Nodes = nil, nil
	mgr, cluster := op.newManager(cp.Config())
	second.Build = func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, err := configMaps(ctx, s, o)
		g.Add("target", settings(s.In("elsewhere", kube.Target{Namespace: elsewhere}), kube.Policy{}))
		g.Add("further", settings(cluster.ScopeFor(o, kube.WithName("further"), kube.WithoutRecord()), kube.Policy{}))
		return g, err
	}
	require.NoError(t, reconciler.Setup(mgr, cluster, second))
	require.NoError(t, reconciler.Setup(mgr, cluster, op.opts))
	op.run(mgr)
	bothSay := func(text string) {
		op.EventuallyWithT(func(t *assert.CollectT) {
			conditions := fixture.Get(op.Env, "o", &owner{}).Status.Conditions
			require.Len(t, conditions, 2)
			assert.Contains(t, conditions[0].Message, text)
			assert.Contains(t, conditions[1].Message, text)
		})
	}
	uids := func() (all []any) {
		for _, name := range []string{"o-second-a", "settings"} {
			all = append(all, fixture.Get(op.Env, name, &corev1.ConfigMap{}).UID)
		}
		return all
	}
	inTarget := func() error {
		return cp.Client().Get(t.Context(), client.ObjectKey{Namespace: elsewhere, Name: "settings"}, &corev1.ConfigMap{})
	}
	op.create("o", map[string]string{"a": "1"})
	bothSay("all nodes are ready")
	before := uids()
	op.protect("o", "production")
	op.deleteInForeground(fixture.Get(op.Env, "o", &owner{}), "o-second-a")
	bothSay("production; all nodes are ready")
	assert.Equal(t, before, uids())

	require.NoError(t, cp.Client().Delete(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", op.Namespace)}))
	bothSay("is being terminated")
	require.NoError(t, inTarget())
	op.protect("o", "")
	op.awaitGone("o")
	assert.Error(t, inTarget())
}
