package restarts

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

// This file ends the turns of owners that get no step in which they could become ready.

// UseLocks lets the turns see whether another shard serves an owner. Call it before the first step.
func (t *Turns) UseLocks(locks *sharding.Locks) {
	if t != nil {
		t.locks = locks
	}
}

// EndIfHealthy is for an owner that gets no steps for now, as when it is paused. A broken one goes on halting the rollout.
func (t *Turns) EndIfHealthy(ctx context.Context, owner client.ObjectKey, scope *kube.Scope) error {
	return t.afterStep(ctx, owner, t.has(ctx, owner) && areHealthy(ctx, scope, restart.MayRunPods), false, scope.Now())
}

// isOver reports whether the owner behind a stored turn can no longer become ready. Namespace is that of any
// owner, and shows whether the kind has one.
func (t *Turns) isOver(ctx context.Context, name string, taken turn, namespace string, now time.Time) bool {
	parsed, err := cache.ParseObjectName(name)
	if err != nil || parsed.Name == "" || len(content.IsPathSegmentName(parsed.Namespace))+len(content.IsPathSegmentName(parsed.Name)) > 0 ||
		(parsed.Namespace == "") != (namespace == "") {
		return true
	}
	key, owner := parsed.AsNamespacedName(), owners.Copy(t.Owners.Empty)
	if err = t.Owners.Cached.Get(ctx, key, owner); err != nil { // The manager's cache may hold only some of the owners.
		err = t.Owners.Server.Get(ctx, key, owner)
	} else if owner.GetUID() == taken.UID {
		t.enqueueOnce(key, taken)
	}
	switch {
	case apierrors.IsNotFound(err):
		return true
	case apierrors.IsForbidden(err): // It may be an owner of another operator process, which would have ended the turn by now.
		return now.Sub(taken.Since.Time).Abs() > t.Timeout
	case err != nil:
		return false
	}
	return owner.GetUID() != taken.UID || owner.GetDeletionTimestamp() != nil && !t.IsProtectable() ||
		owner.GetAnnotations()[stored.OperationAnnotation] == "migrate" || !t.locks.IsServed(ctx, owner)
}

// enqueueOnce gives an owner a step in which to end a turn that it has not taken in this process.
func (t *Turns) enqueueOnce(owner client.ObjectKey, taken turn) {
	if known := t.known[nameOf(owner)]; t.queue != nil && (known.UID != taken.UID || known.Since.Unix() != taken.Since.Unix()) {
		t.queue.Add(reconcile.Request{NamespacedName: owner})
	}
}
