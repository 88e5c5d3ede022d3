package deploytest

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (s *standIns) syncBudget(ctx context.Context, key types.NamespacedName) error {
	s.budgets.add(key)
	budget := &policyv1.PodDisruptionBudget{}
	if active, err := s.getActive(ctx, key, budget); !active {
		s.budgets.remove(key)
		return err
	}
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	if err != nil {
		return err
	}
	expected, healthy, err := s.countReplicas(ctx, key.Namespace, selector)
	if err != nil {
		return err
	}
	desired, err := desiredHealthy(&budget.Spec, expected)
	if err != nil {
		return err
	}

	status := budget.Status.DeepCopy()
	status.ObservedGeneration = budget.Generation
	status.ExpectedPods, status.CurrentHealthy, status.DesiredHealthy = expected, healthy, desired
	status.DisruptionsAllowed = max(healthy-desired, 0)
	allowed := metav1.Condition{
		Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionTrue, Reason: policyv1.SufficientPodsReason, ObservedGeneration: budget.Generation,
	}
	if status.DisruptionsAllowed == 0 {
		allowed.Status, allowed.Reason = metav1.ConditionFalse, policyv1.InsufficientPodsReason
	}
	meta.SetStatusCondition(&status.Conditions, allowed)
	return setStatus(ctx, s.client, budget, &budget.Status, *status)
}

// desiredHealthy rounds percentages up, as the disruption controller does.
func desiredHealthy(spec *policyv1.PodDisruptionBudgetSpec, expected int32) (int32, error) {
	switch {
	case spec.MaxUnavailable != nil:
		unavailable, err := intstr.GetScaledValueFromIntOrPercent(spec.MaxUnavailable, int(expected), true)
		return max(expected-int32(unavailable), 0), err
	case spec.MinAvailable != nil:
		available, err := intstr.GetScaledValueFromIntOrPercent(spec.MinAvailable, int(expected), true)
		return int32(available), err
	default:
		return 0, nil
	}
}

// countReplicas counts by the workloads whose pod template matches, as a healthy workload has no Pod here.
func (s *standIns) countReplicas(ctx context.Context, namespace string, selector labels.Selector) (expected, ready int32, err error) {
	var (
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
		daemonSets   appsv1.DaemonSetList
	)
	for _, list := range []client.ObjectList{&deployments, &statefulSets, &daemonSets} {
		if err := s.client.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return 0, 0, err
		}
	}
	count := func(podLabels labels.Set, replicas, readyReplicas int32) {
		if selector.Matches(podLabels) {
			expected, ready = expected+replicas, ready+readyReplicas
		}
	}
	for _, d := range deployments.Items {
		count(d.Spec.Template.Labels, d.Status.Replicas, d.Status.ReadyReplicas)
	}
	for _, set := range statefulSets.Items {
		count(set.Spec.Template.Labels, set.Status.Replicas, set.Status.ReadyReplicas)
	}
	for _, set := range daemonSets.Items {
		count(set.Spec.Template.Labels, set.Status.DesiredNumberScheduled, set.Status.NumberReady)
	}
	return expected, ready, nil
}
