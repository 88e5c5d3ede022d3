package stored

import "net/url"

// TargetsNote is the scope's own note that lists its targets. The part of a state with this name has those that a
// destination may continue.
const TargetsNote Note[[]Target] = "deploykit.io/targets"

// HeldByAnnotation is on a target's record that a migration has handed over, and on the data that is kept afterwards.
// It has the key of the scope that has them now, while [OwnerAnnotation] stays that of the first.
const HeldByAnnotation = "deploykit.io/held-by"

// Target is a place in which a scope may have objects. It is listed before its record is created, and has a RecordUID
// before any object is.
type Target struct {
	Name string `json:"name"`
	// Namespace is empty for the owner's.
	Namespace        string `json:"namespace,omitempty"`
	KubeconfigSecret string `json:"kubeconfigSecret,omitempty"`
	HasConfig        bool   `json:"hasConfig,omitempty"`
	ServiceAccount   string `json:"serviceAccount,omitempty"`
	RecordUID        string `json:"recordUID,omitempty"`

	// The rest is for another cluster. Endpoint is a digest of its address and CA, and ClusterUID is that of its
	// namespace kube-system, if that may be read.
	Server     string `json:"server,omitempty"`
	Endpoint   string `json:"endpoint,omitempty"`
	ClusterUID string `json:"clusterUID,omitempty"`
	// Hub names the owner's cluster there.
	Hub string `json:"hub,omitempty"`
	// Mark is the [OwnerAnnotation] of the objects, if a migration has brought them from another owner.
	Mark string `json:"mark,omitempty"`
	// IsOffered says that the target is passive, and that a state may have told a destination of it.
	IsOffered bool `json:"isOffered,omitempty"`
	// HeldBy is the scope that a migration has handed them over to.
	HeldBy string `json:"heldBy,omitempty"`
}

// IsRemote reports whether the target has a connection of its own.
func (t Target) IsRemote() bool { return t.KubeconfigSecret != "" || t.HasConfig }

// TargetPartPrefix begins the names of a target's parts in a state.
func TargetPartPrefix(target string) string {
	return string(TargetsNote) + "/" + url.QueryEscape(target) + "/"
}
