package kube

import (
	"slices"
	"strings"
)

// MemberStatus is how a member of a StatefulSet was last seen. It can be a field of your custom resource.
type MemberStatus struct {
	// Name is that of the member's pod.
	Name string `json:"name"`
	// Role is Leader or Follower. It is empty if that is not known, or if no member leads.
	// +optional
	Role string `json:"role,omitempty"`
	// State is InSync, NotInSync, NotReady, Terminating, Absent, Joining, Leaving or Left.
	State string `json:"state"`
	// Outdated says that the pod has an earlier template.
	// +optional
	Outdated bool `json:"outdated,omitempty"`
	// OldStorage says that a claim has another class than its template, or is larger. A rebuild changes that.
	// +optional
	OldStorage bool `json:"oldStorage,omitempty"`
}

func (m MemberStatus) String() string {
	words := []string{m.Role, m.State}
	if m.Outdated {
		words = append(words, "outdated")
	}
	if m.OldStorage {
		words = append(words, "on old storage until it is rebuilt")
	}
	return m.Name + " (" + strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ") + ")"
}
