package backupentry

import (
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"

	"github.com/deploykit/deploykit/component"
)

const shootStatePrefix = "backupentry/shootstate/"

// ImportShootState adds to state what Gardener has saved of extension BackupEntries, for [Extension.Restore]
// to find. The ShootState may be nil. Package gardener calls this by itself.
func ImportShootState(state *component.State, shootState *v1beta1.ShootState) error {
	if shootState == nil {
		return nil
	}
	for _, saved := range shootState.Spec.Extensions {
		if saved.Kind != v1alpha1.BackupEntryResource || saved.Name == nil {
			continue
		}
		status := savedStatus{State: saved.State, Resources: saved.Resources, Objects: referredTo(saved.Resources, shootState.Spec.Resources)}
		if err := state.Set(shootStatePrefix+*saved.Name, status); err != nil {
			return err
		}
	}
	return nil
}

// Restore deploys the entry with the status that the source exported or, failing that, the one from
// [ImportShootState]. It first creates the saved objects that this status refers to. Once Restore has
// succeeded, repeating it is a Deploy.
func (e *Extension) Restore(ctx context.Context, state *component.State) error {
	var status *savedStatus
	if _, err := state.Get(shootStatePrefix+e.values.Name, &status); err != nil {
		return err
	}
	e.inShootState.Store(status)
	return e.protocol.Restore(ctx, state)
}
