package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// Claim describes a new PersistentVolumeClaim.
type Claim struct {
	Size resource.Quantity `json:"size"`
	// StorageClassName is by default the cluster's default class.
	// +optional
	StorageClassName *string `json:"storageClassName,omitempty"`
}

// Program is a container of the user's.
type Program struct {
	// +kubebuilder:validation:MinLength=1
	Image string `json:"image"`
	// Command runs without a shell, in the directory that has the files.
	// +kubebuilder:validation:MinItems=1
	Command []string `json:"command"`
}

// Storage is a claim that can start from a backup, and whose files follow a migration.
type Storage struct {
	Claim `json:",inline"`
	// RunAsUser owns the files.
	// +kubebuilder:validation:Minimum=1
	RunAsUser int64 `json:"runAsUser"`
	// Repository names the Repo that has the backup, and through which a migration carries the files.
	// +kubebuilder:validation:MinLength=1
	Repository string `json:"repository"`
	// From fills a new claim. A claim that has files stays as it is.
	// +optional
	From *Backup `json:"from,omitempty"`
}

// Backup names a snapshot that a BackupConfiguration has taken. Neither that nor its target has to exist any more.
type Backup struct {
	// RepositoryPath is as in the configuration's status.
	// +kubebuilder:validation:MinLength=1
	RepositoryPath string `json:"repositoryPath"`
	// Name is the target's: a StatefulSet for a Database, and a claim for a Volume.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Snapshot is an id. The default is the target's newest.
	// +kubebuilder:validation:Pattern=`^(latest|[0-9a-f]{8,64})$`
	// +optional
	Snapshot string `json:"snapshot,omitempty"`
}
