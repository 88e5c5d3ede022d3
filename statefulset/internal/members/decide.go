package members

import (
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/internal/stored"
)

// verb is what a pass does.
type verb string

const (
	rest verb = "rest"
	wait verb = "wait"
	// refuse is a wait that only a person can end.
	refuse   verb = "refuse"
	stepDown verb = "step down"
	replace  verb = "replace"

	beginJoin    verb = "begin to join"
	join         verb = "join"
	beginLeave   verb = "begin to leave"
	beginRebuild verb = "begin to rebuild"
	leave        verb = "leave"
	// takeBack ends the way out of a member that has not left, and is wanted again.
	takeBack verb = "take back"
	// remove takes away the pod, and perhaps the claims, of a member that has left.
	remove verb = "remove"
)

// The reasons of a set that has not settled.
const (
	reasonRolling    = "RollingOut"
	reasonGrowing    = "Growing"
	reasonShrinking  = "Shrinking"
	reasonRebuilding = "Rebuilding"
	reasonNotInSync  = "NotInSync"
)

type action struct {
	verb   verb
	member member
	reason string
	// why is set for a wait and a refusal.
	why string
	// isRestart says that the action leads to the replacement of the member's pod, and so asks the gates first.
	isRestart bool
}

func waitFor(out member, reason, goal string) action {
	return action{verb: wait, member: out, reason: reason, why: fmt.Sprintf("%s waits until %s is in sync", goal, out.name)}
}

// decide is pure. A broken pod comes before all else, since its replacement may be what the rest waits for. Growth
// comes last, so that a new member meets the others with the present template.
func (v *view) decide() action {
	if m, found := v.brokenAndOutdated(); found && !v.areRestartsHeld {
		return action{verb: replace, member: m, reason: reasonRolling, isRestart: true}
	}
	if v.Change.Step != "" {
		return v.continueChange()
	}
	// One that must wait does not hold up the next, which may mend the member that it waits for.
	var waiting []action
	for _, next := range []func() action{v.rebuild, v.shrink, v.roll, v.grow, v.awaitSync} {
		switch a := next(); {
		case a.verb == wait, a.verb == refuse:
			waiting = append(waiting, a)
		case a.verb != "" && (!a.isRestart || !v.areRestartsHeld):
			return a
		}
	}
	return append(waiting, action{verb: rest})[0]
}

// brokenAndOutdated returns the lowest, which is the one that a set with ordered pods creates again first.
func (v *view) brokenAndOutdated() (member, bool) {
	if slices.ContainsFunc(v.members, func(m member) bool { return m.condition == terminating }) {
		return member{}, false
	}
	// A pod may be unready for a moment only because another is being replaced.
	isReplacing := slices.ContainsFunc(v.members, func(m member) bool { return m.isOut() && !m.isOutdated })
	return first(v.members, func(m member) bool {
		hasLeft := m.name == v.Change.Pod && v.Change.Step == stored.MemberLeft
		return m.isOutdated && !hasLeft && (m.condition == broken || m.condition == unready && !isReplacing)
	})
}

func (v *view) roll() action {
	outdated := slices.DeleteFunc(slices.Clone(v.members), func(m member) bool { return !m.isOutdated })
	if len(outdated) == 0 {
		return action{}
	}
	m := firstToGo(outdated)
	if out, found := first(v.others(m), member.isOut); found {
		return waitFor(out, reasonRolling, "the rollout")
	} else if !m.serves() {
		return waitFor(m, reasonRolling, "the rollout")
	}
	return v.afterHandover(action{verb: replace, member: m, reason: reasonRolling, isRestart: true})
}

// firstToGo prefers a member that is out, then the followers from the last, and then the leader.
func firstToGo(members []member) member {
	fromLast := slices.Clone(members)
	slices.Reverse(fromLast)
	return slices.MinFunc(fromLast, func(a, b member) int { return a.importance() - b.importance() })
}

func (m member) importance() int {
	switch {
	case !m.serves():
		return 0
	case m.isOut():
		return 1
	case !m.Leader:
		return 2
	default:
		return 3
	}
}

// afterHandover returns the action unless its member must first stop being the leader.
func (v *view) afterHandover(a action) action {
	m := a.member
	switch {
	case !v.canStepDown, len(v.members) == 1:
		return a
	case m.Leader:
		return action{verb: stepDown, member: m, reason: a.reason, isRestart: a.isRestart}
	case m.inspectErr != nil && !v.hasLeader():
		return action{verb: wait, member: m, reason: a.reason, why: m.name + " may be the leader: delete its pod to go on without a handover"}
	default:
		return a
	}
}

