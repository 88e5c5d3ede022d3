package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RestoreSession is one restore of one target.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type RestoreSession struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed: create another session"
	Spec RestoreSessionSpec `json:"spec"`
	// +optional
	Status RestoreSessionStatus `json:"status,omitzero"`
}

// RestoreSessionSpec asks for a restore now.
type RestoreSessionSpec struct {
	// Configuration names a BackupConfiguration.
	// +kubebuilder:validation:MinLength=1
	Configuration string `json:"configuration"`
	// Target is one of the configuration's.
	Target TargetRef `json:"target"`
	// Snapshot is an id, or "latest" for the target's newest. With "latest" each pod of a StatefulSet gets its own.
	// +kubebuilder:validation:Pattern=`^(latest|[0-9a-f]{8,64})$`
	Snapshot string `json:"snapshot"`
}

// RestoreSessionStatus is how the restore stands.
type RestoreSessionStatus struct {
	Progress `json:",inline"`
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Duration is the time from the session's creation to its end.
	// +optional
	Duration string `json:"duration,omitempty"`
}

// RestoreSessionList is a list of restore sessions.
//
// +kubebuilder:object:root=true
type RestoreSessionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RestoreSession `json:"items"`
}
