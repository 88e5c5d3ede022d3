package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BackupConfiguration says what to back up, when, and where to.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Schedule,type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
type BackupConfiguration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BackupConfigurationSpec `json:"spec"`
	// +optional
	Status BackupConfigurationStatus `json:"status,omitzero"`
}

// BackupConfigurationSpec is what the user asks for.
type BackupConfigurationSpec struct {
	// Repository names a Repo.
	// +kubebuilder:validation:MinLength=1
	Repository string `json:"repository"`
	// Schedule is a CronJob's.
	Schedule string `json:"schedule"`
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
	// Suspend stops scheduled backups, checks and drills.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// +listType=map
	// +listMapKey=kind
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	Targets []Target `json:"targets"`
	// Keep is applied after each successful session. Without it all snapshots stay.
	// +optional
	Keep Keep `json:"keep,omitzero"`
	// Check has the repository checked on a schedule of its own.
	// +optional
	Check *Check `json:"check,omitempty"`
	// Drill has a backup restored and checked on a schedule of its own.
	// +optional
	Drill *Drill `json:"drill,omitempty"`
	// RunAsUser is the user that restic runs as: the owner of the files. The default is the pod's, or the image's.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RunAsUser *int64 `json:"runAsUser,omitempty"`
}

// TargetRef names what is backed up.
type TargetRef struct {
	// Kind is Deployment, StatefulSet or PersistentVolumeClaim.
	Kind string `json:"kind"`
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// Target is a workload's directories, or a whole claim.
type Target struct {
	TargetRef `json:",inline"`
	// Container is the workload's container that has the directories, by default its first.
	// +optional
	Container string `json:"container,omitempty"`
	// Paths are directories on that container's volumes.
	// +optional
	Paths    []string `json:"paths,omitempty"`
	Commands `json:",inline"`
}

// Commands run in a workload's sidecar, which then has the image and the variables of the application's container.
type Commands struct {
	// Dump is stored in place of the files.
	// +optional
	Dump *Dump `json:"dump,omitempty"`
	// Before runs before each snapshot. If a hook fails, no snapshot is taken.
	// +optional
	Before []Hook `json:"before,omitempty"`
	// After runs after each snapshot, also after a failure.
	// +optional
	After []Hook `json:"after,omitempty"`
}

// Dump is a command whose output is backed up.
type Dump struct {
	// +kubebuilder:validation:MinItems=1
	Command []string `json:"command"`
	// File is where a restore puts the output. It is in the target's one path.
	File string `json:"file"`
}

// Hook is a command, without a shell.
type Hook struct {
	// +kubebuilder:validation:MinItems=1
	Command []string `json:"command"`
	// TimeoutSeconds is 30 by default.
	// +kubebuilder:validation:Minimum=1
	// +optional
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
}

// Check is a scheduled "restic check".
type Check struct {
	// Schedule is a CronJob's.
	Schedule string `json:"schedule"`
	// ReadDataPercent is how much of the data each check reads back.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	ReadDataPercent int32 `json:"readDataPercent,omitempty"`
}

// Drill restores a target's newest snapshot into a scratch claim, and passes if the command then exits with 0.
type Drill struct {
	// Schedule is a CronJob's.
	Schedule string `json:"schedule"`
	// Target is one of the configuration's. A workload's first path is restored, or a whole claim to /data.
	Target TargetRef `json:"target"`
	// Ordinal is that of the StatefulSet's pod whose snapshot is restored.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Ordinal int32 `json:"ordinal,omitempty"`
	Claim   `json:",inline"`
	Program `json:",inline"`
}

// Keep says how many snapshots to keep, as the options of "restic forget" do.
type Keep struct {
	// +kubebuilder:validation:Minimum=0
	Last int32 `json:"last,omitempty"`
	// +kubebuilder:validation:Minimum=0
	Hourly int32 `json:"hourly,omitempty"`
	// +kubebuilder:validation:Minimum=0
	Daily int32 `json:"daily,omitempty"`
	// +kubebuilder:validation:Minimum=0
	Weekly int32 `json:"weekly,omitempty"`
	// +kubebuilder:validation:Minimum=0
	Monthly int32 `json:"monthly,omitempty"`
	// +kubebuilder:validation:Minimum=0
	Yearly int32 `json:"yearly,omitempty"`
}

// BackupConfigurationStatus is how the configuration stands.
type BackupConfigurationStatus struct {
	Progress `json:",inline"`
	// RepositoryPath is the repository's directory in the Repo, once restic has opened it.
	// +optional
	RepositoryPath string `json:"repositoryPath,omitempty"`
	// +optional
	LastDrill *Verdict `json:"lastDrill,omitempty"`
}

// Verdict is how a drill has ended.
type Verdict struct {
	Passed bool `json:"passed"`
	// Time is when the drill has passed, or when a failed one was scheduled.
	Time metav1.Time `json:"time"`
	// Message says why it has failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// BackupConfigurationList is a list of configurations.
//
// +kubebuilder:object:root=true
type BackupConfigurationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BackupConfiguration `json:"items"`
}