// rebuild takes the members that are asked for in the order of a rollout.
func (v *view) rebuild() action {
	asked := slices.DeleteFunc(slices.Clone(v.members), func(m member) bool { return !slices.Contains(v.Rebuilds, m.name) })
	switch {
	case len(v.Rebuilds) == 0:
		return action{}
	case len(asked) == 0, len(v.members) == 1:
		return action{verb: refuse, reason: reasonRebuilding, why: fmt.Sprintf(
			"cannot rebuild %q, which is no member or the only one: remove the StatefulSet's annotation %s", v.Rebuilds[0], stored.RebuildAnnotation)}
	}
	m := firstToGo(asked)
	if out, found := v.lackedWithout(m, v.members); found {
		return waitFor(out, reasonRebuilding, "the rebuild of "+m.name)
	}
	return v.afterHandover(action{verb: beginRebuild, member: m, reason: reasonRebuilding, isRestart: true})
}

func (v *view) shrink() action {
	if v.Count <= v.wanted {
		return action{}
	}
	m := v.members[v.Count-1]
	if out, found := v.lackedWithout(m, v.members[:v.wanted]); found {
		return waitFor(out, reasonShrinking, "the removal of "+m.name)
	}
	return v.afterHandover(action{verb: beginLeave, member: m, reason: reasonShrinking})
}

// lackedWithout returns a member that must be in sync before m leaves. If m may be in sync, so must be all
// that stay, and a majority of the others.
func (v *view) lackedWithout(m member, staying []member) (member, bool) {
	if !m.mayBeInSync() {
		// One that lags still has a vote, which is needed while another is down.
		if down, found := first(staying, func(other member) bool { return m.serves() && !other.serves() }); found {
			return down, true
		}
		return v.lackedForData(m)
	}
	if out, found := v.lackedForMajority(m); found {
		return out, true
	}
	return first(staying, func(other member) bool { return other.name != m.name && other.isOut() })
}

// lackedForData returns a member that must be in sync before it is known that others have all the data that m has.
func (v *view) lackedForData(m member) (member, bool) {
	if slices.ContainsFunc(v.others(m), func(other member) bool { return other.Leader && other.isIn() }) {
		return member{}, false
	}
	return v.lackedForMajority(m)
}

func (v *view) lackedForMajority(m member) (member, bool) {
	others := v.others(m)
	if out := slices.DeleteFunc(slices.Clone(others), member.isIn); 2*len(out) >= len(others) && len(out) > 0 {
		return out[0], true
	}
	return member{}, false
}

func (v *view) grow() action {
	if v.Count >= v.wanted {
		return action{}
	}
	if out, found := first(v.members, member.isOut); found {
		return waitFor(out, reasonGrowing, "the addition of "+v.next.name)
	} else if v.next.pod != nil {
		return action{verb: wait, member: v.next, reason: reasonGrowing, why: "the pod " + v.next.name + " is no member's, and must go before that joins"}
	}
	return action{verb: beginJoin, member: v.next, reason: reasonGrowing}
}

func (v *view) awaitSync() action {
	if out, found := first(v.members, member.isOut); found {
		return action{verb: wait, member: out, reason: reasonNotInSync, why: out.name + " is not in sync"}
	}
	return action{}
}

func (v *view) continueChange() action {
	m, _ := v.find(v.Change.Pod)
	reason := reasonShrinking
	if v.Change.Rebuild {
		reason = reasonRebuilding
	}
	switch step := v.Change.Step; {
	case step == stored.MemberLeft:
		return action{verb: remove, member: m, reason: reason}
	case step == stored.MemberLeaving:
		return v.continueLeave(reason)
	case v.Change.Rebuild:
		return action{verb: join, member: m, reason: reason}
	case v.wanted <= v.Count: // It is no longer wanted, but may have joined.
		return action{verb: beginLeave, member: m, reason: reason}
	}
	// An earlier Join may have cost a single member its quorum, which only the new pod brings back.
	if out, found := first(v.members, member.isOut); found && len(v.members) > 1 {
		return waitFor(out, reasonGrowing, "the addition of "+m.name)
	}
	return action{verb: join, member: m, reason: reasonGrowing}
}

// continueLeave cannot know whether an earlier Leave has had its effect, unless the member is in sync.
func (v *view) continueLeave(reason string) action {
	m, isMember := v.find(v.Change.Pod)
	staying, isCalledOff := v.members, !slices.Contains(v.Rebuilds, m.name)
	if !v.Change.Rebuild {
		staying, isCalledOff = staying[:min(v.wanted, v.Count)], v.wanted >= v.Count
	}
	switch {
	case !isMember:
		return action{verb: leave, member: m, reason: reason}
	case isCalledOff && m.isIn():
		return action{verb: takeBack, member: m, reason: reason}
	case isCalledOff && slices.Contains([]condition{terminating, unready, warmingUp}, m.condition):
		return waitFor(m, reason, "the return of "+m.name)
	}
	if out, found := v.lackedWithout(m, staying); found {
		return waitFor(out, reason, "the removal of "+m.name)
	}
	return v.afterHandover(action{verb: leave, member: m, reason: reason})
}
