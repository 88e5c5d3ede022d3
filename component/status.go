package component

import (
	"cmp"
	"errors"
	"strings"
	"time"
)

// Phase is how far a node has come with the current verb.
type Phase string

// The phases of a node.
const (
	// Blocked: it has not started, since a dependency is not far enough.
	Blocked Phase = "Blocked"
	// Running: its verb is being called.
	Running Phase = "Running"
	// Waiting: it has done what it can, but is not yet ready, gone or passive.
	Waiting Phase = "Waiting"
	// Done: it is ready, gone or passive.
	Done Phase = "Done"
	// Failed: its verb or its wait returned an error.
	Failed Phase = "Failed"
)

// NodeStatus is the status of one node.
type NodeStatus struct {
	Name  string
	Phase Phase
	// Reason is a CamelCase word, and Message a sentence, on why the node is not done.
	Reason, Message string
	// RetryAfter is when the node wants to be looked at again, or zero.
	RetryAfter time.Duration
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

// StatusOf returns the status of a node whose verb has returned err, which must not be nil. An error may
// have the methods Reason() string and RetryAfter() time.Duration to fill those fields.
func StatusOf(err error) NodeStatus {
	if pending, ok := errors.AsType[*PendingError](err); ok {
		return NodeStatus{Phase: Waiting, Reason: pending.Reason, Message: pending.Message, RetryAfter: pending.RetryAfter}
	}
	status := NodeStatus{Phase: Failed, Reason: "Error", Message: err.Error(), Err: err}
	var reasoned interface{ Reason() string }
	switch {
	case errors.As(err, &reasoned):
		status.Reason = reasoned.Reason()
	case errors.Is(err, ErrNotOurs):
		status.Reason = "NotOurs"
	case IsTerminal(err):
		status.Reason = "TerminalError"
	}
	var delayed interface{ RetryAfter() time.Duration }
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

	acted bool
}

func (r *Report) add(status NodeStatus) {
	r.Nodes = append(r.Nodes, status)
	r.Done = r.Done && status.Phase == Done
	if status.RetryAfter > 0 && (r.RetryAfter == 0 || status.RetryAfter < r.RetryAfter) {
		r.RetryAfter = status.RetryAfter
	}
}

// summarize names the first few nodes that hold up the rest, failed ones first.
func (r *Report) summarize() {
	const most = 3
	var causes []string
	for _, phase := range []Phase{Failed, Waiting} {
		for _, status := range r.Nodes {
			if status.Phase == phase && len(causes) < most {
				r.Reason = cmp.Or(r.Reason, status.Reason)
				causes = append(causes, status.Name+": "+cmp.Or(status.Message, status.Reason, "not done"))
			}
		}
	}
	r.Message = strings.Join(causes, "; ")
}
