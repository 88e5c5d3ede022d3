package reconciler_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// ownConfigMaps returns the names of the operator's ConfigMaps in the namespace.
func (op *operator) ownConfigMaps() (names []string) {
	var list corev1.ConfigMapList
	require.NoError(op.t, cp.Client().List(op.t.Context(), &list, client.InNamespace(op.Namespace), client.HasLabels{"deploykit.io/operator"}))
	for _, c := range list.Items {
		names = append(names, c.Name)
	}
	return names
}

// backupBeforeSettings builds the ConfigMap "settings", and a node whose Destroy needs that until the ConfigMap "done" exists.
func backupBeforeSettings(ctx context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
	g := component.NewGraph()
	g.Add("backup", component.Funcs{DestroyFunc: func(context.Context) error {
		if s.Get(ctx, client.ObjectKey{Name: "done"}, &corev1.ConfigMap{}) != nil {
			return component.Pending("BackingUp", "the last backup is running")
		}
		return nil
	}}, g.Add("settings", settings(s, kube.Policy{})))
	return g, nil
}

func withRecordBesideOrElsewhere(t *testing.T, test func(*testing.T, *operator)) {
	t.Run("record beside the owner", func(t *testing.T) { test(t, startOperator(t, options{Build: backupBeforeSettings})) })
	t.Run("record elsewhere", func(t *testing.T) {
		test(t, startOperator(t, options{Build: backupBeforeSettings, Scope: []kube.ScopeOption{kube.WithRecordNamespace(cp.Namespace(t))}}))
	})
}

// deleteInForeground returns once the garbage collector has passed a ConfigMap by. Until then a blocking dependant keeps
// the collector's finalizer on the owner, without which it would leave the other dependants alone.
func (op *operator) deleteInForeground(o *owner, configMap string) {
	op.t.Helper()
	blocker := fixture.ConfigMap("blocker")
	blocker.Finalizers = []string{"example.com/slow"}
	blocker.OwnerReferences = []metav1.OwnerReference{{APIVersion: "test.example.com/v1", Kind: "Owner", Name: o.Name, UID: o.UID, BlockOwnerDeletion: new(true)}}
	op.Create(blocker)
	op.awaitGarbageCollector()
	require.NoError(op.t, cp.Client().Delete(op.t.Context(), o, client.PropagationPolicy(metav1.DeletePropagationForeground)))
	op.Eventually("the garbage collector has passed the object by", func() bool {
		passed := &corev1.ConfigMap{}
		return op.Exists(configMap, passed) && !metav1.IsControlledBy(passed, o) && fixture.Get(op.Env, "blocker", &corev1.ConfigMap{}).DeletionTimestamp != nil
	})
	fixture.Edit(op.Env, "blocker", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = nil })
}

func TestAForegroundDeletionKeepsTheOrder(t *testing.T) {
	withRecordBesideOrElsewhere(t, func(t *testing.T, op *operator) {
		op.create("o", nil)
		o := op.ready("o")
		require.True(t, metav1.IsControlledBy(fixture.Get(op.Env, "settings", &corev1.ConfigMap{}), o))
		op.deleteInForeground(o, "settings")
		op.awaitOrphaning("o")
		op.await("o", "the last backup is running")
		assert.True(t, op.Exists("settings", &corev1.ConfigMap{}))

		op.Create(fixture.ConfigMap("done"))
		op.awaitGone("o")
		op.Eventually("nothing is left", func() bool { return len(op.ownConfigMaps()) == 0 })
	})
}

func TestAnOrphaningDeletionIsRecognisedWhereverTheRecordIs(t *testing.T) {
	withRecordBesideOrElsewhere(t, func(t *testing.T, op *operator) {
		op.create("o", nil)
		o := op.ready("o")
		op.stop()
		op.deleteOrphaning(o)
		op.awaitOrphaning("o")
		op.start(cp.Config())
		op.awaitGone("o")
		op.Eventually("only the object and its record are left", func() bool { return len(op.ownConfigMaps()) == 1+len(op.Records()) })
		assert.Empty(t, fixture.Get(op.Env, "settings", &corev1.ConfigMap{}).OwnerReferences)
	})
}

func TestWithoutItsFinalizerAnOwnerLeavesItsObjectsToTheGarbageCollector(t *testing.T) {
	withRecordBesideOrElsewhere(t, func(_ *testing.T, op *operator) {
		op.create("o", nil)
		op.ready("o")
		op.stop()
		op.edit("o", func(o *owner) { o.Finalizers = nil })
		op.remove("o")
		op.start(cp.Config())
		op.Eventually("nothing is left", func() bool { return len(op.ownConfigMaps()) == 0 })
	})
}

// needingCredentials has a node that can be built only while the ConfigMap "credentials" exists.
func needingCredentials(isLazy bool, node func(*kube.Scope) component.Deployer) options {
	return options{Build: func(ctx context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
		build := func(ctx context.Context) (component.Deployer, error) {
			if err := s.Get(ctx, client.ObjectKey{Name: "credentials"}, &corev1.ConfigMap{}); err != nil {
				return nil, component.Terminal(err)
			}
			return node(s), nil
		}
		g := component.NewGraph()
		first := g.Add("settings", settings(s, kube.Policy{}))
		if isLazy {
			g.AddLazy("bucket", build, first)
			return g, nil
		}
		c, err := build(ctx)
		g.Add("bucket", c, first)
		return g, err
	}}
}

