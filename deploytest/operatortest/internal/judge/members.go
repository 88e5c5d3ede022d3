package judge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// The annotations of a StatefulSet with members.
const (
	// RebuildAnnotation names the pods that are to be rebuilt.
	RebuildAnnotation      = "deploykit.io/rebuild"
	membersAnnotation      = "deploykit.io/members"
	memberChangeAnnotation = "deploykit.io/member-change"
	whenScaledAnnotation   = "deploykit.io/when-scaled"
)

// MembersOf returns the names of the pods of a StatefulSet's members. It is empty for any other object.
func MembersOf(o *witness.Object) (pods []string) {
	count, _ := strconv.Atoi(o.GetAnnotations()[membersAnnotation])
	for i := 0; i < count && o.GetKind() == "StatefulSet"; i++ {
		pods = append(pods, fmt.Sprint(o.GetName(), "-", o.Int("spec", "ordinals", "start")+int64(i)))
	}
	return pods
}

func isChangingMembers(o *witness.Object) bool {
	return o.GetAnnotations()[memberChangeAnnotation] != "" || o.GetAnnotations()[RebuildAnnotation] != ""
}

// goesWithMember holds for the claim of a member that has left to be rebuilt, or has left a set whose author has
// asked for its claim to go.
func goesWithMember(claim *witness.Object, world witness.World) bool {
	for _, set := range world {
		pod, isOfSet := podOfClaim(claim, set)
		if !isOfSet || len(MembersOf(set)) == 0 {
			continue
		}
		var change struct {
			Pod, Step string
			Rebuild   bool
		}
		_ = json.Unmarshal([]byte(set.GetAnnotations()[memberChangeAnnotation]), &change) // There may be none.
		return change.Rebuild && change.Pod == pod && change.Step == "Left" ||
			set.GetAnnotations()[whenScaledAnnotation] == "Delete" && !slices.Contains(MembersOf(set), pod)
	}
	return false
}

func podOfClaim(claim, set *witness.Object) (pod string, isOfSet bool) {
	templates, _ := set.Field("spec", "volumeClaimTemplates").([]any)
	for _, item := range templates {
		template, _ := item.(objects.Map)
		metadata, _ := template["metadata"].(objects.Map)
		ordinal, hasPrefix := strings.CutPrefix(claim.GetName(), fmt.Sprint(metadata["name"], "-", set.GetName(), "-"))
		if _, err := strconv.Atoi(ordinal); hasPrefix && err == nil && claim.GetKind() == claimKind && claim.GetNamespace() == set.GetNamespace() {
			return set.GetName() + "-" + ordinal, true
		}
	}
	return "", false
}
