package jobs

import (
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// State is how a desired Job stands.
type State string

// The states.
const (
	// Due: the Job has not run, and its name is free.
	Due State = "due"
	// Current: the Job on the server is this run.
	Current State = "current"
	// Unmarked is Current for a Job that has no [RunAnnotation], as release 1 created it.
	Unmarked State = "unmarked"
	// Superseded: the Job on the server is an earlier run, and has to go first.
	Superseded State = "superseded"
	// Over: the run has started before, and its Job is gone or going.
	Over State = "over"
)

// Decide returns the state of a Job. Live is nil unless the scope has a Job of that name, and digest is
// what that would have if the desired Job had been applied as it is.
func (j Job) Decide(live *object.Live, digest string, outcome Outcome) State {
	switch {
	case outcome.Run == j.Run && (live == nil || live.Terminating()):
		return Over
	case live == nil:
		return Due
	case live.Annotation(RunAnnotation) == j.Run:
		return Current
	case live.Annotation(RunAnnotation) == "" && live.Annotation(ownership.DigestAnnotation) == digest:
		return Unmarked
	default:
		return Superseded
	}
}
