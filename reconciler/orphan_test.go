package reconciler_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// awaitGarbageCollector returns once the collector's watches have shown it all ConfigMaps, since it has collected a younger one.
func (op *operator) awaitGarbageCollector() {
	op.t.Helper()
	garbage := fixture.ConfigMap("garbage")
	garbage.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "absent", UID: uuid.NewUUID()}}
	op.Create(garbage)
	op.Eventually("the garbage collector has caught up", func() bool { return !op.Exists("garbage", &corev1.ConfigMap{}) })
}

func (op *operator) deleteOrphaning(o *owner) {
	op.t.Helper()
	op.awaitGarbageCollector()
	require.NoError(op.t, cp.Client().Delete(op.t.Context(), o, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
}

func (op *operator) awaitOrphaning(name string) {
	op.t.Helper()
	op.Eventually("the garbage collector is done", func() bool { return len(fixture.Get(op.Env, name, &owner{}).Finalizers) == 1 })
}

func TestAnOrphaningDeletionLeavesEverythingAlsoIfTheOperatorMissesIt(t *testing.T) {
	for name, running := range map[string]bool{"while it runs": true, "while it is stopped": false} {
		t.Run(name, func(t *testing.T) {
			op := startOperator(t, options{Build: configMaps})
			op.create("o", map[string]string{"a": "1"})
			o := op.ready("o")
			if !running {
				op.stop()
			}
			op.deleteOrphaning(o)
			if !running {
				op.awaitOrphaning("o")
				op.start(cp.Config())
			}
			op.awaitGone("o")
			left := fixture.Get(op.Env, "o-a", &corev1.ConfigMap{})
			assert.Empty(t, left.OwnerReferences)
			assert.Empty(t, op.Records()[0].Finalizers)

			op.create("o", map[string]string{"a": "1"})
			op.ready("o")
			assert.Equal(t, left.UID, fixture.Get(op.Env, "o-a", &corev1.ConfigMap{}).UID)
			op.remove("o")
			assert.False(t, op.Exists("o-a", &corev1.ConfigMap{}))
		})
	}
}

func TestAnOrphaningDeletionDuringAStepLeavesEverything(t *testing.T) {
	var hold atomic.Bool
	held, released := make(chan struct{}), make(chan struct{})
	op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		if o.Spec["b"] != "" && hold.CompareAndSwap(true, false) {
			close(held)
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		return configMaps(ctx, s, o)
	}})
	op.create("o", map[string]string{"a": "1"})
	o := op.ready("o")
	hold.Store(true)
	op.edit("o", func(o *owner) { o.Spec["b"] = "2" })
	<-held
	op.deleteOrphaning(o)
	op.awaitOrphaning("o")
	close(released)

	op.awaitGone("o")
	assert.Empty(t, fixture.Get(op.Env, "o-a", &corev1.ConfigMap{}).OwnerReferences)
	assert.Empty(t, fixture.Get(op.Env, "o-b", &corev1.ConfigMap{}).OwnerReferences)
	assert.Empty(t, op.Records()[0].OwnerReferences)
}
