package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BackupSession is one backup of a configuration's targets.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type BackupSession struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed: create another session"
	Spec BackupSessionSpec `json:"spec"`
	// +optional
	Status BackupSessionStatus `json:"status,omitzero"`
}

// BackupSessionSpec asks for a backup now.
type BackupSessionSpec struct {
	// Configuration names a BackupConfiguration.
	// +kubebuilder:validation:MinLength=1
	Configuration string `json:"configuration"`
}

// BackupSessionStatus is how the backup stands.
type BackupSessionStatus struct {
	Progress `json:",inline"`
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// StartTime is when the snapshots were asked for.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// Snapshots has one entry for each Deployment, each claim, and each pod of a StatefulSet.
	// +listType=map
	// +listMapKey=host
	// +optional
	Snapshots []Snapshot `json:"snapshots,omitempty"`
}

// Snapshot returns the entry for a host, or nil.
func (s *BackupSessionStatus) Snapshot(host string) *Snapshot {
	if i := slices.IndexFunc(s.Snapshots, func(one Snapshot) bool { return one.Host == host }); i >= 0 {
		return &s.Snapshots[i]
	}
	return nil
}

// Snapshot is one run of "restic backup". The operator adds it as Pending, and a sidecar takes it from there.
type Snapshot struct {
	// Host is what restic files the snapshot under, such as deployment-web or statefulset-db-0.
	Host  string `json:"host"`
	Phase Phase  `json:"phase"`
	// Pod is the one whose sidecar has taken the work.
	// +optional
	Pod string `json:"pod,omitempty"`
	// +optional
	ID string `json:"id,omitempty"`
	// Duration is how long restic took, such as 1m4.2s.
	// +optional
	Duration string `json:"duration,omitempty"`
	// Message says why it has failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// BackupSessionList is a list of backup sessions.
//
// +kubebuilder:object:root=true
type BackupSessionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BackupSession `json:"items"`
}
