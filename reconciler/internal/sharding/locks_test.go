package sharding_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

// A watch that lags shows an owner with this shard's lock, while another shard is at work on it.
func TestAViewFromBeforeAHandOverGivesNoLock(t *testing.T) {
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "owner", UID: "uid"}}
	server := fake.NewClientBuilder().WithObjects(owner).Build()
	locks := sharding.NewLocks("operator", "controller", kube.Shard{Name: "a"}, &owners.Client{Cached: server, Server: server, Empty: &corev1.ConfigMap{}}, func() {})
	lock := func(view *corev1.ConfigMap) bool {
		locked, err := locks.Lock(t.Context(), view)
		require.NoError(t, err)
		return locked
	}
	require.True(t, lock(owner))
	before := owner.DeepCopy()
	require.True(t, lock(before))

	require.NoError(t, locks.Unlock(t.Context(), owner))
	assert.False(t, lock(before))
	assert.True(t, lock(owner))
}
