package reconciler

import (
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

// conflictRetry is the requeue delay after a conflict. The conflicting update normally triggers a
// reconcile, but a predicate may filter that event out.
const conflictRetry = time.Second

// ownerController does the action that is chosen for each owner.
type ownerController[T client.Object] struct {
	*runner[T]
	status reporter[T]
	// shard is empty unless the operator is sharded, and locks is nil unless it also writes.
	shard         string
	locks         *sharding.Locks
	buildFailures buildFailures
	// failed has the keys of the owners whose latest step has returned an error, or a warning with a time to try again.
	failed sync.Map
}

func (c *ownerController[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	owner := owners.Copy(c.For)
	if err := c.owners.Cached.Get(ctx, request.NamespacedName, owner); apierrors.IsNotFound(err) {
		owner.SetNamespace(request.Namespace)
		owner.SetName(request.Name)
		return reconcile.Result{}, c.releaseUncached(ctx, owner)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if c.owners.IsStale(owner) {
		// Acting on an owner older than the controller's own write would repeat that write.
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	}
	if isOld, err := c.owners.PredatesStart(ctx, owner); err != nil {
		return reconcile.Result{}, err
	} else if isOld {
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	}

	var result Result
	err := errs.Catch(ctx, func() (err error) {
		if backlog := c.owners.TakeBacklog(owner); backlog != nil {
			defer resume(c.scope(owner), backlog)()
		}
		result, err = c.serve(ctx, owner)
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
		// The delay after a terminal error is as long as the owner has not been ready, so it doubles each time.
		notReadyFor := time.Since(c.status.ready(owner).LastTransitionTime.Time)
		return result.requeue(ctx, min(max(notReadyFor, firstSlowRetry), maxSlowRetry))
	}
}

// serve returns the errors of its own writes to the owner. Those of the graph are in the result.
func (c *ownerController[T]) serve(ctx context.Context, owner T) (Result, error) {
	if !sharding.Contains(c.shard, owner) {
		return Result{}, c.handOver(ctx, owner)
	}
	view := c.member.View(ctx, owner)
	next, refusal := c.choose(ctx, owner, view)
	observes := view.Role().Observes && (c.ObserveOnly || next != actionPause)
	if next == actionIgnore || observes && (next == actionFinish || next == actionRemoveFinalizer) {
		c.forgetOwner(owner, view)
		return Result{}, c.endTurn(ctx, owner)
	}
	if locked, err := c.locks.Lock(ctx, owner); !locked {
		return retryAfter(sharding.LeaseRefresh), err
	}
	if observes || next == actionPause || next == actionProtect {
		if err := c.endTurnIfHealthy(ctx, owner); err != nil {
			return Result{}, err
		}
	}
	if !observes && next != actionPause && view.Protection() != "" {
		if err := c.noteOrphaning(ctx, owner); err != nil {
			return Result{}, client.IgnoreNotFound(err)
		}
	}
	switch {
	case observes:
		p := planner[T]{c.definition, owner}.plan(ctx, next, refusal)
		result := retryAfter(p.retryAfter)
		result.Err = p.err
		return result, c.status.reportPlan(ctx, owner, view, p)
	case (next == actionPause || next == actionProtect) && view.Yields():
		return Result{}, nil
	case next == actionPause:
		return Result{}, c.status.reportPause(ctx, owner)
	case next == actionProtect:
		return retryAfter(protectionRefresh), client.IgnoreNotFound(c.status.reportProtection(ctx, owner, view.Protection()))
	case view.Protection() != "":
		result, err := c.takeStep(ctx, owner, view, next, refusal)
		result.RetryAfter = delay.Earlier(result.RetryAfter, protectionRefresh)
		return result, client.IgnoreNotFound(err)
	case owner.GetDeletionTimestamp() != nil:
		return c.finalize(ctx, owner, view, next, refusal)
	default:
		return c.advance(ctx, owner, view, next, refusal)
	}
}

// advance is for an owner that is not being deleted.
func (c *ownerController[T]) advance(ctx context.Context, owner T, view *peers.View, next action, refusal error) (Result, error) {
	if err := c.owners.Patch(ctx, owner, func() {
		owner.SetFinalizers(slices.DeleteFunc(owner.GetFinalizers(), func(name string) bool {
			return name != c.Finalizer && slices.Contains(c.LegacyFinalizers, name)
		}))
		controllerutil.AddFinalizer(owner, c.Finalizer)
	}); err != nil {
		return Result{}, err
	}
	if next == actionFinish {
		if err := c.scope(owner).Finish(ctx); err != nil && !component.IsTerminal(err) {
			return Result{}, err
		}
		c.forgetOwner(owner, view)
		return Result{}, c.endTurn(ctx, owner)
	}
	if stale, err := c.isBeingOrphaned(ctx, owner); err != nil || stale {
		return retryAfter(conflictRetry), err
	}
	if err := ensureWitness(ctx, c.scope(owner)); err != nil {
		return Result{}, err
	}

	return c.takeStep(ctx, owner, view, next, refusal)
}

// takeStep is for an owner that has the finalizer, and is either not deleted or protected.
func (c *ownerController[T]) takeStep(ctx context.Context, owner T, view *peers.View, next action, refusal error) (Result, error) {
	if err := c.retry(ctx, owner, view, next); err != nil {
		return Result{}, err
	}
	s := step[T]{c.definition, owner}
	operation, do := Deploy, work(s.deploy)
	switch next {
	case actionMigrate:
		operation, do = Migrate, s.migrate
	case actionRestore:
		operation, do = Restore, s.restore
	case actionHibernate:
		operation, do = Hibernate, s.hibernate
	case actionRefuse:
		do = func(context.Context, *kube.Scope) Result { return unbuilt(refusal) }
	default:
	}
	if (next == actionDeploy || next == actionRestore) && c.Hibernated != nil && !c.isHibernated(owner) {
		do = startingRest(do)
	}
	result, end := c.run(ctx, owner, view, operation, do)
	defer end() // UpdateStatus reads through the scope too.
	return c.conclude(ctx, owner, view, result)
}

// finalize is for an owner that is being deleted.
func (c *ownerController[T]) finalize(ctx context.Context, owner T, view *peers.View, next action, refusal error) (result Result, err error) {
	if next != actionRemoveFinalizer {
		if isStale, err := c.isStaleDeletion(ctx, owner); err != nil || isStale {
			return retryAfter(conflictRetry), err
		}
		if err := c.retry(ctx, owner, view, next); err != nil {
			return Result{}, client.IgnoreNotFound(err)
		}
		var end func()
		start := c.teardownStart(owner)
		result, end = c.run(ctx, owner, view, Destroy, func(ctx context.Context, scope *kube.Scope) Result {
			switch next {
			case actionTearDown:
				return teardown[T]{c.definition, owner, start, &c.buildFailures}.run(ctx, scope)
			case actionOrphan:
				return Result{}.withError(scope.Orphan(ctx))
			default:
				return unbuilt(refusal)
			}
		})
		defer end()
		if !result.Done {
			result, err = c.conclude(ctx, owner, view, warnIfHanging(result, result.Scope.Now().Sub(start)))
			return result, client.IgnoreNotFound(err)
		}
		view.FinishTeardown()
	}
	remaining := view.NeededFinalizers()
	return result, client.IgnoreNotFound(c.owners.Patch(ctx, owner, func() { owner.SetFinalizers(remaining) }))
}

// retry leaves the annotation for later if the action starts no Job.
func (c *ownerController[T]) retry(ctx context.Context, owner T, view *peers.View, next action) error {
	if next == actionRefuse || next == actionOrphan || next == actionHibernate {
		return nil
	}
	removable, err := retryIfAsked(ctx, owner, view, func() []*kube.Scope { return c.scopesOf(ctx, owner, next) })
	if err != nil {
		return err
	}
	return c.removeRequests(ctx, owner, view, removable)
}

// conclude reports a step, and then removes the annotations that are done.
func (c *ownerController[T]) conclude(ctx context.Context, owner T, view *peers.View, result Result) (Result, error) {
	if key := client.ObjectKeyFromObject(owner); result.Err != nil || result.Warning && result.RetryAfter > 0 {
		c.failed.Store(key, nil)
	} else {
		c.failed.Delete(key)
	}
	if view.Yields() {
		result.RetryAfter = delay.Earlier(result.RetryAfter, conflictRetry) // No event says that the other teardown has ended.
	} else if err := c.status.reportStep(ctx, owner, view, result); err != nil {
		return result, err
	}
	err := c.removeRequests(ctx, owner, view, noteRequests(owner, view, &result))
	return result, err
}

// handOver lets go of an owner that has left this shard. All that the owner has deployed stays, and so does its turn.
func (c *ownerController[T]) handOver(ctx context.Context, owner T) error {
	defer c.forgetOwner(owner, nil)
	c.turns.StopWaiting(client.ObjectKeyFromObject(owner))
	return c.locks.Unlock(ctx, owner)
}

// forgetOwner frees what is held for an owner, except the watches that another controller needs. The view is nil if
// no controller in this process serves the owner any more.
func (c *ownerController[T]) forgetOwner(owner T, view *peers.View) {
	var keepsScope, keepsState bool
	if view != nil {
		keepsScope, keepsState = view.OthersWatch()
	}
	if !keepsScope {
		engineOf(c.scope(owner)).Release()
	}
	if !keepsState {
		engineOf(c.state(owner).scope).Release()
	}
	c.forget(client.ObjectKeyFromObject(owner))
	c.failed.Delete(client.ObjectKeyFromObject(owner))
	c.buildFailures.forget(client.ObjectKeyFromObject(owner))
}
