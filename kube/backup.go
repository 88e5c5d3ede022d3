package kube

import corev1 "k8s.io/api/core/v1"

// Backup is what a new claim starts from. It is the value of FromBackup in the built-in components, and package restic
// has one: Source. A nil pointer is none.
type Backup interface {
	// Pod fills the claim in a Job. It must be safe to run again, and fail on a volume that has other files.
	Pod(claim string) (corev1.PodTemplateSpec, error)
	// AddTo makes the named workload's pod fill one of its volumes, if that is new, before anything else uses it.
	AddTo(workload string, pod *corev1.PodSpec, volume string) error
}
