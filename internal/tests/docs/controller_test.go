package docs_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/secret"
)

func Example_graphInAController() {
	ctx := context.Background()
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "shop-operator"})
	scope, graph := cluster.Scope("default", "shop"), component.NewGraph()
	graph.Add("login", secret.New(scope, secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}}))

	fmt.Println(func() (reconcile.Result, error) {
		report, err := graph.Step(ctx)
		if report.Done {
			var pruning component.Observation
			pruning, err = scope.Prune(ctx)
			report.RetryAfter = cmp.Or(pruning.RetryAfter, report.RetryAfter)
		}
		return reconciler.Requeue(ctx, report, err)
	}())
	// Output: {false 0s <nil>} <nil>
}

type announced struct{ component.Wrapper }

func (a announced) Deploy(ctx context.Context) error {
	fmt.Println("deploying")
	return a.Wrapper.Deploy(ctx)
}

func TestAWrapperKeepsTheOptionalInterfaces(t *testing.T) {
	ctx := t.Context()
	cluster, err := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "shop-operator"})
	require.NoError(t, err)
	login := secret.New(cluster.Scope("default", "shop"), secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}})
	g := component.NewGraph()
	g.Add("login", announced{component.Wrapper{Inner: login}})

	plan, err := g.Plan(ctx)
	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "Secret default/login created")
	needs, err := g.Permissions(ctx)
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(needs.Rules()), "secrets")
	var state component.State
	require.NoError(t, errors.Join(g.Deploy(ctx), g.Migrate(ctx), g.WaitMigrate(ctx), g.Export(ctx, &state)))
	assert.Equal(t, []string{login.Name()}, state.Names())

	g.Add("again", login)
	assert.ErrorContains(t, g.Restore(ctx, &state), `same component as node "login"`)
}
