package docs_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

func buildWithTargets(_ context.Context, s *kube.Scope, _ *shop) (*component.Graph, error) {
	agent, dashboard := []client.Object{fixture.Deployment("", "agent")}, []client.Object{fixture.ConfigMap("dashboard")}

	shoot := s.In("shoot", kube.Target{KubeconfigSecret: "gardener", Namespace: "kube-system"})
	tenant := s.In("tenant", kube.Target{ServiceAccount: "deployer"})

	g := component.NewGraph()
	first := g.Add("agent", resources.New(shoot, resources.Values{Name: "agent", Objects: agent}))
	g.Add("dashboard", resources.New(tenant, resources.Values{Name: "dashboard", Objects: dashboard}), first)
	return g, nil
}

func TestEachTargetHasARoleOfItsOwn(t *testing.T) {
	cluster, err := kube.FromClient(fake.NewClientBuilder().WithScheme(fixture.WithOwners().Scheme).Build(), kube.Options{Name: "shop"})
	require.NoError(t, err)
	ctx, opts, sample := t.Context(), reconciler.Options[*shop]{Build: buildWithTargets}, &shop{ObjectMeta: fixture.Meta("team", "shop")}

	needs, err := reconciler.Permissions(ctx, cluster, opts, sample)
	operator := needs.ClusterRole("shop-operator")
	onShoot := needs.Of("shoot").Role("kube-system", "shop-agent")

	require.NoError(t, err)
	assert.Equal(t, []string{"shoot", "tenant"}, needs.Targets())
	assert.Contains(t, fmt.Sprint(onShoot.Rules), "deployments")
	assert.NotContains(t, fmt.Sprint(operator.Rules), "deployments")
	assert.Contains(t, operator.Rules, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"serviceaccounts"}, ResourceNames: []string{"deployer"}, Verbs: []string{"impersonate"}})
}
