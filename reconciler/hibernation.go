package reconciler

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hibernation"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

func (d *definition[T]) isHibernated(owner T) bool { return d.Hibernated != nil && d.Hibernated(owner) }

// hasRestoreToFinish comes before a hibernation, since the spec may change meanwhile in a way that a restore refuses.
func (d *definition[T]) hasRestoreToFinish(ctx context.Context, owner T) bool {
	reached, _ := stageOf(ctx, d.scope(owner)) // The step reports a record that cannot be read.
	return reached.isUnfinished() && !d.WithoutMigration
}

// hibernate does without a graph that cannot be built, since Build may need what has stopped.
func (s step[T]) hibernate(ctx context.Context, scope *kube.Scope) (result Result) {
	result.Graph, _ = build(ctx, &s.Options, scope, s.owner) // The report says so.
	result.Report, result.Err = scope.Hibernate(ctx, result.Graph)
	if reached, _ := stageOf(ctx, scope); result.Done && reached == stageSaved { // The step has read the record.
		return result.withError(component.ErrMigrated)
	}
	return result
}

func (p planner[T]) hibernation(ctx context.Context, scope *kube.Scope) planned {
	ctx, _ = lead(ctx, scope)
	_, _ = build(ctx, &p.Options, scope, p.owner) // It declares the components that have a hook.
	changes, err := hibernation.Plan(ctx, engineOf(scope))
	return planned{changes: changes, err: err}
}

// startingRest ends a hibernation also for the nodes that a Deploy cannot reach.
func startingRest(deploy work) work {
	return func(ctx context.Context, scope *kube.Scope) Result {
		result := deploy(runstate.WithPosition(ctx, func(p *runstate.Position) { p.StartsRest = true }), scope)
		if !result.isBlocked() {
			return result
		}
		err := hibernation.StartRest(ctx, engineOf(scope))
		if _, isPending := component.AsPending(err); err != nil && !isPending && result.Err == nil {
			return result.withError(err)
		}
		return result
	}
}

// isBlocked reports whether a step may not reach some nodes for a long time.
func (r Result) isBlocked() bool {
	return r.isUnbuilt || r.Err != nil && !willPass(r.Err) ||
		slices.ContainsFunc(r.Nodes, func(n component.NodeStatus) bool {
			return n.Held || n.Reason == ReasonRestartHeld || n.Phase == component.Waiting && n.Warning
		})
}

// hibernationCondition is False also in the end, since an owner that serves nothing is not ready for what depends on it.
func hibernationCondition(ready metav1.Condition, result Result) metav1.Condition {
	if ready.Reason = ReasonHibernating; result.Done {
		ready.Reason, ready.Message = ReasonHibernated, strings.TrimSuffix("all workloads and schedules are stopped; "+result.Message, "; ")
	}
	return ready
}
