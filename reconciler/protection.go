package reconciler

import (
	"context"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
)

// This file is about an owner that has been deleted, and whose teardown [Options.DeletionProtection] puts off.

// protectionRefresh is how soon the function is asked again, since a reason may end with no change of the owner.
const protectionRefresh = time.Minute

// protection returns the author's reason, or "" for an owner that has not been deleted.
func (d *definition[T]) protection(ctx context.Context, owner T) (reason string) {
	if d.DeletionProtection == nil || owner.GetDeletionTimestamp() == nil {
		return ""
	}
	if err := errs.Catch(ctx, func() error { reason = d.DeletionProtection(owner); return nil }); err != nil {
		return "DeletionProtection has failed, and so nothing is deleted: " + err.Error()
	}
	return reason
}

// noteOrphaning keeps on the owner what only the record shows, which may be lost while the protection lasts.
func (c *ownerController[T]) noteOrphaning(ctx context.Context, owner T) error {
	if isNotedAsOrphaning(owner) {
		return nil
	}
	isOrphaned, _ := recordops.IsOrphaned(ctx, engineOf(c.scope(owner))) // The step reports a record that cannot be read.
	if !isOrphaned && !controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents) {
		return nil
	}
	return c.owners.Patch(ctx, owner, func() {
		owner.SetAnnotations(labels.Merge(owner.GetAnnotations(), labels.Set{stored.OrphaningAnnotation: string(owner.GetUID())}))
	})
}

// isNotedAsOrphaning is false for an owner that has been created from a copy of such a one.
func isNotedAsOrphaning(owner client.Object) bool {
	uid, isNoted := owner.GetAnnotations()[stored.OrphaningAnnotation]
	return isNoted && uid == string(owner.GetUID())
}

// withProtection puts the reason for the protection first. The status still says whether the owner is ready.
func withProtection(ready metav1.Condition, owner client.Object, reason string) metav1.Condition {
	rest := ready.Message
	if ready.Reason != ReasonReady && ready.Reason != "" {
		rest = ready.Reason + ": " + rest
	}
	ready.Reason, ready.Message = ReasonDeletionProtected, strings.TrimSuffix("the deletion waits: "+reason+"; "+rest, "; ")
	if isNotedAsOrphaning(owner) {
		ready.Message += "; the objects will stay, as --cascade=orphan has asked"
	}
	return ready
}

// reportProtection is for an owner that gets no steps, and so keeps the status of its last one.
func (r reporter[T]) reportProtection(ctx context.Context, owner T, reason string) error {
	before, ready := owners.Copy(owner), metav1.Condition{Type: r.runner.ConditionType, Status: r.ready(owner).Status}
	if ready.Status == "" {
		ready.Status = metav1.ConditionUnknown
	}
	r.conditions.Set(owner, withProtection(ready, owner, reason))
	return r.send(ctx, before, owner, true)
}

// teardownStart returns when the teardown of an owner has begun. The time under protection does not count, as far as
// the condition tells.
func (c *ownerController[T]) teardownStart(owner T) time.Time {
	switch deleted, ready := owner.GetDeletionTimestamp().Time, c.status.ready(owner); {
	case ready.Reason == ReasonDeletionProtected:
		return c.scope(owner).Now()
	case c.isProtectable() && ready.LastTransitionTime.After(deleted):
		return ready.LastTransitionTime.Time
	default:
		return deleted
	}
}
