package restart

import (
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// keepIfNeeded holds the pruning of what pods may need while their restart is held. A pod does not name all of that,
// such as its roles and Services, so the guard for objects in use cannot tell.
func keepIfNeeded(w gate.Write) error {
	if kind := w.Ref.GroupKind(); w.Removal != gate.Stale || kind != object.Service && !object.PrecedesWorkloads(kind) {
		return nil
	}
	return &component.PendingError{Observation: component.Observation{Reason: ReasonHeld, Message: w.Ref.String() + " stays until all nodes are ready", Held: true}}
}
