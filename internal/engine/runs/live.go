package runs

import (
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
)

// condition returns nil unless a Job's condition is true.
func condition(live *object.Live, kind batchv1.JobConditionType) fields.Map {
	conditions, _ := statusOf(live)["conditions"].([]any)
	i := fields.Index(conditions, fields.Key{"type": string(kind), "status": "True"})
	if i < 0 {
		return nil
	}
	found, _ := conditions[i].(fields.Map)
	return found
}

// hasEnded reports whether a Job or a pod has completed or failed.
func hasEnded(live *object.Live) bool {
	return hasFailed(live) || condition(live, batchv1.JobComplete) != nil || statusOf(live)["phase"] == string(corev1.PodSucceeded)
}

func hasFailed(live *object.Live) bool {
	return condition(live, batchv1.JobFailed) != nil || statusOf(live)["phase"] == string(corev1.PodFailed)
}

// isFailing is also true while the pods of a failed Job stop. Its health says "failed" by then, so a retry may come.
func isFailing(live *object.Live) bool {
	return hasFailed(live) || condition(live, batchv1.JobFailureTarget) != nil
}

func isSuspended(live *object.Live) bool {
	return object.MapAt(live.Content(), "spec")["suspend"] == true
}

// IsRunning reports whether a Job or a pod has started and not ended. Live may be nil.
func IsRunning(live *object.Live) bool { return live != nil && !isHeld(live) && !hasEnded(live) }

// isAtWork is false for a Job that is suspended, and for one whose pods cannot run.
func isAtWork(ctx context.Context, a *scope.Attempt, live *object.Live) bool {
	if isSuspended(live) {
		return false
	}
	found, _ := readiness.OwnPods(ctx, &a.Session, live, 0)
	return len(found) == 0 || slices.ContainsFunc(found, func(pod corev1.Pod) bool {
		state := health.Check(&pod).State
		return state != health.Degraded && state != health.Failed
	})
}

func statusOf(live *object.Live) fields.Map { return object.MapAt(live.Content(), "status") }

// lacksReadyPod costs no request.
func lacksReadyPod(live *object.Live) bool {
	ready, _ := statusOf(live)["ready"].(int64)
	return ready == 0
}

// CannotStart reports whether a Job has done nothing and will do nothing, as when its image cannot be pulled.
func CannotStart(ctx context.Context, a *scope.Attempt, live *object.Live) bool {
	if !IsRunning(live) || live.Terminating() || !lacksReadyPod(live) {
		return false
	}
	if status := statusOf(live); status["active"] == nil || status["failed"] != nil || status["succeeded"] != nil {
		return false
	}
	hasRun := func(c corev1.ContainerStatus) bool {
		return c.State.Waiting == nil || c.LastTerminationState.Terminated != nil
	}
	found, _ := readiness.OwnPods(ctx, &a.Session, live, 0)
	return len(found) > 0 && !slices.ContainsFunc(found, func(pod corev1.Pod) bool {
		return health.Check(&pod).State != health.Degraded || slices.ContainsFunc(pod.Status.ContainerStatuses, hasRun)
	})
}

// Await returns the pending status of a run that has not ended. One that is suspended, or about to fail, has not either.
func Await(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	if err := a.Checker().Healthy(ctx, ref, live); err != nil && !component.IsTerminal(err) {
		return err
	}
	if isSuspended(live) {
		return component.Pending("Suspended", ref.Kind+" "+ref.Name+" is suspended")
	}
	return component.Pending("Running", ref.Kind+" "+ref.Name+" has not ended")
}
