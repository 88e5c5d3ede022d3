package stored

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/types"
)

// What a StatefulSet with members has. All that leads to a deletion is on the objects, which a tenant cannot edit.
const (
	// MembersAnnotation has the number of members, whatever the set's replicas are.
	MembersAnnotation = "deploykit.io/members"
	// MemberChangeAnnotation has a [MemberChange] while one is under way.
	MemberChangeAnnotation = "deploykit.io/member-change"
	// RebuildAnnotation names, separated by commas, the pods whose members are to be rebuilt.
	RebuildAnnotation = "deploykit.io/rebuild"
	// WhenScaledAnnotation has the retention policy that the author has asked for, if the set has another in its place.
	WhenScaledAnnotation = "deploykit.io/when-scaled"
	// MemberAnnotation says whose a claim is, and so outlasts both the set and the record.
	MemberAnnotation = "deploykit.io/member"
)

// The values of [MemberAnnotation].
const (
	CurrentMember = "current"
	FormerMember  = "former"
)

// MemberChange says how far one member has come on its way in or out. Each step is stored before its hook is called.
type MemberChange struct {
	Pod  string     `json:"pod"`
	Step MemberStep `json:"step"`
	// Rebuild says that the member joins again when it has left.
	Rebuild bool `json:"rebuild,omitempty"`
	// Old has the pod and the claims that the member had when it left.
	Old []types.UID `json:"old,omitempty"`
}

// MemberStep is a step of a [MemberChange].
type MemberStep string

// The steps.
const (
	MemberJoining MemberStep = "Joining"
	MemberLeaving MemberStep = "Leaving"
	MemberLeft    MemberStep = "Left"
)

// ParseMemberChange returns the zero value for an empty text.
func ParseMemberChange(text string) (change MemberChange, err error) {
	if text != "" {
		err = json.Unmarshal([]byte(text), &change)
	}
	return change, err
}

// MembersNote is a component's note on its members.
const MembersNote Note[MembersReport] = "deploykit.io/members"

// MembersReport has what was last seen of a StatefulSet's members.
type MembersReport struct {
	// Count travels in a migration, which the marks on the claims do not.
	Count int32 `json:"count,omitempty"`
	// Settled identifies the version of the set for which all members were in sync and nothing was left to do.
	Settled string         `json:"settled,omitempty"`
	Members []MemberReport `json:"members,omitempty"`
}

// MemberReport is how one member stands. Package kube describes the fields.
type MemberReport struct {
	Name       string `json:"name"`
	Role       string `json:"role,omitempty"`
	State      string `json:"state"`
	Outdated   bool   `json:"outdated,omitempty"`
	OldStorage bool   `json:"oldStorage,omitempty"`
}
