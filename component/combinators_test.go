package component_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
)

func TestCombinatorsDoAsGardenersAndSkipNil(t *testing.T) {
	for want, combine := range map[string]func(...component.Deployer) component.DeployMigrateWaiter{
		"a.Deploy a.Wait b.Deploy b.Wait a.Wait b.Wait":   component.OpWait,
		"a.Destroy b.Destroy":                             component.OpDestroy,
		"a.Destroy b.Destroy a.WaitCleanup b.WaitCleanup": component.OpDestroyAndWait,
		"": func(...component.Deployer) component.DeployMigrateWaiter { return component.NoOp() },
	} {
		var calls fake.Log
		c := combine(calls.Component("a"), nil, (*fake.Component)(nil), calls.Component("b"))
		require.NoError(t, errors.Join(c.Deploy(t.Context()), c.Wait(t.Context())))
		assert.Equal(t, want, strings.Join(calls.Calls(), " "))
	}
}

func TestWhenGivesAPlainDeployerTheOtherVerbs(t *testing.T) {
	ctx, plain := t.Context(), &fake.Component{}
	c := component.When(true, struct{ component.Deployer }{plain})
	require.NoError(t, errors.Join(c.Migrate(ctx), c.WaitMigrate(ctx), c.Restore(ctx, nil), c.Wait(ctx), c.Destroy(ctx), c.WaitCleanup(ctx)))
	assert.Equal(t, []fake.Verb{fake.Deploy, fake.Destroy}, plain.Calls())
}

func TestFuncsWaitByPollingTheirObserver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		observer := new(fake.Component).ReadyAfter(2)
		require.NoError(t, component.Funcs{ObserveFunc: observer.Observe}.WaitCleanup(t.Context()))
		assert.Len(t, observer.Calls(), 3)

		_, err := chain(component.Funcs{WaitFunc: observer.Wait}).Step(t.Context())
		assert.ErrorContains(t, err, "only wait by blocking")
	})
}

func TestPermissionsMergeIntoOneRulePerResource(t *testing.T) {
	named := component.Allow("a", "", "secrets", "get")
	named.ResourceNames = []string{"one"}
	needs := component.Permissions{component.Allow("a", "", "pods", "list"), component.Allow("a", "", "pods", "get", "list"), named, component.Allow("", "", "nodes", "get")}
	assert.Equal(t, []rbacv1.PolicyRule{component.Allow("", "", "pods", "get", "list").PolicyRule, named.PolicyRule}, needs.Role("a", "operator").Rules)
	assert.Len(t, needs.ClusterRole("operator").Rules, 3)
}
