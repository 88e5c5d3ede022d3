package reconciler

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// An error of unknown kind gets this many tries, this far apart, before teardown does without what cannot be built.
const (
	buildTries = 5
	buildRetry = time.Second
)

// A teardown that takes longer than patientDeletion has hanging before its message.
const (
	patientDeletion = 5 * time.Minute
	hanging         = "the deletion has taken over five minutes: "
)

func (r *reconciler[T]) finalize(ctx context.Context, owner T) (Result, error) {
	_, retries := owner.GetAnnotations()[RetryAnnotation]
	result := r.timed(Destroy, func() Result {
		scope := r.scope(owner, kube.ForTeardown())
		if retries {
			if err := scope.Retry(ctx); err != nil {
				return redact(scope, Result{}.withError(err))
			}
		}
		return redact(scope, r.tearDown(ctx, scope, owner))
	})
	if !result.Done {
		result = warnIfHanging(result, result.Scope.Now().Sub(owner.GetDeletionTimestamp().Time))
		err := r.report(ctx, owner, result)
		if err == nil && retries {
			err = r.patch(ctx, owner, func() {
				annotations := owner.GetAnnotations()
				delete(annotations, RetryAnnotation)
				owner.SetAnnotations(annotations)
			})
		}
		return result, client.IgnoreNotFound(err)
	}
	return result, client.IgnoreNotFound(r.patch(ctx, owner, func() {
		owner.SetFinalizers(slices.DeleteFunc(owner.GetFinalizers(), func(name string) bool { return name == r.Finalizer || r.isLegacy(name) }))
	}))
}

// warnIfHanging marks a teardown that has been waiting for long.
func warnIfHanging(result Result, age time.Duration) Result {
	if left := patientDeletion - age; left > 0 {
		result.RetryAfter = delay.Earlier(result.RetryAfter, left)
	} else if result.Err == nil {
		result.Warning, result.Message = true, hanging+result.Message
	}
	return result
}

// tearDown lets the graph destroy itself as far as it can be built, and leaves the rest to the record.
func (r *reconciler[T]) tearDown(ctx context.Context, scope *kube.Scope, owner T) (result Result) {
	orphaned, err := recordops.IsOrphaned(ctx, engineOf(scope))
	if err != nil {
		return result.withError(err)
	}
	if orphaned || controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents) {
		return result.withError(scope.Orphan(ctx))
	}

	abandon := owner.GetAnnotations()[AbandonAnnotation] == "true"
	if result.Graph, err = build(ctx, &r.Options, scope, owner); err != nil {
		if abandon || !r.mayBuildLater(owner, err) {
			return result.withObservation(scope.Destroy(ctx))
		}
		return result.withError(err).retryBuild()
	}
	result.Report, result.Err = result.Graph.StepDestroy(ctx)
	if errors.Is(result.Err, component.ErrNotBuilt) {
		if !abandon && r.mayBuildLater(owner, result.Err) {
			return result.retryBuild()
		}
		result = destroyAroundUnbuilt(ctx, scope, result, abandon)
	}
	if isUnderWay(result, abandon) {
		return result
	}
	result.Nodes = nil
	return result.withObservation(scope.Destroy(ctx))
}

// mayBuildLater reports whether to try again, since giving up skips the Destroy of a node for good.
func (r *reconciler[T]) mayBuildLater(owner T, err error) bool {
	return errs.IsOutage(err) || apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled) ||
		!component.IsTerminal(err) && r.owners.buildFailed(owner) < buildTries
}

func (r Result) retryBuild() Result {
	r.RetryAfter, r.awaitsBuild = buildRetry, true
	return r
}

// destroyAroundUnbuilt removes the objects of the nodes that cannot be built by the record, and then
// destroys the nodes that those had held up.
func destroyAroundUnbuilt(ctx context.Context, scope *kube.Scope, result Result, abandon bool) Result {
	if slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool {
		return !errors.Is(n.Err, component.ErrNotBuilt) && holdsUp(n, abandon)
	}) {
		return result
	}
	if seen, err := scope.Prune(ctx); !seen.Done {
		result.Nodes = nil
		return result.withObservation(seen, err)
	}
	result.Report, result.Err = result.Graph.StepDestroy(runstate.WithoutUnbuilt(ctx))
	return result
}

// isUnderWay reports whether the record must wait for the graph. A graph that refuses to start has no nodes to wait for.
func isUnderWay(result Result, abandon bool) bool {
	if len(result.Nodes) == 0 {
		return !result.Done && !component.IsTerminal(result.Err)
	}
	return slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return holdsUp(n, abandon) })
}

func holdsUp(n component.NodeStatus, abandon bool) bool {
	return n.Phase == component.Waiting || n.Phase == component.Failed && !abandon
}
