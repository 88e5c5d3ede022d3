package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Repo is storage for backups. Each configuration has its own restic repository in it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=repos
type Repo struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RepoSpec `json:"spec"`
}

// RepoSpec has a bucket, a claim or another back end.
//
// +kubebuilder:validation:XValidation:rule="[has(self.s3), has(self.claimName), has(self.backend)].exists_one(set, set)",message="must have one of s3, claimName and backend"
type RepoSpec struct {
	// +optional
	S3 *S3 `json:"s3,omitempty"`
	// ClaimName is a PersistentVolumeClaim that every pod with a backup can mount.
	// +optional
	ClaimName string `json:"claimName,omitempty"`
	// +optional
	Backend *Backend `json:"backend,omitempty"`
	// CAKey is the key of a private CA's certificate in the Secret.
	// +optional
	CAKey string `json:"caKey,omitempty"`
	// SecretName is a Secret with RESTIC_PASSWORD and, for S3, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
	// +kubebuilder:validation:MinLength=1
	SecretName string `json:"secretName"`
}

// Backend is any storage that restic supports.
type Backend struct {
	// URL is in restic's notation, such as rest:https://backups.example.com/team.
	URL string `json:"url"`
	// Variables are the keys of the Secret that restic gets as variables, such as RESTIC_REST_PASSWORD.
	// +optional
	Variables []string `json:"variables,omitempty"`
}

// S3 is a bucket.
type S3 struct {
	// +kubebuilder:validation:Enum=http;https
	// +kubebuilder:default=https
	// +optional
	Scheme string `json:"scheme,omitempty"`
	// Endpoint is a host, with a port if need be.
	Endpoint string `json:"endpoint"`
	Bucket   string `json:"bucket"`
	// +optional
	Prefix string `json:"prefix,omitempty"`
	// +optional
	Region string `json:"region,omitempty"`
}

// RepoList is a list of Repos.
//
// +kubebuilder:object:root=true
type RepoList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Repo `json:"items"`
}
