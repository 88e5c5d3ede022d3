// Package shootstate reads what Gardener saves of BackupEntries in a ShootState. Package gardener puts that into a
// migration's state, where package backupentry finds it.
package shootstate

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
)

// EntryStatus is what a provider's controller keeps in the status, and needs back after a migration.
type EntryStatus struct {
	State     *runtime.RawExtension            `json:"state,omitempty"`
	Resources []v1beta1.NamedResourceReference `json:"resources,omitempty"`
	// Objects are what Resources refer to.
	Objects []v1beta1.ResourceData `json:"objects,omitempty"`
}

// EntryKey names the part of a state in which [Import] puts an entry's [EntryStatus].
func EntryKey(entry string) string { return "backupentry/shootstate/" + entry }

// Import adds to state what Gardener has saved of extension BackupEntries. The ShootState may be nil.
func Import(state *component.State, shootState *v1beta1.ShootState) error {
	if shootState == nil {
		return nil
	}
	for _, saved := range shootState.Spec.Extensions {
		if saved.Kind != v1alpha1.BackupEntryResource || saved.Name == nil {
			continue
		}
		status := EntryStatus{State: saved.State, Resources: saved.Resources, Objects: ReferredTo(saved.Resources, shootState.Spec.Resources)}
		if err := state.Set(EntryKey(*saved.Name), status); err != nil {
			return err
		}
	}
	return nil
}

// ReferredTo returns the first of the saved objects for each reference.
func ReferredTo(references []v1beta1.NamedResourceReference, saved []v1beta1.ResourceData) (found []v1beta1.ResourceData) {
	for _, reference := range references {
		matches := func(d v1beta1.ResourceData) bool { return d.CrossVersionObjectReference == reference.ResourceRef }
		if i := slices.IndexFunc(saved, matches); i >= 0 && !slices.ContainsFunc(found, matches) {
			found = append(found, saved[i])
		}
	}
	return found
}
