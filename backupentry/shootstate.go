package backupentry

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/shootstate"
)

// Restore deploys the entry with the status that the source exported or, failing that, the one that
// gardener.LoadState has found. It first creates the saved objects that this status refers to. Once Restore has
// succeeded, repeating it is a Deploy.
func (e *Extension) Restore(ctx context.Context, state *component.State) error {
	var status *shootstate.EntryStatus
	if _, err := state.Get(shootstate.EntryKey(e.values.Name), &status); err != nil {
		return err
	}
	e.inShootState.Store(status)
	return e.protocol.Restore(ctx, state)
}
