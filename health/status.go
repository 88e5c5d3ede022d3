package health

import (
	"fmt"
	"strings"
)

// State is a verdict on an object.
type State string

const (
	// Healthy means that the object does what its current spec asks for, or has finished doing it.
	Healthy State = "Healthy"
	// Progressing means that the object is not there yet, and nothing is known to be wrong.
	Progressing State = "Progressing"
	// Degraded means that something is wrong, and the object may recover.
	Degraded State = "Degraded"
	// Failed means that the object will not recover unless someone changes something.
	Failed State = "Failed"
	// Suspended means that the object was paused on purpose.
	Suspended State = "Suspended"
)

// ReasonNoStatus is the Reason of a custom resource that is Progressing because its status is absent or holds only
// zero values. Some kinds never get a status; the object alone cannot tell.
const ReasonNoStatus = "NoStatus"

// Status is a verdict with its explanation.
type Status struct {
	State State
	// Reason is one word for programs, such as ImagePullBackOff. Only a Healthy status may lack one.
	Reason string
	// Message is for people, and reads well after "Reason: ".
	Message string
}

var (
	healthy    = Status{State: Healthy}
	noStatus   = Status{Progressing, ReasonNoStatus, "no controller has reported a status"}
	suspended  = Status{Suspended, "Suspended", "spec.suspend is set"}
	unobserved = Status{Progressing, "NotObserved", "the controller has not seen the current spec"}
)

func progressing(reason, format string, args ...any) Status {
	return Status{Progressing, reason, fmt.Sprintf(format, args...)}
}

// explain appends a detail, if there is one, to a message.
func explain(message, detail string) string {
	if detail == "" {
		return message
	}
	return message + ": " + detail
}

// about says which part of an object a verdict is on.
func (s Status) about(part string) Status {
	if s.State != Healthy {
		s.Message = strings.TrimSpace(part) + ": " + s.Message
	}
	return s
}

// graver returns the second verdict only if it is worse. Both are Healthy, Progressing or Degraded.
func graver(first, second Status) Status {
	if second.State != Healthy && first.State == Healthy || second.State == Degraded && first.State != Degraded {
		return second
	}
	return first
}
