package reconciler

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
	"github.com/deploykit/deploykit/reconciler/internal/restarts"
	"github.com/deploykit/deploykit/reconciler/internal/status"
)

const (
	// ConditionReady is the type of the condition that the reconciler keeps.
	ConditionReady = "Ready"
	// ConditionUpToDate is the condition of an owner that is only observed. It is True if a step would change nothing.
	ConditionUpToDate = "UpToDate"
)

// Reasons of the Ready condition. While a step is not done, the reason is that of the first node that holds it up.
// An owner that is ready in spite of a warning, such as a CronJob's failed run, has that warning's reason.
const (
	ReasonReady    = "Ready"
	ReasonPaused   = "Paused"
	ReasonMigrated = "Migrated"
	ReasonDeleting = "Deleting"
	// ReasonHibernating and ReasonHibernated go with the status False. See [Options.Hibernated].
	ReasonHibernating = "Hibernating"
	ReasonHibernated  = "Hibernated"
	// ReasonDeletionProtected says that the teardown is put off. See [Options.DeletionProtection].
	ReasonDeletionProtected = "DeletionProtected"
	// ReasonRestartHeld says that all is done but what would replace pods. See [Restarts].
	ReasonRestartHeld = restarts.ReasonHeld
	ReasonObserveOnly = "ObserveOnly"
	// ReasonStepTimeout says that the last step was cut off. See [Options.StepTimeout].
	ReasonStepTimeout = "StepTimeout"
)

var validReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]{0,126}[A-Za-z0-9_])?$`)

// reporter writes the status of owners.
type reporter[T client.Object] struct {
	runner     *runner[T]
	conditions status.Conditions[T]
}

func (r reporter[T]) ready(owner T) metav1.Condition {
	return r.conditions.Get(owner, r.runner.ConditionType)
}

func (r reporter[T]) reportStep(ctx context.Context, owner T, view *peers.View, result Result) error {
	opts, before := &r.runner.Options, owners.Copy(owner)
	if opts.Nodes != nil {
		*opts.Nodes(owner) = nodeStatuses(result.Nodes)
	}
	ready := readyCondition(opts.ConditionType, result, view.Role().StateSecret.Name)
	if reason := view.Protection(); reason != "" {
		ready = withProtection(ready, owner, engineOf(result.Scope).Redact(reason))
	}
	r.conditions.Set(owner, ready)
	// Unless the owner was observed by its annotation, UpToDate is that of an observing operator, or the user's own.
	if r.ready(before).Reason == ReasonObserveOnly {
		r.conditions.Remove(owner, ConditionUpToDate, "NotObserved")
	}
	var hookErr error
	if opts.UpdateStatus != nil {
		hookErr = r.updateStatus(ctx, before, owner, result)
	}
	err := r.send(ctx, before, owner, result.Err != nil || result.Warning || view.Protection() != "")
	if err == nil {
		r.recordWarnings(owner, r.ready(before), result.Nodes)
	}
	// The server's refusal can quote what the hook has put into the status.
	return engineOf(result.Scope).CleanError(ctx, cmp.Or(err, hookErr))
}

// recordWarnings tells of the nodes that are done in spite of a warning, unless the event for a new reason has done so.
func (r reporter[T]) recordWarnings(owner T, was metav1.Condition, nodes []component.NodeStatus) {
	is := r.ready(owner)
	for _, n := range nodes {
		isNew := n.Phase == component.Done && n.Warning && strings.Contains(is.Message, n.Message) && !strings.Contains(was.Message, n.Message)
		if isNew && (is.Status != metav1.ConditionTrue || is.Reason == was.Reason) {
			r.runner.events(owner).Record(corev1.EventTypeWarning, n.Reason, n.Name+": "+n.Message)
		}
	}
}

// updateStatus calls the user's hook, and hides the values of Secrets in its log and its conditions.
func (r reporter[T]) updateStatus(ctx context.Context, before, owner T, result Result) error {
	scope := engineOf(result.Scope)
	ctx = scope.WithRedactedLog(ctx)
	err := errs.Catch(ctx, func() error { return r.runner.UpdateStatus(component.NonBlocking(ctx), owner, result) })
	if r.conditions.List != nil {
		conditions := *r.conditions.List(owner)
		for i := range conditions {
			if c := &conditions[i]; c.Message != r.conditions.Get(before, c.Type).Message {
				c.Message = scope.Redact(c.Message)
			}
		}
	}
	return err
}

func (r reporter[T]) reportPause(ctx context.Context, owner T) error {
	before := owners.Copy(owner)
	r.setStale(owner, ReasonPaused, r.runner.PausedAnnotation)
	return r.send(ctx, before, owner, false)
}

func (r reporter[T]) setStale(owner T, reason, annotation string) {
	r.conditions.Set(owner, metav1.Condition{
		Type: r.runner.ConditionType, Status: metav1.ConditionUnknown, Reason: reason,
		Message: "nothing is repaired, and the rest of this status is stale: remove the annotation " + annotation + " to go on",
	})
}

// reportPlan keeps one UpToDate condition for all controllers that observe the owner.
func (r reporter[T]) reportPlan(ctx context.Context, owner T, view *peers.View, p planned) error {
	before := owners.Copy(owner)
	if outcomes := view.SharePlan(p.upToDate()); outcomes != nil {
		r.conditions.Set(owner, mergeUpToDate(outcomes))
	}
	// An operator that only observes may run beside the one that keeps the other condition.
	if !r.runner.ObserveOnly && !view.Yields() {
		r.setStale(owner, ReasonObserveOnly, ObserveOnlyAnnotation)
	}
	if is := r.conditions.Get(owner, ConditionUpToDate); is.Message != r.conditions.Get(before, ConditionUpToDate).Message {
		log.FromContext(ctx).Info("Observed an owner", "plan", p.changes.String())
		r.runner.events(owner).Record(corev1.EventTypeNormal, is.Reason, is.Message)
	}
	return client.IgnoreNotFound(r.send(ctx, before, owner, false))
}

// send patches the status if it has changed, and records an event for a new reason.
func (r reporter[T]) send(ctx context.Context, before, owner T, isWarning bool) error {
	was, is := r.ready(before), r.ready(owner)
	r.runner.metrics.Count(client.ObjectKeyFromObject(owner), is.Status)
	if equality.Semantic.DeepEqual(before, owner) {
		return nil
	}
	if err := status.Patch(ctx, r.runner.owners, before, owner); err != nil {
		return err
	}
	if is.Reason != was.Reason || isWarning && strings.HasPrefix(is.Message, hanging) != strings.HasPrefix(was.Message, hanging) {
		eventType := corev1.EventTypeNormal
		if isWarning {
			eventType = corev1.EventTypeWarning
		}
		r.runner.events(owner).Record(eventType, is.Reason, is.Message)
	}
	return nil
}

func readyCondition(conditionType string, result Result, stateSecret string) metav1.Condition {
	ready := metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: result.Reason, Message: result.Message}
	if result.Err != nil && ready.Message == "" {
		failure := component.StatusOf(result.Err)
		ready.Reason, ready.Message = failure.Reason, failure.Message
	}
	switch {
	case result.Operation == Destroy:
		ready.Reason = ReasonDeleting
	case result.Operation == Hibernate:
		return hibernationCondition(ready, result)
	case result.Done && result.Operation == Migrate:
		ready.Reason, ready.Message = ReasonMigrated, "the state is in Secret "+stateSecret
	case result.Done:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, ReasonReady, strings.TrimSuffix("all nodes are ready; "+result.Message, "; ")
		if result.Warning && validReason.MatchString(result.Reason) && reservedReasons[result.Reason] == "" {
			ready.Reason = result.Reason
		}
	case !validReason.MatchString(ready.Reason), ready.Reason == ReasonMigrated, ready.Reason == ReasonHibernated, ready.Reason == ReasonReady:
		ready.Reason = "Progressing"
	}
	return ready
}

// mergeUpToDate is False if any outcome is, and True only if all are.
func mergeUpToDate(outcomes []metav1.Condition) metav1.Condition {
	rank := map[metav1.ConditionStatus]int{metav1.ConditionUnknown: 1, metav1.ConditionFalse: 2}
	merged := slices.MaxFunc(outcomes, func(a, b metav1.Condition) int { return rank[a.Status] - rank[b.Status] })
	var messages []string
	for _, outcome := range outcomes {
		if outcome.Status != metav1.ConditionTrue && !slices.Contains(messages, outcome.Message) {
			messages = append(messages, outcome.Message)
		}
	}
	merged.Message = cmp.Or(strings.Join(messages, "; "), merged.Message)
	return merged
}

func nodeStatuses(nodes []component.NodeStatus) []NodeStatus {
	var statuses []NodeStatus
	for _, n := range nodes {
		statuses = append(statuses, NodeStatus{Name: n.Name, Phase: string(n.Phase), Reason: n.Reason, Message: status.Shorten(n.Message)})
	}
	return statuses
}
