package pods

import (
	"cmp"
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// ForJob returns a copy of pod that a Job can run. Helpers become native sidecars, which the kubelet stops
// when the work is done; as plain containers they would keep the Job from ever finishing.
func ForJob(pod *corev1.PodTemplateSpec, helpers []corev1.Container) *corev1.PodTemplateSpec {
	pod = pod.DeepCopy()
	pod.Spec.RestartPolicy = cmp.Or(pod.Spec.RestartPolicy, corev1.RestartPolicyNever)
	sidecars := slices.Clone(helpers)
	for i := range sidecars {
		sidecars[i].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, sidecars...)
	return pod
}

// JobSpec returns the spec of a Job that runs pod, or what is wrong with the values.
func JobSpec(pod *corev1.PodTemplateSpec, retries int32, deadline time.Duration) (batchv1.JobSpec, error) {
	spec := batchv1.JobSpec{Template: *pod, BackoffLimit: &retries}
	if deadline > 0 {
		spec.ActiveDeadlineSeconds = new(Seconds(deadline))
	}
	switch {
	case len(pod.Spec.Containers) == 0:
		return spec, component.Invalid("Pod.Spec.Containers", "must not be empty")
	case pod.Spec.RestartPolicy != corev1.RestartPolicyNever && pod.Spec.RestartPolicy != corev1.RestartPolicyOnFailure:
		return spec, component.Invalid("Pod.Spec.RestartPolicy", "must be Never or OnFailure")
	}
	return spec, cmp.Or(
		check.Containers("Pod.Spec.Containers", pod.Spec.Containers),
		check.Containers("Pod.Spec.InitContainers", pod.Spec.InitContainers),
		check.NotNegative("Retries", retries),
		check.NotNegative("Deadline", deadline),
	)
}

// Seconds rounds up, so that a short time does not become none.
func Seconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }
