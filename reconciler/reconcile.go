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
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// conflictRetry is for when a predicate hides the change that our write has lost to.
const conflictRetry = time.Second

type reconciler[T client.Object] struct {
	Options[T]
	client      client.Client
	cluster     *kube.Cluster
	events      events.EventRecorder
	stateSuffix string
	owners      *owners
}

func (r *reconciler[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	owner := copyOf(r.For)
	if err := r.client.Get(ctx, request.NamespacedName, owner); apierrors.IsNotFound(err) {
		owner.SetNamespace(request.Namespace)
		owner.SetName(request.Name)
		r.forget(owner)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if r.owners.lagging(owner) {
		// Acting on an owner older than our own write would repeat that write.
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	}

	result, err := r.serve(ctx, owner)
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	case needsBackOff(result):
		return reconcile.Result{}, result.Err
	case result.Err != nil:
		log.FromContext(ctx).Error(result.Err, "Step failed, and retrying now cannot help")
	}
	return reconcile.Result{RequeueAfter: result.RetryAfter}, nil
}

// serve returns the errors of its own writes to the owner. Those of the graph are in the result.
func (r *reconciler[T]) serve(ctx context.Context, owner T) (Result, error) {
	handled := r.Handles == nil || r.Handles(owner)
	deleting := owner.GetDeletionTimestamp() != nil
	held := controllerutil.ContainsFinalizer(owner, r.Finalizer) || handled && slices.ContainsFunc(owner.GetFinalizers(), r.isLegacy)
	switch {
	case deleting && !held, !deleting && !handled:
		r.forget(owner)
		return Result{}, nil
	case owner.GetAnnotations()[PausedAnnotation] == "true":
		return Result{}, r.reportPause(ctx, owner)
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
		r.forget(owner)
		return Result{}, nil
	}

	result := r.step(ctx, owner, Operation(owner.GetAnnotations()[OperationAnnotation]))
	if err := r.report(ctx, owner, result); err != nil || result.Operation != Restore || !result.Done {
		return result, err
	}
	return result, r.patch(ctx, owner, func() {
		annotations := owner.GetAnnotations()
		delete(annotations, OperationAnnotation)
		owner.SetAnnotations(annotations)
	})
}

func (r *reconciler[T]) finalize(ctx context.Context, owner T) (Result, error) {
	result := r.timed(Destroy, func() Result { return r.tearDown(ctx, owner) })
	if !result.Done {
		return result, client.IgnoreNotFound(r.report(ctx, owner, result))
	}
	return result, client.IgnoreNotFound(r.patch(ctx, owner, func() {
		owner.SetFinalizers(slices.DeleteFunc(owner.GetFinalizers(), func(name string) bool { return name == r.Finalizer || r.isLegacy(name) }))
	}))
}

func (r *reconciler[T]) isLegacy(finalizer string) bool {
	return finalizer != r.Finalizer && slices.Contains(r.LegacyFinalizers, finalizer)
}

// patch sends what change does to the owner's finalizers or annotations.
func (r *reconciler[T]) patch(ctx context.Context, owner T, change func()) error {
	before := copyOf(owner)
	change()
	if slices.Equal(before.GetFinalizers(), owner.GetFinalizers()) && maps.Equal(before.GetAnnotations(), owner.GetAnnotations()) {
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
	r.scope(owner).Release()
	r.stateScope(owner).Release()
	r.owners.forget(owner)
}

func (r *reconciler[T]) scope(owner T, more ...kube.ScopeOption) *kube.Scope {
	opts := slices.Concat(r.Scope, more, []kube.ScopeOption{kube.WithRecordFinalizer()})
	if owner.GetAnnotations()[AbandonAnnotation] == "true" {
		opts = append(opts, kube.AbandonExternal())
	}
	return r.cluster.ScopeFor(owner, opts...)
}

// needsBackOff is false if every failure is terminal, or has said when to try again.
func needsBackOff(result Result) bool {
	if result.Err == nil || component.IsTerminal(result.Err) {
		return false
	}
	failed := slices.DeleteFunc(slices.Clone(result.Nodes), func(n component.NodeStatus) bool { return n.Err == nil })
	return len(failed) == 0 || slices.ContainsFunc(failed, func(n component.NodeStatus) bool {
		return n.RetryAfter == 0 && !component.IsTerminal(n.Err)
	})
}

func copyOf[T client.Object](obj T) T {
	clone, _ := obj.DeepCopyObject().(T)
	return clone
}
