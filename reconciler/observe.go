package reconciler

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// ConditionUpToDate is the condition of an owner that is only observed. It is True if a step would change nothing.
const ConditionUpToDate = "UpToDate"

// Plan returns what a step would change for the owner, pruning included, or for one that is being deleted what its
// teardown would. It writes nothing. Of the options it needs only Build and Scope.
func Plan[T client.Object](ctx context.Context, cluster *kube.Cluster, opts Options[T], owner T) (component.Plan, error) {
	ctx = runstate.WithDryRun(ctx)
	deleting, scopeOptions := owner.GetDeletionTimestamp() != nil, opts.Scope
	if deleting {
		scopeOptions = append([]kube.ScopeOption{kube.ForTeardown()}, scopeOptions...)
	}
	scope := cluster.ScopeFor(owner, scopeOptions...)
	graph, err := build(ctx, &opts, scope, owner)
	if pending, ok := component.AsPending(err); ok {
		return component.Plan{{Component: "build", Action: component.Unknown, Diff: scope.Redact(pending.String())}}, nil
	} else if err != nil {
		return nil, engineOf(scope).RedactError(err)
	}
	// As one run, so that pruning knows of the nodes that cannot be built yet.
	ctx, _, _ = runstate.Enter(ctx, nothingToBuild{})
	plan := graph.Plan
	if deleting {
		plan = graph.PlanDestroy
	}
	changes, err := plan(ctx)
	if err != nil {
		return changes, err
	}
	pruned, err := scope.PlanPrune(ctx)
	return append(changes, pruned...), err
}

type nothingToBuild struct{}

func (nothingToBuild) AllBuilt() bool { return true }

func (r *reconciler[T]) observeUnlessFinished(ctx context.Context, owner T) (Result, error) {
	if r.Finished != nil && r.Finished(owner) && owner.GetDeletionTimestamp() == nil {
		r.forget(owner)
		return Result{}, nil
	}
	return r.observe(ctx, owner)
}

// observe reports what a step would change. It writes only the owner's status, and events.
func (r *reconciler[T]) observe(ctx context.Context, owner T) (Result, error) {
	dryRun := runstate.WithDryRun(ctx)
	plan, err := Plan(dryRun, r.cluster, r.Options, owner)
	planned := metav1.Condition{
		Type: ConditionUpToDate, Status: metav1.ConditionFalse, ObservedGeneration: owner.GetGeneration(),
		Reason: "WouldChange", Message: strings.ReplaceAll(strings.TrimSpace(plan.Summary()), "\n", "; "),
	}
	switch {
	case err != nil:
		planned.Status, planned.Reason, planned.Message = metav1.ConditionUnknown, "PlanFailed", err.Error()
	case len(plan) == 0:
		planned.Status, planned.Reason = metav1.ConditionTrue, "NoChanges"
	case !slices.ContainsFunc(plan, func(c component.Change) bool { return c.Action != component.Unknown }):
		planned.Status, planned.Reason = metav1.ConditionUnknown, "CannotTell"
	}
	planned.Message = shorten(planned.Message)

	before := copyOf(owner)
	r.setCondition(owner, planned)
	// An operator that only observes may run beside the one that keeps the other condition.
	if !r.ObserveOnly {
		r.setCondition(owner, metav1.Condition{
			Type: r.ConditionType, Status: metav1.ConditionUnknown, ObservedGeneration: owner.GetGeneration(), Reason: ReasonObserveOnly,
			Message: "nothing is repaired, and the rest of this status is stale: remove the annotation " + ObserveOnlyAnnotation + " to go on",
		})
	}
	if was := r.condition(before, ConditionUpToDate); was.Message != planned.Message {
		log.FromContext(ctx).Info("Observed an owner", "plan", plan.String())
		r.event(owner, corev1.EventTypeNormal, planned.Reason, "", planned.Message)
	}
	result := retryAfter(runstate.ModeOf(dryRun).DryRun.Retry.Get())
	result.Err = err
	return result, client.IgnoreNotFound(r.patchStatus(ctx, before, owner, false))
}
