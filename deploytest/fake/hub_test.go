package fake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// agents has a Deployment in each of two targets.
func agents(s *kube.Scope) *component.Graph {
	g := component.NewGraph()
	for name, target := range map[string]kube.Target{
		"shoot":  {KubeconfigSecret: "gardener", Namespace: "kube-system"},
		"tenant": {ServiceAccount: "deployer", Namespace: "apps"},
	} {
		g.Add(name, resources.New(s.In(name, target), resources.Values{Name: "agent", Objects: []client.Object{fixture.Deployment("", "agent")}}))
	}
	return g
}

func hasAgent(t *testing.T, c client.Client, namespace string) bool {
	t.Helper()
	err := c.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "agent"}, &appsv1.Deployment{})
	require.NoError(t, client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err)
}

func TestATargetsObjectsGoToItsOwnClient(t *testing.T) {
	ctx := t.Context()
	seed, shoot := clientfake.NewFakeClient(), clientfake.NewFakeClient()
	cluster := fake.NewHub(t, seed, map[string]client.Client{"shoot": shoot})

	g := agents(cluster.Scope("default", "shop"))
	require.NoError(t, g.Deploy(ctx))
	fake.MarkReady(t, seed)
	fake.MarkReady(t, shoot)
	require.NoError(t, g.Wait(ctx))

	assert.True(t, hasAgent(t, shoot, "kube-system"))
	assert.False(t, hasAgent(t, seed, "kube-system"))
	assert.True(t, hasAgent(t, seed, "apps"), "a target without a client of its own uses the hub's")
	assert.False(t, hasAgent(t, shoot, "apps"))

	_, err := cluster.Scope("default", "shop").Destroy(ctx)
	require.NoError(t, err)
	assert.False(t, hasAgent(t, shoot, "kube-system"))
	assert.False(t, hasAgent(t, seed, "apps"))
}

func TestNewClusterPutsAllTargetsOnItsClient(t *testing.T) {
	c := clientfake.NewFakeClient()
	require.NoError(t, agents(fake.NewCluster(t, c).Scope("default", "shop")).Deploy(t.Context()))
	assert.True(t, hasAgent(t, c, "kube-system"))
	assert.True(t, hasAgent(t, c, "apps"))
}
