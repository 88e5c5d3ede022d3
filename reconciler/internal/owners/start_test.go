package owners

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func TestTheBacklogHasOnlyTheFirstReconcileOfAnUnchangedOwner(t *testing.T) {
	owner := func(name string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, ResourceVersion: "1"}}
	}
	server := fake.NewFakeClient(owner("same"), owner("changed"))
	c := &Client{Cached: server, Server: server, Empty: &corev1.ConfigMap{}}
	_, err := c.PredatesStart(t.Context(), owner("same"))
	require.NoError(t, err)

	changed := owner("changed")
	require.NoError(t, server.Update(t.Context(), changed))
	assert.Nil(t, c.TakeBacklog(changed))
	assert.Nil(t, c.TakeBacklog(owner("new")))
	assert.NotNil(t, c.TakeBacklog(owner("same")))
	assert.Nil(t, c.TakeBacklog(owner("same")))
}
