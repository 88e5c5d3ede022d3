package scope

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// emptyStateID stands in the record for a state that has no id, as it has no content.
const emptyStateID = "empty"

// StatePart is a component's part of a [component.State].
type StatePart struct {
	Notes map[string]string `json:"notes,omitempty"`
	Data  Data              `json:"data,omitempty"`
}

// StateID returns what the record holds for a state.
func StateID(state *component.State) string { return cmp.Or(state.ID(), emptyStateID) }

// Migrate makes the component passive.
func (c *Component) Migrate(ctx context.Context) error { return c.perform(ctx, migrate) }

func migrate(ctx context.Context, a *Attempt) error {
	if err := a.Resume(ctx); err != nil {
		return err
	}
	err := a.Entry().Update(ctx, func(e *record.Entry) { e.Migrated, e.StateID, e.Restored = true, "", false })
	if apiclient.IsNamespaceGone(err) && !errors.Is(err, apiclient.ErrConflict) {
		// Nothing can be deployed where the record cannot be, so this reconcile's memory is enough.
		a.Scope.record.keepInMemory(a.Record)
		return apiclient.ErrConflict
	}
	if hook := a.Component.definition.Migrate; err == nil && hook != nil {
		return hook(ctx, a)
	}
	return err
}

func checkMigrated(ctx context.Context, a *Attempt) error {
	c := a.Component
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	if !e.Migrated && a.HasRecord() {
		return component.Pending("NotMigrated", c.Name()+" has not been migrated")
	}
	if c.definition.Deploy == nil {
		known, _ := c.objects.Load(ctx) // Migrate goes on in spite of bad values.
		err = a.Scope.plugins.Runner.Passive(ctx, a, known)
	}
	if err != nil || c.definition.Migrated == nil {
		return err
	}
	return c.definition.Migrated(ctx, a)
}

// Export adds the component's notes and data to state. It fails unless the component is passive.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	return c.Call().Try(ctx, func(ctx context.Context, a *Attempt) error {
		seen, err := AsObservation(checkMigrated(ctx, a))
		if err != nil {
			return err
		}
		if !seen.Done {
			return fmt.Errorf("the component is not passive yet, so call Migrate and WaitMigrate first: %s", seen)
		}
		e, err := a.Entry().Get(ctx)
		if err != nil {
			return err
		}
		part := StatePart{Notes: e.Notes}
		if c.definition.Export != nil {
			if part.Data, err = c.definition.Export(ctx, a); err != nil || len(part.Data) == 0 {
				return err
			}
		}
		if len(part.Notes) == 0 && len(part.Data) == 0 {
			return nil
		}
		return state.Set(c.Name(), part)
	})
}
