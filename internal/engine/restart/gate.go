// Package restart knows which writes replace pods. It has the gate that holds those, and the mutator that causes one
// when a pod's configuration changes.
package restart

import (
	"context"
	"encoding/json"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// ReasonHeld is the reason of a status that waits for a held restart.
const ReasonHeld = "RestartHeld"

// Restart is a write that would replace pods. Package kube describes the fields.
type Restart struct {
	Object            component.Reference
	ID                string
	Healthy, Adopts   bool
	CertificateExpiry time.Time
}

// Gate is a [gate.Gate] that asks its function about each restart. It also keeps what pods may still need.
type Gate func(context.Context, Restart) error

// heldFields are what stays as it is while a rollout is held.
var heldFields = []string{"spec.template", `metadata.annotations["` + stored.ConfigAnnotation + `"]`}

// Admit implements [gate.Gate]. A plan shows a restart whether or not it would be held.
func (g Gate) Admit(ctx context.Context, w gate.Write) error {
	switch {
	case w.DryRun:
		return nil
	case w.Removal != 0:
		return keepIfNeeded(ctx, w)
	case w.Action != component.Configured || !mayHavePods(w.Ref, w.Live):
		return nil
	}
	effect, err := w.Effect(ctx, "spec", "template")
	if err != nil || effect == gate.Unchanged || effect == gate.Changed && !rollsOnTemplateChange(w.Live) {
		return err
	}
	err = g(ctx, describe(w))
	pending, isPending := component.AsPending(err)
	if !isPending {
		return err
	}
	held := &component.PendingError{Observation: pending.Observation}
	if held.Held = true; effect == gate.Replaced {
		return held
	}
	return &gate.PartialHoldError{Fields: heldFields, Status: held}
}

// mayHavePods is false for a workload that is scaled to zero, and for the built-in kinds that are no workloads.
func mayHavePods(ref object.Ref, live *object.Live) bool {
	if !object.MayRollPods(ref.GroupKind()) {
		return false
	}
	running, _ := object.MapAt(live.Content(), "status")["replicas"].(int64)
	return object.MapAt(live.Content(), "spec")["replicas"] != int64(0) || running > 0
}

// rollsOnTemplateChange is false for a workload that leaves it to others to replace its pods.
func rollsOnTemplateChange(live *object.Live) bool {
	return object.MapAt(live.Content(), "spec", "template") != nil && object.MapAt(live.Content(), "spec", "updateStrategy")["type"] != "OnDelete"
}

// describe derives an ID that users store in an approval, and so must never change.
func describe(w gate.Write) Restart {
	r := Restart{Object: w.Ref.Reference(), Adopts: w.Adopts, Healthy: health.Check(w.Live.Unstructured()).State == health.Healthy}
	if w.Injection != nil {
		r.ID, r.CertificateExpiry = names.Digest(w.Ref.String(), w.Injection.Wanted)[:8], w.Injection.CertificateExpiry
		return r
	}
	wanted, _ := json.Marshal(object.MapAt(w.Body, "spec", "template")) // It has been encoded before.
	next, _ := object.MapAt(w.Body, "metadata", "annotations")[stored.ConfigAnnotation].(string)
	r.ID = names.Digest(w.Ref.String(), string(wanted))[:8]
	r.CertificateExpiry = podconfig.Parse(w.Live.Annotation(stored.ConfigAnnotation)).ExpiryOfReplaced(podconfig.Parse(next))
	return r
}
