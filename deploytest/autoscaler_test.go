package deploytest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

func TestAutoscalerKeepsItsTargetWithinBounds(t *testing.T) {
	ns := cp.Namespace(t)
	autoscaler := create(t, &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: named(ns, "app"), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "app"},
		MinReplicas:    new(int32(2)), MaxReplicas: 3,
	}})
	awaitReason := func(reason string) {
		t.Helper()
		await(t, autoscaler, func() bool {
			return slices.ContainsFunc(autoscaler.Status.Conditions, func(c autoscalingv2.HorizontalPodAutoscalerCondition) bool { return c.Reason == reason })
		})
	}
	awaitReason("FailedGetScale")

	target := create(t, newDeployment(ns))
	awaitReason("ValidMetricFound")
	await(t, target, func() bool { return *target.Spec.Replicas == 2 })
	patch(t, target, `{"spec":{"replicas":5}}`)
	await(t, target, func() bool { return *target.Spec.Replicas == 3 })

	patch(t, target, `{"spec":{"replicas":0}}`)
	awaitReason("ScalingDisabled")
	assert.True(t, exists(t, target))
	assert.Zero(t, *target.Spec.Replicas)
}
