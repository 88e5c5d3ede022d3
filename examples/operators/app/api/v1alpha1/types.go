// Package v1alpha1 has the custom resource of the app operator.
//
// +kubebuilder:object:generate=true
// +groupName=app.examples.deploykit.io
package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is that of App.
var GroupVersion = schema.GroupVersion{Group: "app.examples.deploykit.io", Version: "v1alpha1"}

// AddToScheme registers the kind.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &App{}, &AppList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// App is an application that should be installed in its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Installed,type=string,JSONPath=`.status.installedVersion`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AppSpec `json:"spec"`
	// +optional
	Status AppStatus `json:"status,omitzero"`
}

// AppSpec says which application to install.
type AppSpec struct {
	// Name is the descriptor's, such as official/redmine.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Name string `json:"name"`
	// Version is by default the latest at the time of the install.
	// +optional
	Version string `json:"version,omitempty"`
	// Config is the configuration, by paths such as container_config/memory_limit.
	// +optional
	Config map[string]string `json:"config,omitempty"`
	// PullSecrets name the Secrets with which the image is read and pulled.
	// +optional
	PullSecrets []string `json:"pullSecrets,omitempty"`
	// VolumeSize is by default 5Gi.
	// +optional
	VolumeSize resource.Quantity `json:"volumeSize,omitzero"`
	// ForceUpgrade allows a downgrade, and an upgrade whose pre-upgrade script has no pod to run in.
	// +optional
	ForceUpgrade bool `json:"forceUpgrade,omitempty"`
	// ForceUninstall lets a deletion go on although others depend on the application.
	// +optional
	ForceUninstall bool `json:"forceUninstall,omitempty"`
	// DeleteData has a deletion remove the claim, keys and accounts too.
	// +optional
	DeleteData bool `json:"deleteData,omitempty"`
}

// Phase is where an application is in its life.
// +kubebuilder:validation:Enum=installing;installed;upgrading;deleting
type Phase string

// The phases.
const (
	Installing Phase = "installing"
	Installed  Phase = "installed"
	Upgrading  Phase = "upgrading"
	Deleting   Phase = "deleting"
)

// AppStatus says how far the application is. The Ready condition says what holds it up.
type AppStatus struct {
	// Phase is installing, installed, upgrading or deleting.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// InstalledVersion is the last that has become ready.
	// +optional
	InstalledVersion string `json:"installedVersion,omitempty"`
	// Conditions has Ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// AppList is a list of Apps.
//
// +kubebuilder:object:root=true
type AppList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []App `json:"items"`
}
