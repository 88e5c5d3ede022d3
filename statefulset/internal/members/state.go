package members

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
)

// State is what a set says about its members.
type State struct {
	// Count is the number of members. The set's replicas do not tell, since anyone may scale it.
	Count  int32
	Change stored.MemberChange
	// Rebuilds names the pods that someone has asked to rebuild.
	Rebuilds []string
}

// StateOf takes the replicas of a set that has had no members so far for its members.
func StateOf(set *appsv1.StatefulSet) (s State, err error) {
	s.Count, s.Rebuilds = ptr.Deref(set.Spec.Replicas, 1), strings.Fields(strings.ReplaceAll(set.Annotations[stored.RebuildAnnotation], ",", " "))
	if text, isSet := set.Annotations[stored.MembersAnnotation]; isSet {
		count, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return s, damaged(set, stored.MembersAnnotation)
		}
		s.Count = int32(count)
	}
	if s.Change, err = stored.ParseMemberChange(set.Annotations[stored.MemberChangeAnnotation]); err != nil || !s.isPossibleIn(set) {
		return s, damaged(set, stored.MemberChangeAnnotation)
	}
	return s, nil
}

// isPossibleIn reports whether the change is one that a pass could have stored.
func (s State) isPossibleIn(set *appsv1.StatefulSet) bool {
	switch c := s.Change; {
	case c.Step == "":
		return c.Pod == ""
	case !slices.Contains([]stored.MemberStep{stored.MemberJoining, stored.MemberLeaving, stored.MemberLeft}, c.Step):
		return false
	case c.Rebuild:
		position, isOfSet := positionOf(set, c.Pod)
		return isOfSet && position < s.Count
	default:
		return c.Pod == podName(set, s.Count) || c.Step == stored.MemberLeaving && c.Pod == podName(set, s.Count-1)
	}
}

func damaged(set *appsv1.StatefulSet, annotation string) error {
	return component.Terminal(fmt.Errorf("the annotation %s of StatefulSet %s is damaged: repair it, or remove it to lose what it says", annotation, set.Name))
}

// writeTo makes the set's annotations say what s says.
func (s State) writeTo(set *appsv1.StatefulSet) {
	Forget(set)
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, stored.MembersAnnotation, strconv.Itoa(int(s.Count)))
	if s.Change.Step != "" {
		text, _ := json.Marshal(s.Change) // Strings always encode.
		set.Annotations[stored.MemberChangeAnnotation] = string(text)
	}
	if len(s.Rebuilds) > 0 {
		set.Annotations[stored.RebuildAnnotation] = strings.Join(s.Rebuilds, ",")
	}
}

// Forget removes the state from a set's annotations.
func Forget(set *appsv1.StatefulSet) {
	for _, name := range []string{stored.MembersAnnotation, stored.MemberChangeAnnotation, stored.RebuildAnnotation} {
		delete(set.Annotations, name)
	}
}

// FirstOrdinal returns the ordinal of a set's first pod.
func FirstOrdinal(set *appsv1.StatefulSet) int32 {
	return ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
}

// podName counts positions from zero, whatever the first ordinal is.
func podName(set *appsv1.StatefulSet, position int32) string {
	return set.Name + "-" + strconv.Itoa(int(FirstOrdinal(set)+position))
}

func positionOf(set *appsv1.StatefulSet, pod string) (position int32, isOfSet bool) {
	ordinal, err := strconv.ParseUint(strings.TrimPrefix(pod, set.Name+"-"), 10, 31)
	position = int32(ordinal) - FirstOrdinal(set)
	return position, err == nil && position >= 0 && podName(set, position) == pod
}
