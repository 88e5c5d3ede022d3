// Package core is input for controller-gen. Gardener serves its core kinds from
// its own API server, so their types lack the markers that a CRD needs.
//
// The group is a placeholder that the generating script replaces: under the real
// one, controller-gen would merge these types with Gardener's.
//
// +groupName=core.placeholder.invalid
// +versionName=v1beta1
package core

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BackupEntry is [v1beta1.BackupEntry] with markers.
//
// +kubebuilder:selectablefield:JSONPath=".spec.shootRef.name"
// +kubebuilder:selectablefield:JSONPath=".spec.shootRef.namespace"
// +kubebuilder:subresource:status
type BackupEntry struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1beta1.BackupEntrySpec   `json:"spec"`
	Status v1beta1.BackupEntryStatus `json:"status,omitempty"`
}

// BackupBucket is [v1beta1.BackupBucket] with markers.
//
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:selectablefield:JSONPath=".spec.shootRef.name"
// +kubebuilder:selectablefield:JSONPath=".spec.shootRef.namespace"
// +kubebuilder:subresource:status
type BackupBucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1beta1.BackupBucketSpec   `json:"spec"`
	Status v1beta1.BackupBucketStatus `json:"status,omitempty"`
}
