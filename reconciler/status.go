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

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/errs"
)

// ConditionReady is the type of the condition that the reconciler keeps.
const ConditionReady = "Ready"

// Reasons of the Ready condition. While a step is not done, the reason is that of the first node that holds it up.
const (
	ReasonReady    = "Ready"
	ReasonPaused   = "Paused"
	ReasonMigrated = "Migrated"
	ReasonDeleting = "Deleting"
	// ReasonRestartHeld says that all is done but what would replace pods. See [Restarts].
	ReasonRestartHeld = restart.ReasonHeld
	ReasonObserveOnly = "ObserveOnly"
)

// The server's limit on an event's note. It does for a status too.
const maxMessageBytes = 1024

var validReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]{0,126}[A-Za-z0-9_])?$`)

func (r *reconciler[T]) report(ctx context.Context, owner T, result Result) error {
	before := copyOf(owner)
	if r.Nodes != nil {
		*r.Nodes(owner) = nodeStatuses(result.Nodes)
	}
	r.setCondition(owner, r.readyCondition(owner, result))
	r.dropObservation(owner, before)
	var hookErr error
	if r.UpdateStatus != nil {
		hookErr = errs.Catch(ctx, func() error { return r.UpdateStatus(component.NonBlocking(ctx), owner, result) })
	}
	return cmp.Or(r.patchStatus(ctx, before, owner, result.Err != nil || result.Warning), hookErr)
}

func (r *reconciler[T]) reportPause(ctx context.Context, owner T) error {
	before := copyOf(owner)
	r.setCondition(owner, metav1.Condition{
		Type: r.ConditionType, Status: metav1.ConditionUnknown, ObservedGeneration: owner.GetGeneration(),
		Reason: ReasonPaused, Message: "nothing is repaired, and the rest of this status is stale: remove the annotation " + r.PausedAnnotation + " to go on",
	})
	return r.patchStatus(ctx, before, owner, false)
}

// patchStatus sends only the fields that differ. The lock guards others' conditions, as a list is sent whole.
func (r *reconciler[T]) patchStatus(ctx context.Context, before, owner T, isTrouble bool) error {
	was, is := r.ready(before), r.ready(owner)
	r.owners.count(owner, is.Status)
	if equality.Semantic.DeepEqual(before, owner) {
		return nil
	}
	if err := r.sendStatus(ctx, before, owner); err != nil {
		return err
	}
	r.owners.wrote(owner)
	if is.Reason != was.Reason || isTrouble && strings.HasPrefix(is.Message, hanging) != strings.HasPrefix(was.Message, hanging) {
		severity := corev1.EventTypeNormal
		if isTrouble {
			severity = corev1.EventTypeWarning
		}
		r.event(owner, severity, is.Reason, "", is.Message)
	}
	return nil
}

func (r *reconciler[T]) ready(owner T) metav1.Condition { return r.condition(owner, r.ConditionType) }

func (r *reconciler[T]) condition(owner T, conditionType string) metav1.Condition {
	if r.GetCondition != nil {
		return ptr.Deref(r.GetCondition(owner, conditionType), metav1.Condition{})
	}
	return ptr.Deref(meta.FindStatusCondition(*r.Conditions(owner), conditionType), metav1.Condition{})
}

// dropObservation is for an owner that is no longer only observed by its annotation. Any other such condition is
// that of an observing operator, or the user's own.
func (r *reconciler[T]) dropObservation(owner, before T) {
	switch {
	case r.ready(before).Reason != ReasonObserveOnly:
	case r.Conditions != nil:
		meta.RemoveStatusCondition(r.Conditions(owner), ConditionUpToDate)
	default:
		r.setCondition(owner, metav1.Condition{Type: ConditionUpToDate, Status: metav1.ConditionUnknown, Reason: "NotObserved"})
	}
}

func (r *reconciler[T]) setCondition(owner T, next metav1.Condition) {
	if r.SetCondition == nil {
		meta.SetStatusCondition(r.Conditions(owner), next)
		return
	}
	current := r.condition(owner, next.Type)
	// The user's type may have no generation, and may note the time of each call.
	current.Type, current.ObservedGeneration = next.Type, cmp.Or(current.ObservedGeneration, next.ObservedGeneration)
	if conditions := []metav1.Condition{current}; meta.SetStatusCondition(&conditions, next) {
		r.SetCondition(owner, conditions[0])
	}
}

func (r *reconciler[T]) readyCondition(owner T, result Result) metav1.Condition {
	ready := metav1.Condition{Type: r.ConditionType, Status: metav1.ConditionFalse, ObservedGeneration: owner.GetGeneration()}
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
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, ReasonReady, strings.TrimSuffix("all nodes are ready; "+result.Message, "; ")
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
