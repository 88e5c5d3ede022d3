package harness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

func TestNamespaceRefusesAnUnrestrictedPod(t *testing.T) {
	c := harness.Connect(t)
	_, err := c.Try(t.Context(), "", "--namespace", c.Namespace(t), "run", "root", "--image=localhost/none:1")
	require.ErrorContains(t, err, `violates PodSecurity "restricted`)
}

func TestOperatorHoldsOnlyItsRules(t *testing.T) {
	c := harness.Connect(t)
	rules := []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"namespaces"}, Verbs: []string{"list"}}}
	operator := c.StartOperator(t, rules, "kubectl", "get", "namespaces,secrets", "--output=name")
	harness.Eventually(t, func(collect *assert.CollectT) {
		assert.Contains(collect, operator.Output(), "namespace/default")
		assert.Contains(collect, operator.Output(), "secrets is forbidden")
	})
}
