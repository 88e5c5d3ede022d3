// Package v1alpha1 has the custom resources of the backup operator.
//
// +kubebuilder:object:generate=true
// +groupName=backup.examples.deploykit.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/reconciler"
)

// GroupVersion is that of all kinds here.
var GroupVersion = schema.GroupVersion{Group: "backup.examples.deploykit.io", Version: "v1alpha1"}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Repo{}, &RepoList{}, &BackupConfiguration{}, &BackupConfigurationList{},
		&BackupSession{}, &BackupSessionList{}, &RestoreSession{}, &RestoreSessionList{},
		&Database{}, &DatabaseList{}, &Volume{}, &VolumeList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Progress is the part of a status that the reconciler keeps.
type Progress struct {
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// +optional
	Nodes []reconciler.NodeStatus `json:"nodes,omitempty"`
}

// Phase is how far a session, or a part of one, has come.
//
// +kubebuilder:validation:Enum=Pending;Running;CleaningUp;Succeeded;Failed
type Phase string

// The phases.
const (
	Pending Phase = "Pending"
	Running Phase = "Running"
	// CleaningUp: the files are restored, and the init containers are being taken out again.
	CleaningUp Phase = "CleaningUp"
	Succeeded  Phase = "Succeeded"
	Failed     Phase = "Failed"
)

// Final reports whether the phase will not change again.
func (p Phase) Final() bool { return p == Succeeded || p == Failed }
