package etcdbackup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// madeByDruid reports whether the pod has the backup container of etcd-druid, which is complete. Replacing
// it would drop the flags for leases and membership that a cluster of several members needs.
func madeByDruid(pod *corev1.PodTemplateSpec) bool {
	i := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == defaultContainer })
	if i < 0 {
		return false
	}
	if pod.Labels["app.kubernetes.io/managed-by"] == "etcd-druid" {
		return true
	}
	container := &pod.Spec.Containers[i]
	// At admission, the pod can have this package's container, with any flags of the user's.
	if len(container.Args) == 0 && hasFlag(container.Command, "--delta-snapshot-memory-limit") &&
		!slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == "etcd-backup-secret" }) {
		return false
	}
	flags := slices.Concat(container.Command, container.Args)
	return hasFlag(flags, "--use-etcd-wrapper") || hasFlag(flags, "--enable-member-lease-renewal") ||
		volumeNamed(druidCAVolume, pod.Spec.Volumes) != nil || volumeNamed("etcd-backup-secret", pod.Spec.Volumes) != nil
}
