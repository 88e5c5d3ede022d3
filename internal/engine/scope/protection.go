package scope

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file keeps the objects of an owner whose deletion is put off from the garbage collector.

// isProtectable goes by the leading scope of the step, so that it also holds for a further scope that Build makes.
func isProtectable(ctx context.Context, s *Scope) bool {
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found {
		s = step.lead
	}
	return s.settings.Protectable
}

// isProtected reports whether the scope deploys for an owner that is known to be deleted.
func isProtected(ctx context.Context, s *Scope) bool {
	return s.Root().ownerIsDeleted && isProtectable(ctx, s)
}

// protectReferences comes after the anchor has been looked for. Without an anchor, a deletion in the foreground spares
// only an object that has no owner reference.
func protectReferences(ctx context.Context, s *Scope, objects []apply.Object) {
	var references ownership.References
	switch {
	case !isProtectable(ctx, s):
		return
	case !mayHaveCompanions(s) || anchorOf(s).isRefused():
		references = ownership.Never
	case isProtected(ctx, s):
		references = ownership.OnlyIfPresent
	default:
		return
	}
	for i := range objects {
		objects[i].Policy.References = references
	}
}
