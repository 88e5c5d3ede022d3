package reconciler_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

func settings(s *kube.Scope, policy kube.Policy, pairs ...string) component.Deployer {
	return resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap("settings", pairs...)}, Policy: policy})
}

func TestTeardownSkipsNoDestroyBecauseOfAFailureThatPasses(t *testing.T) {
	for name, c := range map[string]struct {
		err      error
		failures int32
		lazy     bool
	}{
		"a long outage in Build":          {err: apierrors.NewServiceUnavailable(""), failures: 7},
		"a long outage in a lazy node":    {err: apierrors.NewTooManyRequests("", 0), failures: 7, lazy: true},
		"one error of an unknown kind":    {err: errors.New("hiccup"), failures: 1},
		"a lazy node that is past fixing": {err: component.Terminal(errors.New("no input")), failures: 1000, lazy: true},
	} {
		t.Run(name, func(t *testing.T) {
			var tries atomic.Int32
			var destroyedInOrder atomic.Bool
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
				fail := func(here bool) error {
					if here && o.DeletionTimestamp != nil && tries.Add(1) <= c.failures {
						return c.err
					}
					return nil
				}
				g := component.NewGraph()
				dns := g.Add("dns", component.Funcs{DestroyFunc: func(ctx context.Context) error {
					err := cp.Client().Get(ctx, client.ObjectKey{Namespace: o.Namespace, Name: "settings"}, &corev1.ConfigMap{})
					destroyedInOrder.Store(apierrors.IsNotFound(err))
					return nil
				}})
				g.AddLazy("app", func(context.Context) (component.Deployer, error) {
					if err := fail(c.lazy); err != nil {
						return nil, err
					}
					return settings(s, kube.Policy{}), nil
				}, dns)
				return g, fail(!c.lazy)
			}})
			op.create("o", nil)
			op.ready("o")
			op.remove("o")
			assert.True(t, destroyedInOrder.Load())
			assert.Empty(t, op.Records())
		})
	}
}

func TestTheRecordOfAnOwnerThatVanishedWhileTheOperatorWasStoppedIsReleased(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("o", map[string]string{"a": "1"})
	op.ready("o")
	op.stop()
	op.edit("o", func(o *owner) { o.Finalizers = nil })
	op.remove("o")
	require.Len(t, op.Records(), 1)
	op.start(cp.Config())
	op.Eventually("the record goes", func() bool { return len(op.Records()) == 0 })
}

func TestDeletingADamagedRecordStartsANewOne(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("o", map[string]string{"a": "1"})
	op.ready("o")
	name := op.Records()[0].Name
	fixture.Edit(op.Env, name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["record.json"] = "{" })
	op.await("o", "damaged")
	op.Delete(name, &corev1.ConfigMap{})
	op.ready("o")
	assert.Nil(t, op.Records()[0].DeletionTimestamp)
}

func TestAFinishedOwnerKeepsItsSharedObjectButNotItsContent(t *testing.T) {
	op := startOperator(t, options{
		Finished: func(o *owner) bool { return meta.IsStatusConditionTrue(o.Status.Conditions, reconciler.ConditionReady) },
		Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("settings", settings(s, kube.Policy{Shared: true}, o.Name, "1"))
			return g, nil
		},
	})
	for _, name := range []string{"yesterday", "today"} {
		op.create(name, nil)
		op.ready(name)
	}
	op.remove("today")
	assert.Equal(t, map[string]string{"today": "1"}, fixture.Get(op.Env, "settings", &corev1.ConfigMap{}).Data)
	op.remove("yesterday")
	assert.False(t, op.Exists("settings", &corev1.ConfigMap{}))
}

func TestEvenATerminalErrorIsRetried(t *testing.T) {
	var fixed atomic.Bool
	op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		if !fixed.Load() {
			return nil, component.Invalid("licence", "has expired")
		}
		return configMaps(ctx, s, o)
	}})
	op.create("o", nil)
	op.await("o", "has expired")
	op.Eventually("the status write has had its reconcile", func() bool { return op.builds.Load() >= 2 })
	fixed.Store(true)
	op.ready("o")
}
