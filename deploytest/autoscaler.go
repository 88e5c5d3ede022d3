package deploytest

import (
	"context"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// syncAutoscaler acts as if every metric were on target: it scales only to keep within the minimum and maximum.
func (s *standIns) syncAutoscaler(ctx context.Context, key types.NamespacedName) error {
	s.autoscalers.add(key)
	autoscaler := &autoscalingv2.HorizontalPodAutoscaler{}
	if active, err := s.getActive(ctx, key, autoscaler); !active {
		s.autoscalers.remove(key)
		return err
	}
	status := autoscaler.Status.DeepCopy()
	status.ObservedGeneration = new(autoscaler.Generation)
	if err := s.autoscale(ctx, autoscaler, status); err != nil {
		return err
	}
	return setStatus(ctx, s.client, autoscaler, &autoscaler.Status, *status)
}

func (s *standIns) autoscale(ctx context.Context, autoscaler *autoscalingv2.HorizontalPodAutoscaler, status *autoscalingv2.HorizontalPodAutoscalerStatus) error {
	ref := autoscaler.Spec.ScaleTargetRef
	target, scale := &unstructured.Unstructured{}, &unstructured.Unstructured{}
	target.SetAPIVersion(ref.APIVersion)
	target.SetKind(ref.Kind)
	target.SetNamespace(autoscaler.Namespace)
	target.SetName(ref.Name)
	if err := s.client.SubResource("scale").Get(ctx, target, scale); apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		setAutoscalerCondition(status, autoscalingv2.AbleToScale, false, "FailedGetScale", fmt.Sprintf("cannot read the scale of %s %s: %v", ref.Kind, ref.Name, err))
		return nil
	} else if err != nil {
		return err
	}
	setAutoscalerCondition(status, autoscalingv2.AbleToScale, true, "SucceededGetScale", "the target has a scale")

	replicas, _, err := unstructured.NestedInt64(scale.Object, "spec", "replicas")
	if err != nil {
		return err
	}
	current, least := int32(replicas), ptr.Deref(autoscaler.Spec.MinReplicas, 1)
	if current == 0 && least > 0 {
		status.CurrentReplicas, status.DesiredReplicas = 0, 0
		setAutoscalerCondition(status, autoscalingv2.ScalingActive, false, "ScalingDisabled", "the target is scaled to zero")
		return nil
	}
	status.CurrentReplicas, status.DesiredReplicas = current, min(max(current, least), autoscaler.Spec.MaxReplicas)
	setAutoscalerCondition(status, autoscalingv2.ScalingActive, true, "ValidMetricFound", "every metric is on target")
	if status.DesiredReplicas == current {
		return nil
	}
	if err := unstructured.SetNestedField(scale.Object, int64(status.DesiredReplicas), "spec", "replicas"); err != nil {
		return err
	}
	return s.client.SubResource("scale").Update(ctx, target, client.WithSubResourceBody(scale))
}

// setAutoscalerCondition keeps the time of a condition whose status has not changed.
func setAutoscalerCondition(status *autoscalingv2.HorizontalPodAutoscalerStatus, t autoscalingv2.HorizontalPodAutoscalerConditionType, holds bool, reason, message string) {
	c := autoscalingv2.HorizontalPodAutoscalerCondition{Type: t, Status: conditionStatus(holds), Reason: reason, Message: message, LastTransitionTime: metav1.Now()}
	i := slices.IndexFunc(status.Conditions, func(old autoscalingv2.HorizontalPodAutoscalerCondition) bool { return old.Type == t })
	if i < 0 {
		status.Conditions = append(status.Conditions, c)
		return
	}
	if old := status.Conditions[i]; old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
	}
	status.Conditions[i] = c
}
