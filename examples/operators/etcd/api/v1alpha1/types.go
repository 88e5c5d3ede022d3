// Package v1alpha1 has the custom resource of the etcd operator.
//
// +kubebuilder:object:generate=true
// +groupName=etcd.examples.deploykit.io
package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/reconciler"
)

// GroupVersion is that of the kind.
var GroupVersion = schema.GroupVersion{Group: "etcd.examples.deploykit.io", Version: "v1alpha1"}

// AddToScheme registers the kind.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Etcd{}, &EtcdList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Etcd is a cluster of etcd.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Etcd struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec EtcdSpec `json:"spec"`
	// +optional
	Status EtcdStatus `json:"status,omitempty"`
}

// EtcdSpec says what to run.
type EtcdSpec struct {
	// Version is one of those that the operator was given. An upgrade passes through each minor version.
	Version string `json:"version"`
	// Replicas is the number of members. They join and leave one at a time.
	// +kubebuilder:validation:Minimum=3
	// +kubebuilder:validation:Maximum=7
	// +kubebuilder:default=3
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// Storage is the size of each member's claim, and of that for backups. It can grow.
	Storage resource.Quantity `json:"storage"`
	// Config has etcd's variables, such as ETCD_SNAPSHOT_COUNT. A change restarts the members one by one.
	// +optional
	Config map[string]string `json:"config,omitempty"`
	// RenewBefore is how long before the end of their 90 days the certificates are renewed.
	// +optional
	RenewBefore *metav1.Duration `json:"renewBefore,omitempty"`
	// CARotation rotates the CA whenever it changes.
	// +optional
	CARotation string `json:"caRotation,omitempty"`
	// Hibernated stops the members, and keeps their data.
	// +optional
	Hibernated bool `json:"hibernated,omitempty"`
	// Protected puts off a deletion, until it is unset.
	// +optional
	Protected bool `json:"protected,omitempty"`
	// Overrides change the StatefulSet.
	// +optional
	Overrides []patch.Patch `json:"overrides,omitempty"`
}

// EtcdStatus says what runs.
type EtcdStatus struct {
	// Version is the latest that all members have run.
	// +optional
	Version string `json:"version,omitempty"`
	// Members has each member's role and state, as of the last change.
	// +optional
	Members []kube.MemberStatus `json:"members,omitempty"`
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// +optional
	Nodes []reconciler.NodeStatus `json:"nodes,omitempty"`
}

// EtcdList is a list of clusters.
//
// +kubebuilder:object:root=true
type EtcdList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Etcd `json:"items"`
}
