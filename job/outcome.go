package job

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/deploykit/deploykit/internal/engine/runs"
)

// Phase is how far a run has come.
type Phase string

// The phases of a run. The last three are final.
const (
	NotStarted Phase = "NotStarted"
	Running          = Phase(runs.Running)
	Succeeded        = Phase(runs.Succeeded)
	Failed           = Phase(runs.Failed)
	// Unknown means that the Job was started, and deleted before its end was seen.
	Unknown = Phase(runs.Unknown)
)

// Outcome is how a run stands, or how it ended.
type Outcome struct {
	Phase Phase `json:"phase"`
	// Reason is the Job's own for a failure, such as BackoffLimitExceeded or DeadlineExceeded.
	Reason string `json:"reason,omitempty"`
	// Container, ExitCode and Message are of the container that failed last or, after a success, of the
	// first. They are known only if its pod was still there and could be listed. Message is the termination
	// message, cut to 1 KiB.
	Container string `json:"container,omitempty"`
	ExitCode  int32  `json:"exitCode,omitempty"`
	Message   string `json:"message,omitempty"`
}

// RunError is the terminal error for a run that has failed, or whose outcome is unknown.
type RunError struct {
	Job string
	Outcome
}

func (e *RunError) Error() string {
	switch {
	case e.Phase == Unknown:
		return fmt.Sprintf("Job %s: outcome unknown: %s", e.Job, e.Message)
	case e.Container == "":
		return fmt.Sprintf("Job %s has failed: %s: %s", e.Job, e.Reason, e.Message)
	default:
		text := fmt.Sprintf("Job %s has failed: container %s ended with exit code %d: %s", e.Job, e.Container, e.ExitCode, e.Message)
		return strings.TrimSuffix(text, ": ")
	}
}

// Terminal says that retrying cannot help.
func (e *RunError) Terminal() bool { return true }

func outcomeOf(o runs.Outcome) Outcome {
	if o.Phase == runs.Unknown {
		o.Message = "the Job was deleted before its end was seen; set a new RunKey to run it again"
	}
	return Outcome{Phase: cmp.Or(Phase(o.Phase), NotStarted), Reason: o.Reason, Container: o.Container, ExitCode: o.ExitCode, Message: o.Message}
}
