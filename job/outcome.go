package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/kube"
)

const maxMessageBytes = 1024

// Phase is how far a run has come.
type Phase string

// The phases of a run. The last three are final.
const (
	NotStarted Phase = "NotStarted"
	Running    Phase = "Running"
	Succeeded  Phase = "Succeeded"
	Failed     Phase = "Failed"
	// Unknown means that the Job was started, and deleted before its end was seen.
	Unknown Phase = "Unknown"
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

// ended returns the condition with which the Job has ended, or nil.
func ended(live *batchv1.Job) *batchv1.JobCondition {
	for i, c := range live.Status.Conditions {
		if (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue {
			return &live.Status.Conditions[i]
		}
	}
	return nil
}

func (j *Job) outcomeOf(ctx context.Context, h *kube.Handle, live *batchv1.Job) Outcome {
	outcome := Outcome{Phase: Succeeded}
	if end := ended(live); end.Type == batchv1.JobFailed {
		outcome = Outcome{Phase: Failed, Reason: end.Reason, Message: end.Message}
	}
	pods, _ := h.Pods(ctx, live) // The outcome stands without the details.
	if name, exit := decisiveExit(pods, outcome.Phase == Failed); exit != nil {
		outcome.Container, outcome.ExitCode, outcome.Message = name, exit.ExitCode, exit.Message
	}
	message := strings.TrimSpace(j.scope.Redact(outcome.Message))
	outcome.Message = strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
	return outcome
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
