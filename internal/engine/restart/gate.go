// Package restart knows which writes and deletions replace pods. It has the gate that holds those, and the mutator
// that causes one when a pod's configuration changes.
package restart

import (
	"context"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
)

// ReasonHeld is the reason of a status that waits for a held restart.
const ReasonHeld = "RestartHeld"

// Restart is a write or a deletion that would replace pods. Package kube describes the fields that it exports.
type Restart struct {
	Object            component.Reference
	ID                string
	Healthy, Adopts   bool
	CertificateExpiry time.Time

	// Component is the one that writes. Workload is Object, or the workload that controls it if that is a pod.
	Component string
	Workload  component.Reference
	// Continues says that the restart may be the rest of an earlier one: it only replaces pods that are older than
	// their workload's template.
	Continues bool
	// HasPodSpec is false for a custom resource that does not show whether it has pods.
	HasPodSpec bool
	// Creates says that the workload does not exist, and would replace orphaned pods. Replaces says that the
	// object is deleted, to be created again.
	Creates, Replaces bool
	// From is what the restart starts from.
	From Version

	// heldFields, if set, can stay as they are while the rest of the object is written.
	heldFields []string
	// retryAfter is set if no event says that the restart has become none.
	retryAfter time.Duration
}

// Version tells the states of an object apart, but for its status.
type Version struct {
	// Instance differs for an object that has been created again.
	Instance   string
	Generation int64
}

func versionOf(live *object.Live) Version {
	v := Version{string(live.UID()), live.Unstructured().GetGeneration()}
	if v.Generation == 0 { // A pod has none before Kubernetes 1.33.
		v.Instance += encode(object.MapAt(live.Content(), "spec"))
	}
	return v
}

// Gate is a [gate.Gate] that asks its function about each restart. It also keeps what pods may still need.
type Gate func(context.Context, Restart) error

// Admit implements [gate.Gate]. A plan shows a restart whether or not it would be held.
func (g Gate) Admit(ctx context.Context, w gate.Write) error {
	switch dependency := runstate.PositionOf(ctx).Hold.Dependency; {
	case w.DryRun:
		return nil
	case w.Removal != 0:
		return keepIfNeeded(w)
	case dependency != "" && w.Action == component.Created && isRun(w):
		// The component has been deployed before, but this run is new, and may expect the new pods. The status is not
		// Held, since what depends on the run must wait too.
		return component.Pending(ReasonHeld, "the run waits for the restart of "+dependency)
	}
	r, err := restartOf(ctx, w)
	if err != nil || r == nil {
		return err
	}
	r.Component, r.Adopts = w.Identity.Component, r.Adopts || w.Adopts
	if target := w.Identity.Target.Name; target != "" { // An approval is for one place.
		r.Object.Target, r.Workload.Target, r.ID = target, target, names.Digest(target, r.ID)[:len(r.ID)]
	}
	r.HasPodSpec = w.Live == nil || HasPodSpec(w.Ref.GroupKind(), w.Live.Content())
	r.Healthy = w.Live == nil || health.Check(w.Live.Unstructured()).State == health.Healthy
	if w.Live != nil {
		r.From = versionOf(w.Live)
	}
	err = g(ctx, *r)
	pending, isPending := component.AsPending(err)
	if !isPending {
		return err
	}
	held := &component.PendingError{Observation: pending.Observation}
	held.Held, held.RetryAfter = true, delay.Earlier(held.RetryAfter, r.retryAfter)
	if r.heldFields == nil {
		return held
	}
	return &gate.PartialHoldError{Fields: r.heldFields, Status: held}
}

// isRun holds for a Job, and for a pod that runs to an end, as a chart's hook may.
func isRun(w gate.Write) bool {
	policy := object.MapAt(w.Body, "spec")["restartPolicy"]
	return w.Ref.GroupKind() == object.Job || w.Ref.GroupKind() == object.Pod && (policy == "Never" || policy == "OnFailure")
}

// restartOf returns nil for a write that replaces no running pod.
func restartOf(ctx context.Context, w gate.Write) (*Restart, error) {
	switch {
	case w.Action == component.Created:
		return ofCreation(ctx, w)
	case w.Live == nil || !mayHavePods(w.Ref, w.Live):
		return nil, nil
	case w.Action == component.Configured:
		return ofUpdate(ctx, w)
	case w.Ref.GroupKind() == object.Pod && w.Successor == nil:
		return ofPodDeletion(ctx, w)
	default:
		return ofDeletion(w), nil
	}
}
