package reconciler

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
)

// ConditionReady is the type of the condition that the reconciler keeps.
const ConditionReady = "Ready"

// Reasons of the Ready condition. While a step is not done, the reason is that of the first node that holds it up.
const (
	ReasonReady    = "Ready"
	ReasonPaused   = "Paused"
	ReasonMigrated = "Migrated"
	ReasonDeleting = "Deleting"
)

// The server's limit on an event's note. It does for a status too.
const maxMessageBytes = 1024

var validReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]{0,126}[A-Za-z0-9_])?$`)

func (r *reconciler[T]) report(ctx context.Context, owner T, result Result) error {
	before := copyOf(owner)
	if r.Nodes != nil {
		*r.Nodes(owner) = nodeStatuses(result.Nodes)
	}
	meta.SetStatusCondition(r.Conditions(owner), r.readyCondition(owner, result))
	var hookErr error
	if r.UpdateStatus != nil {
		hookErr = r.UpdateStatus(component.NonBlocking(ctx), owner, result)
	}
	return cmp.Or(r.patchStatus(ctx, before, owner, result.Err != nil), hookErr)
}

func (r *reconciler[T]) reportPause(ctx context.Context, owner T) error {
	before := copyOf(owner)
	meta.SetStatusCondition(r.Conditions(owner), metav1.Condition{
		Type: ConditionReady, Status: metav1.ConditionUnknown, ObservedGeneration: owner.GetGeneration(),
		Reason: ReasonPaused, Message: "remove the annotation " + PausedAnnotation + " to go on",
	})
	return r.patchStatus(ctx, before, owner, false)
}

// patchStatus sends only the fields that differ. The lock guards others' conditions, as a list is sent whole.
func (r *reconciler[T]) patchStatus(ctx context.Context, before, owner T, failed bool) error {
	was, is := r.ready(before), r.ready(owner)
	r.owners.count(owner, is.Status)
	if equality.Semantic.DeepEqual(before, owner) {
		return nil
	}
	if err := r.client.Status().Patch(ctx, owner, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	r.owners.wrote(owner)
	if is.Reason != was.Reason {
		severity := corev1.EventTypeNormal
		if failed {
			severity = corev1.EventTypeWarning
		}
		r.events.Eventf(owner, nil, severity, is.Reason, "Reconcile", "%s", is.Message)
	}
	return nil
}

func (r *reconciler[T]) ready(owner T) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(*r.Conditions(owner), ConditionReady), metav1.Condition{})
}

func (r *reconciler[T]) readyCondition(owner T, result Result) metav1.Condition {
	ready := metav1.Condition{Type: ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: owner.GetGeneration()}
	ready.Reason, ready.Message = result.Reason, result.Message
	if result.Err != nil && ready.Message == "" {
		failure := component.StatusOf(result.Err)
		ready.Reason, ready.Message = failure.Reason, failure.Message
	}
	switch {
	case result.Operation == Destroy:
		ready.Reason = ReasonDeleting
	case result.Done && result.Operation == Migrate:
		ready.Reason, ready.Message = ReasonMigrated, "the state is in Secret "+r.stateSecret(owner).Name
	case result.Done:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, ReasonReady, "all nodes are ready"
	case !validReason.MatchString(ready.Reason), ready.Reason == ReasonMigrated, ready.Reason == ReasonReady:
		ready.Reason = "Progressing"
	}
	ready.Message = shorten(ready.Message)
	return ready
}

func nodeStatuses(nodes []component.NodeStatus) []NodeStatus {
	var statuses []NodeStatus
	for _, n := range nodes {
		statuses = append(statuses, NodeStatus{Name: n.Name, Phase: string(n.Phase), Reason: n.Reason, Message: shorten(n.Message)})
	}
	return statuses
}

func shorten(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
}
