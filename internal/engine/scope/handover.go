package scope

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// IsHandedOver reports whether the entry's component may be running at the destination of a migration, so that what it
// has outside Kubernetes is no longer this scope's to remove. To be passive is not enough, if no state has been saved.
func IsHandedOver(ctx context.Context, s *Scope, e *record.Entry) bool {
	if !e.Migrated {
		return false
	}
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found {
		s = step.lead
	}
	r, err := s.Root().record.Get(ctx)
	if err != nil {
		return true // The caller's next read fails too.
	}
	notes := r.Entry(stored.ScopeNotesEntry)
	return notes == nil || !stored.SavesNoState(notes.Notes[stored.MigrationNote])
}
