package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

const (
	maxMessageBytes = 1024
	lostMessage     = "was deleted before its end was seen"
)

// Phase is how far a run has come. It is empty for one that has not started.
type Phase string

// The phases. Unknown is never stored: it is Running for a Job that is gone.
const (
	Running   Phase = "Running"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
	Unknown   Phase = "Unknown"
)

// Outcome is how a run stands, or how it ended. Package job describes the fields.
type Outcome struct {
	Phase     Phase  `json:"phase"`
	Reason    string `json:"reason,omitempty"`
	Container string `json:"container,omitempty"`
	ExitCode  int32  `json:"exitCode,omitempty"`
	Message   string `json:"message,omitempty"`
}

// HasStarted is true for every phase.
func (o Outcome) HasStarted() bool { return o.Phase != "" }

// IsFinal reports whether the run is over.
func (o Outcome) IsFinal() bool { return o.HasStarted() && o.Phase != Running }

// HasFailed is also true for a run whose end nobody has seen.
func (o Outcome) HasFailed() bool { return o.Phase == Failed || o.Phase == Unknown }

// Failure says what went wrong, as the rest of a sentence about the run.
func (o Outcome) Failure() string {
	switch {
	case o.Phase == Unknown:
		return lostMessage
	case o.Container != "":
		return strings.TrimSuffix(fmt.Sprintf("has failed: container %s ended with exit code %d: %s", o.Container, o.ExitCode, o.Message), ": ")
	case o.Reason != "":
		return "has failed: " + o.Reason + ": " + o.Message
	default:
		return o.Message
	}
}

// Judge returns the outcome of a run that has ended.
type Judge func(context.Context, *scope.Attempt, object.Ref, *object.Live) Outcome

// ByHealth goes by the object's health. A rule of the user's may want more than that it has ended.
func ByHealth(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) Outcome {
	ended := live.DeepCopy()
	ended.SetDeletionTimestamp(nil)
	failure := a.Checker().Healthy(ctx, ref, object.NewLive(ended))
	if failure == nil {
		return Outcome{Phase: Succeeded}
	}
	about, ok := errors.AsType[*component.ObjectError](failure)
	if !ok || !component.IsTerminal(failure) {
		return Outcome{Phase: Running}
	}
	return Outcome{Phase: Failed, Message: fitForRecord(ctx, a, about.Err.Error())}
}

// ByExit goes by a Job's conditions, and adds how its decisive container has ended.
func ByExit(ctx context.Context, a *scope.Attempt, _ object.Ref, live *object.Live) Outcome {
	outcome := Outcome{Phase: Succeeded}
	if end := condition(live, batchv1.JobFailed); end != nil {
		outcome.Phase = Failed
		outcome.Reason, _ = end["reason"].(string)
		outcome.Message, _ = end["message"].(string)
	}
	found, _ := readiness.OwnPods(ctx, &a.Session, live, 0) // The outcome stands without the details.
	if name, exit := decisiveExit(found, outcome.Phase == Failed); exit != nil {
		outcome.Container, outcome.ExitCode, outcome.Message = name, exit.ExitCode, exit.Message
	}
	outcome.Message = fitForRecord(ctx, a, outcome.Message)
	return outcome
}

func fitForRecord(ctx context.Context, a *scope.Attempt, message string) string {
	a.Scope.LearnSecrets(ctx)
	message = strings.TrimSpace(a.Scope.Redact(message))
	return strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
}

// decisiveExit looks at plain containers first, since the kubelet kills native sidecars when they have ended.
func decisiveExit(pods []corev1.Pod, failed bool) (container string, exit *corev1.ContainerStateTerminated) {
	for i := range pods {
		pod := &pods[i]
		if !failed && pod.Status.Phase != corev1.PodSucceeded {
			continue
		}
		statuses := slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses)
		if !failed && len(pod.Spec.Containers) > 0 {
			statuses = slices.DeleteFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name != pod.Spec.Containers[0].Name })
		}
		for _, status := range statuses {
			if exit := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); exit != nil && (exit.ExitCode != 0) == failed {
				return status.Name, exit
			}
		}
	}
	return "", nil
}
