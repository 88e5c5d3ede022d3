// Package v1alpha1 has the custom resources of the job strategy operator.
//
// +kubebuilder:object:generate=true
// +groupName=jobstrategy.examples.deploykit.io
package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/reconciler"
)

// GroupVersion is that of all kinds here.
var GroupVersion = schema.GroupVersion{Group: "jobstrategy.examples.deploykit.io", Version: "v1alpha1"}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Strategy{}, &StrategyList{}, &BackupJob{}, &BackupJobList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Strategy says how to back up a kind of application.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type Strategy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec StrategySpec `json:"spec"`
}

// StrategySpec has the pod that takes a backup.
type StrategySpec struct {
	// Template is a pod template whose strings are Go templates over .Values, .Release and .Storage.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`
	// KeepUnrendered leaves a string whose template fails as it is. By default that stops the backup.
	// +optional
	KeepUnrendered bool `json:"keepUnrendered,omitempty"`
	// Retries is how often a failed pod is tried again.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Retries int32 `json:"retries,omitempty"`
}

// StrategyList is a list of strategies.
//
// +kubebuilder:object:root=true
type StrategyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Strategy `json:"items"`
}

// BackupJob is one backup of an application.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type BackupJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed: create another BackupJob"
	Spec BackupJobSpec `json:"spec"`
	// +optional
	Status BackupJobStatus `json:"status,omitzero"`
}

// BackupJobSpec says what to back up, how, and where to.
type BackupJobSpec struct {
	// ApplicationRef names an object of any kind.
	ApplicationRef corev1.TypedLocalObjectReference `json:"applicationRef"`
	// StorageRef names an object of any kind.
	StorageRef corev1.TypedLocalObjectReference `json:"storageRef"`
	// StrategyRef names a Strategy. With any other group or kind, the BackupJob is left to another controller.
	StrategyRef corev1.TypedLocalObjectReference `json:"strategyRef"`
}

// Phase is how far a backup has come.
//
// +kubebuilder:validation:Enum=Pending;Running;Succeeded;Failed
type Phase string

// The phases. The last two are final.
const (
	Pending   Phase = "Pending"
	Running   Phase = "Running"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
)

// BackupJobStatus follows the Job.
type BackupJobStatus struct {
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// ExitCode is that of the container that ended the run.
	// +optional
	ExitCode *int32 `json:"exitCode,omitempty"`
	// Message is that container's termination message, or else why the Job ended.
	// +optional
	Message string `json:"message,omitempty"`
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// +optional
	Nodes []reconciler.NodeStatus `json:"nodes,omitempty"`
}

// BackupJobList is a list of backups.
//
// +kubebuilder:object:root=true
type BackupJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BackupJob `json:"items"`
}
