package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/deploykit/deploykit/component"
)

// emptyStateID stands in the record for a state that has no id, as it has no content.
const emptyStateID = "empty"

// statePart is a component's part of a [component.State].
type statePart struct {
	Notes map[string]string `json:"notes,omitempty"`
	Data  Data              `json:"data,omitempty"`
}

// Migrate makes the component passive, and has the record refuse Deploy until a Restore.
func (c *Component) Migrate(ctx context.Context) error {
	return c.perform(ctx, func(ctx context.Context, h *Handle) error {
		mark := func(e *entry) { e.Migrated, e.StateID, e.Restored = true, "", false }
		err := h.updateEntry(ctx, mark)
		if namespaceIsGone(err) && !errors.Is(err, errOutdated) {
			// Nothing can be deployed where the record cannot be, so this pass's memory is enough.
			c.scope.volatile.CompareAndSwap(nil, emptyRecord)
			err = h.updateEntry(ctx, mark)
		}
		if err != nil || c.definition.Migrate == nil {
			return err
		}
		return c.definition.Migrate(ctx, h)
	})
}

func observeMigrated(ctx context.Context, h *Handle) error {
	e, err := h.entry(ctx)
	switch hook := h.component.definition.Migrated; {
	case err != nil:
		return err
	case !e.Migrated && h.Recording():
		return component.Pending("NotMigrated", h.component.Name()+" has not been migrated")
	case hook != nil:
		return hook(ctx, h)
	default:
		return nil
	}
}

// Export adds the component's notes and data to state. It fails unless the component is passive.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	return c.Do(ctx, func(ctx context.Context, h *Handle) error {
		seen, err := asObservation(observeMigrated(ctx, h))
		if err != nil {
			return err
		}
		if !seen.Done {
			return fmt.Errorf("not passive yet, so call Migrate and WaitMigrate first: %s", seen)
		}
		e, err := h.entry(ctx)
		if err != nil {
			return err
		}
		part := statePart{Notes: e.Notes}
		if c.definition.Export != nil {
			if part.Data, err = c.definition.Export(ctx, h); err != nil || len(part.Data) == 0 {
				return err
			}
		}
		if len(part.Notes) == 0 && len(part.Data) == 0 {
			return nil
		}
		return state.Set(c.Name(), part)
	})
}

// CheckRestore returns the error for which Restore would refuse state. It writes nothing.
func (c *Component) CheckRestore(ctx context.Context, state *component.State) error {
	if c.load(); c.definition.Err != nil {
		return nil // Bad values stop only this component, not the whole graph.
	}
	return c.Do(ctx, func(ctx context.Context, h *Handle) error {
		_, _, err := h.admitState(ctx, state)
		return err
	})
}

// Restore deploys with the notes and data in state. Once that has succeeded, repeating it is a Deploy.
func (c *Component) Restore(ctx context.Context, state *component.State) error {
	return c.perform(ctx, func(ctx context.Context, h *Handle) error {
		if c.definition.Err != nil {
			return c.definition.Err
		}
		part, e, err := h.admitState(ctx, state)
		if err != nil {
			return err
		}
		// Notes are taken in once: after that, they may have moved on here.
		if e.StateID != h.stateID && (e.Migrated || len(part.Notes) > 0) {
			err := h.updateEntry(ctx, func(e *entry) {
				e.Migrated, e.StateID, e.Restored = false, h.stateID, false
				for key, value := range part.Notes {
					e.setNote(key, value)
				}
			})
			if err != nil {
				return err
			}
		}
		if c.definition.Restore == nil || e.restored(h.stateID) {
			h.stateID = ""
			return h.deploy(ctx, c.definition.Deploy)
		}
		restore := func(ctx context.Context, h *Handle) error { return c.definition.Restore(ctx, h, part.Data) }
		if err := h.deploy(ctx, restore); err != nil {
			return err
		}
		return h.updateEntry(ctx, func(e *entry) { e.StateID, e.Restored = h.stateID, true })
	})
}

func (e *entry) restored(stateID string) bool { return e.Restored && e.StateID == stateID }

func (h *Handle) admitState(ctx context.Context, state *component.State) (statePart, *entry, error) {
	h.stateID = cmp.Or(state.ID(), emptyStateID)
	var part statePart
	if _, err := state.Get(h.component.Name(), &part); err != nil {
		return part, nil, err
	}
	e, err := h.entry(ctx)
	if check := h.component.definition.CheckRestore; err == nil && check != nil && !e.restored(h.stateID) {
		err = check(ctx, h, part.Data)
	}
	return part, e, err
}
