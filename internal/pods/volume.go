package pods

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Mounting returns the first container that mounts the volume, or nil. Init containers come last.
func Mounting(pod *corev1.PodSpec, volume string) *corev1.Container {
	for _, c := range slices.Concat(pod.Containers, pod.InitContainers) {
		if slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) {
			return &c
		}
	}
	return nil
}

// User returns the user that a container runs as, or nil if only its image says so.
func User(pod *corev1.PodSpec, c *corev1.Container) *int64 {
	return cmp.Or(ptr.Deref(c.SecurityContext, corev1.SecurityContext{}).RunAsUser, ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{}).RunAsUser)
}
