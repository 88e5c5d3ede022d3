package reconciler

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

// This file is about owners that go without their teardown.

// releaseUncached is for an owner that the manager's cache lacks. If the owner is gone, it lets go of the record,
// which would keep the namespace from going too.
func (c *ownerController[T]) releaseUncached(ctx context.Context, owner T) error {
	defer c.forgetOwner(owner, nil)
	if c.ObserveOnly {
		return nil
	}
	c.locks.Forget(client.ObjectKeyFromObject(owner))
	// The manager's cache also lacks an owner that its selector leaves out.
	current := owners.Copy(c.For)
	err := c.owners.Server.Get(ctx, client.ObjectKeyFromObject(owner), current)
	switch {
	case err == nil && !sharding.Contains(c.shard, current):
		return c.handOver(ctx, current)
	case err == nil:
		// The owner may leave the shard before the cache shows it, and no event would then have the lock removed.
		err = c.locks.Unlock(ctx, current)
	case apierrors.IsNotFound(err):
		err = c.scope(owner).Orphan(ctx)
	}
	if apierrors.IsForbidden(err) {
		err = nil // The operator's Role has gone with the namespace.
	}
	return cmp.Or(err, c.endTurn(ctx, owner))
}

// findVanished enqueues the owners that have gone while the operator was not running.
func (c *ownerController[T]) findVanished(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	find := func(ctx context.Context) (done bool, _ error) {
		keys, err := recordops.OwnersWithRecordFinalizer(ctx, connectionOf(c.cluster), c.For)
		if err != nil {
			log.FromContext(ctx).V(1).Info("Cannot look for the records of owners that are gone", "cause", err.Error())
			return apierrors.IsForbidden(err), nil
		}
		for _, key := range keys {
			if apierrors.IsNotFound(c.owners.Cached.Get(ctx, key, owners.Copy(c.For))) {
				queue.Add(reconcile.Request{NamespacedName: key})
			}
		}
		return true, nil
	}
	go func() { _ = wait.PollUntilContextCancel(ctx, firstSlowRetry, true, find) }() // It fails only when the manager stops.
	return nil
}

// isBeingOrphaned reports whether the owner is being deleted with --cascade=orphan, although the manager's
// cache does not show that yet. A step would put back the owner references that the garbage collector removes.
func (c *ownerController[T]) isBeingOrphaned(ctx context.Context, owner T) (bool, error) {
	if orphaned, _ := recordops.IsOrphaned(ctx, engineOf(c.scope(owner))); !orphaned { // The step reports a record that cannot be read.
		return false, nil
	}
	state, err := c.askAbout(ctx, owner)
	if err != nil || state != ownership.OwnerLives {
		return true, err
	}
	_ = recordops.Reclaim(ctx, engineOf(c.scope(owner))) // The step reports a record that cannot be written.
	return false, nil
}

// isStaleDeletion reports whether the server has more to say about a deletion than the manager's cache. An owner that
// has been created again has the same objects, and a second deletion can ask to orphan them.
func (c *ownerController[T]) isStaleDeletion(ctx context.Context, owner T) (bool, error) {
	state, err := c.askAbout(ctx, owner)
	if state == ownership.OwnerOrphans {
		return !controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents), err
	}
	return state == ownership.OwnerGone || state == ownership.OwnerReplaced, err
}

// askAbout asks the manager's server, since the scope's may be another.
func (c *ownerController[T]) askAbout(ctx context.Context, owner T) (ownership.OwnerState, error) {
	id := *engineOf(c.scope(owner)).ID()
	kind, err := c.owners.Cached.GroupVersionKindFor(owner)
	if err != nil {
		return "", err
	}
	id.Owner = metav1.NewControllerRef(owner, kind)
	return apiclient.AskAboutOwner(ctx, apiclient.Uncached{Reader: c.owners.Server}, &id)
}
