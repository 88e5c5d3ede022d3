package component

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/deploykit/deploykit/internal/delay"
)

// Phase is how far a node has come with the current verb.
type Phase string

// The phases of a node.
const (
	// Blocked means that the node is waiting for a dependency.
	Blocked Phase = "Blocked"
	// Running means that the node's verb is being called.
	Running Phase = "Running"
	// Waiting means that the verb has returned, but the node is not yet ready, gone or passive.
	Waiting Phase = "Waiting"
	// Done means that the node is ready, gone or passive.
	Done Phase = "Done"
	// Failed means that the node's verb or wait has returned an error.
	Failed Phase = "Failed"
)

// NodeStatus is the status of one node.
type NodeStatus struct {
	Name  string
	Phase Phase
	// Reason is a CamelCase word, and Message a sentence, on why the node is not done, or a remark of one that is.
	Reason, Message string
	// RetryAfter is when the node wants to be checked again, or zero.
	RetryAfter time.Duration
	// Warning and Held are those of the node's [Observation].
	Warning, Held bool
	// Err is set if the phase is Failed.
	Err error
}

func (s NodeStatus) String() string {
	text := s.Name + ": " + string(s.Phase)
	if s.Message != "" {
		text += ": " + s.Message
	}
	return text
}

// StatusOf returns the status of a node whose verb has returned err, which must not be nil.
// A [ReasonError] or [RetryAfterError] within err sets the field of that name.
func StatusOf(err error) NodeStatus {
	if pending, ok := AsPending(err); ok {
		return NodeStatus{Phase: Waiting, Reason: pending.Reason, Message: pending.Message, RetryAfter: pending.RetryAfter, Warning: pending.Warning, Held: pending.Held}
	}
	status := NodeStatus{Phase: Failed, Reason: "Error", Message: err.Error(), Err: err}
	var reasoned ReasonError
	switch {
	case errors.As(err, &reasoned):
		status.Reason = reasoned.Reason()
	case errors.Is(err, ErrNotOurs):
		status.Reason = "NotOurs"
	case IsTerminal(err):
		status.Reason = "TerminalError"
	}
	var delayed RetryAfterError
	if errors.As(err, &delayed) {
		status.RetryAfter = delayed.RetryAfter()
	}
	return status
}

// Report is the result of a step.
type Report struct {
	// Observation sums up the nodes: done if all are, with the earliest time that one asked for.
	Observation
	// Nodes are in the order in which they were added. There are none if the graph refused to start.
	Nodes []NodeStatus

	acted, isBehindHold bool
}

func (r *Report) add(status NodeStatus) {
	r.Nodes = append(r.Nodes, status)
	r.Done = r.Done && status.Phase == Done
	r.RetryAfter = delay.Earlier(r.RetryAfter, status.RetryAfter)
}

// holdUp marks the report as not done, for a cause that belongs to no node.
func (r *Report) holdUp(status NodeStatus) {
	if r.Done {
		r.Reason, r.Message, r.Warning = "", "", false // Remarks are no cause.
	}
	r.Held = status.Held && (r.Done || r.Held)
	r.Done, r.acted = false, false
	r.Reason, r.Message = cmp.Or(r.Reason, status.Reason), cmp.Or(r.Message, status.Message)
	r.RetryAfter = delay.Earlier(r.RetryAfter, status.RetryAfter)
}

// urgency orders the nodes in a summary. It is zero for one that has nothing to say.
func (s NodeStatus) urgency(allDone bool) int {
	switch {
	case s.Phase == Failed:
		return 6
	case s.Phase == Waiting && s.Warning:
		return 5
	case s.Phase == Waiting && !s.Held:
		return 4
	case s.Phase == Waiting:
		return 3
	case s.Phase == Done && s.Warning:
		return 2
	case allDone && s.Message != "":
		return 1
	default:
		return 0
	}
}

// summarize names the first few nodes that hold up the rest, the gravest first. Warnings of nodes that are done
// follow. If all are done, so do their remarks.
func (r *Report) summarize() {
	const most = 3
	var notable []NodeStatus
	for _, status := range r.Nodes {
		if status.urgency(r.Done) > 0 {
			notable = append(notable, status)
		}
	}
	slices.SortStableFunc(notable, func(a, b NodeStatus) int { return b.urgency(r.Done) - a.urgency(r.Done) })
	r.Held = len(notable) > 0 && notable[0].Held // Held nodes come after all others that wait.
	var causes []string
	for _, status := range notable[:min(len(notable), most)] {
		if r.Done || status.Phase != Done { // The reason is that of what holds up the rest.
			r.Reason, r.Warning = cmp.Or(r.Reason, status.Reason), r.Warning || status.Warning
		}
		cause := cmp.Or(status.Message, status.Reason, "not done")
		if status.Phase == Failed {
			cause = strings.TrimPrefix(cause, status.Name+": ") // The component may have the node's name.
		}
		causes = append(causes, status.Name+": "+cause)
	}
	r.Message = strings.Join(causes, "; ")
}
