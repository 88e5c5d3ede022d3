package members

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/health"
)

// startupPatience is how long a pod may be unready before it counts as broken.
const startupPatience = 20 * time.Second

// view is all that a decision rests on.
type view struct {
	State
	// members has State.Count members, and next is the one that would follow them.
	members     []member
	next        member
	wanted      int32
	canStepDown bool
	// areRestartsHeld says that a gate has just held a pod's deletion.
	areRestartsHeld bool
}

// member is a place in the set, with or without a pod.
type member struct {
	name      string
	pod       *corev1.Pod
	condition condition
	// isOutdated says that the pod is of an earlier template.
	isOutdated bool
	// Only a pod that is ready is inspected.
	Inspection
	inspectErr error
}

// Inspection is what the application says about a member.
type Inspection struct{ Leader, InSync bool }

// condition is what Kubernetes says about a member's pod.
type condition int

const (
	absent condition = iota
	terminating
	// stuckTerminating has outlasted its grace period, as on a node that is down.
	stuckTerminating
	// unready may only be slow, and broken is not.
	unready
	broken
	// warmingUp is ready, but not for the set's minReadySeconds.
	warmingUp
	ready
)

func conditionOf(pod *corev1.Pod, minReady time.Duration, now time.Time) condition {
	isReady, since := readinessOf(pod)
	switch state := health.Check(pod).State; {
	case pod.DeletionTimestamp != nil && now.Sub(pod.DeletionTimestamp.Time) > startupPatience:
		return stuckTerminating
	case pod.DeletionTimestamp != nil:
		return terminating
	case isReady && minReady > 0 && now.Sub(since) < minReady:
		return warmingUp
	case isReady:
		return ready
	case state == health.Degraded, state == health.Failed, now.Sub(since) > startupPatience:
		return broken
	default:
		return unready
	}
}

// readinessOf also returns since when the pod has been so.
func readinessOf(pod *corev1.Pod) (isReady bool, since time.Time) {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady })
	if i < 0 {
		return false, pod.CreationTimestamp.Time
	}
	return pod.Status.Conditions[i].Status == corev1.ConditionTrue, pod.Status.Conditions[i].LastTransitionTime.Time
}

// isIn holds for a member that counts for the quorum.
func (m member) isIn() bool { return m.condition == ready && m.InSync }

func (m member) isOut() bool { return !m.isIn() }

// serves holds for a member whose loss may be felt, even if it is not known to be in sync.
func (m member) serves() bool { return m.condition >= warmingUp }

// mayBeInSync also holds for a member that does not answer.
func (m member) mayBeInSync() bool { return m.serves() && (m.InSync || m.inspectErr != nil) }

func (v *view) find(name string) (m member, isMember bool) {
	if m, found := first(v.members, func(m member) bool { return m.name == name }); found {
		return m, true
	}
	return v.next, false
}

func (v *view) hasLeader() bool {
	return slices.ContainsFunc(v.members, func(m member) bool { return m.Leader })
}

func (v *view) others(m member) []member {
	return slices.DeleteFunc(slices.Clone(v.members), func(other member) bool { return other.name == m.name })
}

// first returns the first member that matches.
func first(members []member, matches func(member) bool) (m member, found bool) {
	if i := slices.IndexFunc(members, matches); i >= 0 {
		return members[i], true
	}
	return m, false
}
