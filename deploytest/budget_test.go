package deploytest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/deploykit/deploykit/deploytest"
)

func TestBudgetCountsTheReplicasThatItSelects(t *testing.T) {
	ns := cp.Namespace(t)
	budget := create(t, &policyv1.PodDisruptionBudget{ObjectMeta: named(ns, "app"), Spec: policyv1.PodDisruptionBudgetSpec{
		Selector: appSelector(), MinAvailable: new(intstr.FromInt32(1)),
	}})
	awaitCounts := func(expected, healthy, desired, allowed int32) {
		t.Helper()
		await(t, budget, func() bool {
			s := budget.Status
			return s.ObservedGeneration == budget.Generation &&
				[4]int32{s.ExpectedPods, s.CurrentHealthy, s.DesiredHealthy, s.DisruptionsAllowed} == [4]int32{expected, healthy, desired, allowed}
		})
		assert.Equal(t, allowed > 0, meta.IsStatusConditionTrue(budget.Status.Conditions, policyv1.DisruptionAllowedCondition))
	}
	awaitCounts(0, 0, 1, 0)

	selected, other := newDeployment(ns), newDeployment(ns)
	selected.Spec.Replicas = new(int32(3))
	other.Name, other.Spec.Selector.MatchLabels["app"], other.Spec.Template.Labels["app"] = "other", "other", "other"
	create(t, other)
	create(t, selected)
	awaitCounts(3, 3, 1, 2)

	patch(t, budget, `{"spec":{"minAvailable":"50%"}}`)
	awaitCounts(3, 3, 2, 1)
	patch(t, budget, `{"spec":{"minAvailable":null,"maxUnavailable":"50%"}}`)
	awaitCounts(3, 3, 1, 2)
	cp.Script(ns, "app", deploytest.Behavior{Running: true})
	awaitCounts(3, 0, 1, 0)
}
