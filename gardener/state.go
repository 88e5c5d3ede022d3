package gardener

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/shootstate"
)

const (
	dataType = "deploykit-state"
	// namePrefix keeps deploykit's items apart from Gardener's, which it looks up by name alone.
	namePrefix = "deploykit-"
)

// SaveState merges state into the item of shootState's spec.gardener that belongs to name, which is usually
// the operator's. Parts that state lacks stay as they were saved. Writing the ShootState is up to the caller.
func SaveState(shootState *v1beta1.ShootState, name string, state *component.State) error {
	if err := check.Required("name", name); err != nil || len(state.Names()) == 0 {
		return err
	}
	if shootState == nil {
		return component.Invalid("shootState", "must not be nil when there is state to save")
	}
	saved, i, err := find(shootState, name)
	if err != nil {
		return err
	}
	if err := saved.Merge(state); err != nil {
		return err
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	if i < 0 {
		i = len(shootState.Spec.Gardener)
		shootState.Spec.Gardener = append(shootState.Spec.Gardener, v1beta1.GardenerResourceData{Name: namePrefix + name, Type: dataType})
	}
	shootState.Spec.Gardener[i].Data = runtime.RawExtension{Raw: data}
	return nil
}

// LoadState returns what [SaveState] has stored under name, and what Gardener itself has saved of
// BackupEntries. A nil or empty ShootState gives an empty state.
func LoadState(shootState *v1beta1.ShootState, name string) (*component.State, error) {
	state, _, err := find(shootState, name)
	if err != nil {
		return nil, err
	}
	savedID := state.ID()
	if err := shootstate.Import(state, shootState); err != nil {
		return nil, err
	}
	if state.ID() == savedID {
		return state, nil
	}
	return withStableID(state, savedID)
}

// find returns the saved state and its index, or an empty one and -1.
func find(shootState *v1beta1.ShootState, name string) (*component.State, int, error) {
	state := new(component.State)
	if shootState == nil {
		return state, -1, nil
	}
	i := slices.IndexFunc(shootState.Spec.Gardener, func(item v1beta1.GardenerResourceData) bool {
		return item.Type == dataType && item.Name == namePrefix+name
	})
	if i >= 0 {
		if err := state.UnmarshalJSON(shootState.Spec.Gardener[i].Data.Raw); err != nil {
			return nil, i, fmt.Errorf("ShootState item %s: %w", namePrefix+name, err)
		}
	}
	return state, i, nil
}

// withStableID replaces the random id that adding to a state has drawn. With a new id on every load, a
// repeated Restore would start over.
func withStableID(state *component.State, savedID string) (*component.State, error) {
	var stored map[string]json.RawMessage
	data, err := json.Marshal(state)
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		return nil, err
	}
	stored["id"] = fmt.Appendf(nil, "%q", names.Digest(savedID, string(stored["components"])))
	if data, err = json.Marshal(stored); err != nil {
		return nil, err
	}
	return state, state.UnmarshalJSON(data)
}
