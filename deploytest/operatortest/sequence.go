package operatortest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// action is what the tester does in a step. It happens in the undisturbed run too.
type action string

const (
	webhook          action = "webhook"
	apply            action = "apply"
	breakPods        action = "break"
	applyInvalid     action = "invalid"
	driftObject      action = "drift"
	rebuildMember    action = "rebuild"
	passTime         action = "hours"
	clockBack        action = "clock-back"
	idle             action = "idle"
	restart          action = "restart"
	moveShard        action = "move"
	forgeRecord      action = "forge-record"
	redirectRecord   action = "redirect-record"
	damageRecord     action = "damage-record"
	deleteRecord     action = "delete-record"
	pause            action = "pause"
	migrate          action = "migrate"
	migrateEdited    action = "migrate-edited"
	callOff          action = "call-off"
	deleteOwner      action = "delete"
	deleteForeground action = "delete-foreground"
	deleteOrphan     action = "delete-orphan"
	deleteForced     action = "delete-forced"
	deleteNamespace  action = "delete-namespace"
)

// fault is how a step is disturbed.
type fault string

const (
	crashBefore fault = "crash-before"
	crashAfter  fault = "crash-after"
	lostReply   fault = "lost-reply"
	refusal     fault = "error"
	// halfway has the next step come after some writes.
	halfway fault = "halfway"
	// unseen and down have the next step come before the operator has seen this one.
	unseen fault = "unseen"
	down   fault = "down"
	// stale restarts the operator after the step, with the owner as it was some versions ago.
	stale fault = "stale"
	// unreachable and noKubeconfig keep the operator from other clusters, until it has said so.
	unreachable  fault = "unreachable"
	noKubeconfig fault = "no-kubeconfig"
)

var (
	writeFaults = []fault{crashBefore, crashAfter, lostReply, refusal}
	otherFaults = []fault{halfway, unseen, down, stale}
	outages     = []fault{unreachable, noKubeconfig}
)

// span is a range of numbers from 1. It has no end if last is zero.
type span struct{ first, last int }

var everyWrite = span{first: 1}

func only(n int) span { return span{n, n} }

func (s span) has(n int) bool { return n >= s.first && (s.last == 0 || n <= s.last) }

// step is an action, and perhaps a fault. The meaning of the numbers depends on those.
type step struct {
	action action
	n      int
	fault  fault
	at     span
}

func do(a action, n int) step { return step{action: a, n: n} }

func (s step) with(f fault, at span) step {
	s.fault, s.at = f, at
	return s
}

func (s step) undisturbed() step { return do(s.action, s.n) }

func (s step) String() string {
	text := string(s.action)
	if s.n != 0 || s.takesSpec() {
		text += fmt.Sprint(":", s.n)
	}
	switch {
	case s.fault == "":
		return text
	case s.fault == unseen || s.fault == down || slices.Contains(outages, s.fault):
		return text + "/" + string(s.fault)
	case s.at.last == 0:
		return fmt.Sprintf("%s/%s:%d-", text, s.fault, s.at.first)
	case s.at.last == s.at.first:
		return fmt.Sprintf("%s/%s:%d", text, s.fault, s.at.first)
	default:
		return fmt.Sprintf("%s/%s:%d-%d", text, s.fault, s.at.first, s.at.last)
	}
}

func (s step) takesSpec() bool {
	return s.action == apply || s.action == breakPods || s.action == pause
}

// sequence is one life of the owners. A step that does not apply at its place is skipped, so any part of a sequence is one too.
type sequence []step

func (q sequence) String() string {
	texts := make([]string, len(q))
	for i, s := range q {
		texts[i] = s.String()
	}
	return strings.Join(texts, " ")
}

// mapped returns the sequence with each step changed.
func (q sequence) mapped(change func(step) step) sequence {
	changed := make(sequence, len(q))
	for i, s := range q {
		changed[i] = change(s)
	}
	return changed
}

// under returns the sequence with one fault in each step.
func (q sequence) under(f fault, at span) sequence {
	return q.mapped(func(s step) step { return s.with(f, at) })
}

var stepText = regexp.MustCompile(`^([a-z-]+)(?::(\d{1,6}))?(?:/([a-z-]+)(?::([1-9]\d{0,5})(-(\d{0,6}))?)?)?$`)

func (s *subject) parse(text string) (q sequence, _ error) {
	for word := range strings.FieldsSeq(text) {
		part := stepText.FindStringSubmatch(word)
		if part == nil {
			return nil, fmt.Errorf("%q is no step", word)
		}
		number := func(i int) int { n, _ := strconv.Atoi(part[i]); return n }
		next := do(action(part[1]), number(2)).with(fault(part[3]), only(max(number(4), 1)))
		if part[5] != "" {
			next.at.last = number(6)
		}
		if next.at.last != 0 && next.at.last < next.at.first {
			return nil, fmt.Errorf("%q has a fault that ends before it begins", word)
		}
		if _, isKnown := actionOf(next.action); !isKnown || next.fault != "" && !slices.Contains(slices.Concat(writeFaults, otherFaults, outages), next.fault) {
			return nil, fmt.Errorf("%q has an unknown action or fault", word)
		}
		if next.takesSpec() && next.n >= s.valid || next.action == applyInvalid && next.n >= len(s.specs)-s.valid {
			return nil, fmt.Errorf("%q names a spec that the subject lacks", word)
		}
		q = append(q, next)
	}
	if !slices.ContainsFunc(q, func(s step) bool { return s.action == apply || s.action == breakPods || s.action == applyInvalid }) {
		return nil, fmt.Errorf("%q creates no owner", text)
	}
	return q, nil
}