func (op *operator) loseCredentials() {
	op.Create(fixture.ConfigMap("credentials"))
	op.create("o", nil)
	op.ready("o")
	op.Delete("credentials", &corev1.ConfigMap{})
	op.await("o", "not found")
}

func TestATeardownWaitsForADestroyThatItCannotBuild(t *testing.T) {
	funcs := func(_ *kube.Scope, destroy func(context.Context) error) component.Deployer {
		return component.Funcs{DestroyFunc: destroy}
	}
	hook := func(s *kube.Scope, destroy func(context.Context) error) component.Deployer {
		return s.Declare(kube.Definition{Name: "bucket", Destroy: func(ctx context.Context, _ *kube.Handle) error { return destroy(ctx) }})
	}
	for name, c := range map[string]struct {
		node              func(*kube.Scope, func(context.Context) error) component.Deployer
		isLazy, isAbandon bool
	}{
		"functions":       {node: funcs},
		"a hook":          {node: hook},
		"a lazy node":     {node: funcs, isLazy: true},
		"unless given up": {node: funcs, isAbandon: true},
	} {
		t.Run(name, func(t *testing.T) {
			var destroyed atomic.Bool
			op := startOperator(t, needingCredentials(c.isLazy, func(s *kube.Scope) component.Deployer {
				return c.node(s, func(context.Context) error { destroyed.Store(true); return nil })
			}))
			op.loseCredentials()
			op.Delete("o", &owner{})
			op.await("o", `waits for the Destroy of "bucket": let the graph build that node again, or do without by the owner's annotation `+reconciler.AbandonAnnotation)
			assert.True(t, op.Exists("settings", &corev1.ConfigMap{}))

			if c.isAbandon {
				op.annotate("o", reconciler.AbandonAnnotation, "true")
			} else {
				op.Create(fixture.ConfigMap("credentials"))
			}
			op.awaitGone("o")
			assert.Equal(t, !c.isAbandon, destroyed.Load())
			assert.Empty(t, op.ownConfigMaps())
		})
	}
}

func TestANamespaceGoesAlthoughADestroyCannotBeBuilt(t *testing.T) {
	op := startOperator(t, needingCredentials(false, func(s *kube.Scope) component.Deployer {
		done := func(context.Context, *kube.Handle) error { return nil }
		return component.OpWait(s.Declare(kube.Definition{Name: "external", External: true, Destroy: done}), s.Declare(kube.Definition{Name: "hook", Destroy: done}))
	}))
	op.loseCredentials()
	require.NoError(t, cp.Client().Delete(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", op.Namespace)}))
	op.awaitGone("o")
	op.Eventually("nothing is left", func() bool { return len(op.ownConfigMaps()) == 0 })
}

func TestATeardownWaitsForADestroyWhoseNodeHasJustLeft(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, _ *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		if o.Spec["bucket"] != "off" {
			g.Add("bucket", component.Funcs{DestroyFunc: func(context.Context) error { return nil }})
		}
		return g, nil
	}})
	for _, name := range []string{"early", "late"} {
		op.create(name, map[string]string{"bucket": "on"})
		op.ready(name)
	}
	op.edit("early", func(o *owner) { o.Spec["bucket"] = "off" })
	op.ready("early")
	op.stop()
	op.edit("late", func(o *owner) { o.Spec["bucket"] = "off" })
	op.Delete("late", &owner{})
	op.start(cp.Config())
	op.remove("early")
	op.await("late", `waits for the Destroy of "bucket"`)
}

func TestTheDeletionOfASuccessorIsNotTakenForTheOrphaningOfItsPredecessor(t *testing.T) {
	op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		if o.Spec["a"] == "" {
			return nil, component.Invalid("spec.a", "must be set")
		}
		return configMaps(ctx, s, o)
	}})
	op.create("o", map[string]string{"a": "1"})
	op.deleteOrphaning(op.ready("o"))
	op.awaitGone("o")
	op.create("o", nil)
	op.await("o", "must be set")
	op.remove("o")
	assert.Empty(t, op.ownConfigMaps())
}

func TestNoKindOfDeletionTakesAClaimWithIt(t *testing.T) {
	for name, remove := range map[string]func(*operator, *owner){
		"foreground": func(op *operator, o *owner) {
			require.NoError(op.t, cp.Client().Delete(op.t.Context(), o, client.PropagationPolicy(metav1.DeletePropagationForeground)))
		},
		"without the finalizer": func(op *operator, _ *owner) {
			op.edit("o", func(o *owner) { o.Finalizers = nil })
			op.Delete("o", &owner{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
				g := component.NewGraph()
				g.Add("web", resources.New(s, resources.Values{Name: "web", Objects: []client.Object{fixture.Deployment("", "web")}, Policy: kube.Policy{SkipWait: true}}))
				return g, nil
			}})
			op.create("o", nil)
			o, claim := op.ready("o"), fixture.Claim("data")
			claim.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: "web", UID: fixture.Get(op.Env, "web", &appsv1.Deployment{}).UID}}
			op.Create(claim)
			op.stop()
			remove(op, o)
			op.start(cp.Config())
			op.Eventually("the anchor and the record go", func() bool { return len(op.ownConfigMaps()) == 0 })
			assert.Empty(t, fixture.Get(op.Env, "web", &appsv1.Deployment{}).OwnerReferences)
			assert.Nil(t, fixture.Get(op.Env, "data", &corev1.PersistentVolumeClaim{}).DeletionTimestamp)
		})
	}
}
