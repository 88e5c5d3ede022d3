package reconciler

import (
	"context"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/kube"
)

// conflictRetry is the requeue delay after a conflict. The conflicting update normally triggers a
// reconcile, but a predicate may filter that event out.
const conflictRetry = time.Second

type reconciler[T client.Object] struct {
	Options[T]
	client client.Client
	// server reads past the manager's cache.
	server      client.Reader
	cluster     *kube.Cluster
	events      events.EventRecorder
	stateSuffix string
	owners      *owners
	// turns is nil if any number of owners may restart at once.
	turns *turns
	// locks is nil unless the operator is sharded and writes.
	locks *locks
}

func (r *reconciler[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	owner := copyOf(r.For)
	if err := r.client.Get(ctx, request.NamespacedName, owner); apierrors.IsNotFound(err) {
		owner.SetNamespace(request.Namespace)
		owner.SetName(request.Name)
		return reconcile.Result{}, r.releaseUncached(ctx, owner)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if r.owners.lagging(owner) {
		// Acting on an owner older than the controller's own write would repeat that write.
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	}

	var result Result
	err := errs.Catch(ctx, func() (err error) {
		result, err = r.serve(ctx, owner)
		return err
	})
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	case result.Err == nil:
		return reconcile.Result{RequeueAfter: result.RetryAfter}, nil
	default:
		return result.requeue(ctx, r.slowRetry(owner))
	}
}

// serve returns the errors of its own writes to the owner. Those of the graph are in the result.
func (r *reconciler[T]) serve(ctx context.Context, owner T) (Result, error) {
	handled := r.Handles == nil || r.Handles(owner)
	deleting := owner.GetDeletionTimestamp() != nil
	held := controllerutil.ContainsFinalizer(owner, r.Finalizer) || handled && slices.ContainsFunc(owner.GetFinalizers(), r.isLegacy)
	switch {
	case r.isInOtherShard(owner):
		return Result{}, r.handOver(ctx, owner)
	case deleting && !held, !deleting && !handled:
		r.forget(owner)
		return Result{}, r.endTurn(ctx, owner)
	case r.ObserveOnly:
		return r.observeUnlessFinished(ctx, owner)
	}
	if r.locks != nil {
		if locked, err := r.lock(ctx, owner); !locked {
			return retryAfter(leaseRefresh), err
		}
	}
	switch {
	case owner.GetAnnotations()[r.PausedAnnotation] == "true":
		return Result{}, r.reportPause(ctx, owner)
	case owner.GetAnnotations()[ObserveOnlyAnnotation] == "true":
		return r.observeUnlessFinished(ctx, owner)
	case deleting:
		return r.finalize(ctx, owner)
	}

	if err := r.patch(ctx, owner, func() {
		owner.SetFinalizers(slices.DeleteFunc(owner.GetFinalizers(), r.isLegacy))
		controllerutil.AddFinalizer(owner, r.Finalizer)
	}); err != nil {
		return Result{}, err
	}
	if r.Finished != nil && r.Finished(owner) {
		if err := r.scope(owner).Finish(ctx); err != nil && !component.IsTerminal(err) {
			return Result{}, err
		}
		r.forget(owner)
		return Result{}, r.endTurn(ctx, owner)
	}
	if stale, err := r.isBeingOrphaned(ctx, owner); err != nil || stale {
		return retryAfter(conflictRetry), err
	}

	// UpdateStatus reads through the scope too, after the pruning that would end those watches.
	var made changes
	var g *gate[T]
	s := r.scope(owner, kube.WithListener(made.add))
	if r.Restarts.isOn() && owner.GetAnnotations()[OperationAnnotation] == "" {
		s = r.scope(owner, kube.WithListener(made.add), kube.WithRestartGate(func(ctx context.Context, restart kube.Restart) error { return g.admit(ctx, restart) }))
	}
	ctx, step := lead(ctx, s)
	defer step.End()
	result := r.step(ctx, s, owner, Operation(owner.GetAnnotations()[OperationAnnotation]), &g)
	r.announce(owner, &made)
	if err := r.report(ctx, owner, result); err != nil {
		return result, err
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(owner.GetAnnotations())), func(name string) bool { return isSpent(name, result) }) {
		return result, nil
	}
	// A predicate may hide the removal, which a retry waits for.
	result.RetryAfter = delay.Earlier(result.RetryAfter, conflictRetry)
	return result, r.patch(ctx, owner, func() {
		annotations := owner.GetAnnotations()
		maps.DeleteFunc(annotations, func(name, _ string) bool { return isSpent(name, result) })
		owner.SetAnnotations(annotations)
	})
}

func retryAfter(d time.Duration) Result {
	return Result{Report: component.Report{Observation: component.Observation{RetryAfter: d}}}
}

// isSpent reports whether a step has done what an annotation asks for.
func isSpent(annotation string, result Result) bool {
	switch annotation {
	case OperationAnnotation:
		return result.Operation == Restore && result.Done
	case ApproveAnnotation, RestartNowAnnotation:
		return result.Done
	case RetryAnnotation:
		return result.Graph != nil && !errs.IsOutage(result.Err)
	default:
		return false
	}
}

func (r *reconciler[T]) isLegacy(finalizer string) bool {
	return finalizer != r.Finalizer && slices.Contains(r.LegacyFinalizers, finalizer)
}

// patch sends what change does to the owner's finalizers, labels or annotations.
func (r *reconciler[T]) patch(ctx context.Context, owner T, change func()) error {
	before := copyOf(owner)
	change()
	if slices.Equal(before.GetFinalizers(), owner.GetFinalizers()) && maps.Equal(before.GetAnnotations(), owner.GetAnnotations()) &&
		maps.Equal(before.GetLabels(), owner.GetLabels()) {
		return nil
	}
	err := r.client.Patch(ctx, owner, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if err == nil {
		r.owners.wrote(owner)
	}
	return err
}

// forget frees what is held in memory for an owner.
func (r *reconciler[T]) forget(owner T) {
	engineOf(r.scope(owner)).Release()
	engineOf(r.stateScope(owner)).Release()
	r.owners.forget(owner)
}

func (r *reconciler[T]) scope(owner T, more ...kube.ScopeOption) *kube.Scope {
	opts := slices.Concat(r.Scope, more, []kube.ScopeOption{withRecordFinalizer})
	if owner.GetAnnotations()[AbandonAnnotation] == "true" {
		opts = append(opts, kube.AbandonExternal())
	}
	return r.cluster.ScopeFor(owner, opts...)
}

func copyOf[T client.Object](obj T) T {
	clone, _ := obj.DeepCopyObject().(T)
	return clone
}
