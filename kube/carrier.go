package kube

import corev1 "k8s.io/api/core/v1"

// Carrier makes the pods through which a migration carries the files of a claim. It is the value of MigrateVia in the
// built-in components, and package restic has one of this name. Each pod runs in a Job, and must be safe to run again.
type Carrier interface {
	// BackupPod stores the claim's files under the transfer's ID. No pod writes to the claim meanwhile.
	BackupPod(Transfer) (corev1.PodSpec, error)
	// RestorePod fills a new claim with exactly those files, or fails.
	RestorePod(Transfer) (corev1.PodSpec, error)
}

// Transfer is one claim in one migration.
type Transfer struct {
	// ID is a DNS label that no other transfer has. Namespace is the claim's at the source.
	// At the destination both come from the state.
	ID, Namespace string
	Claim         string
	// RunAsUser and RunAsGroup are those of the container that mounts the claim, if the component knows them.
	RunAsUser, RunAsGroup *int64
}
