package scope

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// Migrate makes the component passive.
func (c *Component) Migrate(ctx context.Context) error {
	return c.perform(ctx, component.Migrated, migrate)
}

func migrate(ctx context.Context, a *Attempt) error {
	if err := a.Scope.factory.plugins.Targets.Prepare(ctx, a, component.Migrated); err != nil {
		return err
	}
	if err := checkMigrate(ctx, a); err != nil {
		return err
	}
	if err := a.Resume(ctx); err != nil {
		return err
	}
	if err := takeWaiting(ctx, a); err != nil {
		return err
	}
	err := a.Entry().Update(ctx, func(e *record.Entry) { becomePassive(e, a.Component.definition.Restore != nil) })
	if apiclient.IsNamespaceGone(err) && !errors.Is(err, apiclient.ErrConflict) {
		// Nothing can be deployed where the record cannot be, so this reconcile's memory is enough.
		a.Scope.record.keepInMemory(a.Record)
		return apiclient.ErrConflict
	}
	if err == nil {
		err = a.Scope.factory.plugins.Stopper.Stop(ctx, a)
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
	if (!e.Migrated || c.IsLeaving() && !IsHandedOver(ctx, a.Scope, e)) && a.HasRecord() {
		return component.Pending("NotMigrated", c.Name()+" has not been migrated")
	}
	if c.definition.Deploy == nil {
		known, _ := c.objects.Load(ctx) // Migrate goes on in spite of bad values.
		err = a.Scope.factory.plugins.Runner.Passive(ctx, a, known)
	}
	if err == nil {
		err = a.Scope.factory.plugins.Stopper.Stopped(ctx, a)
	}
	if err != nil || c.definition.Migrated == nil {
		return err
	}
	return c.definition.Migrated(ctx, a)
}

// Export adds the component's notes and data to state. It fails unless the component is passive.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	var part StatePart
	err := c.Call().Try(ctx, func(ctx context.Context, a *Attempt) error {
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
		if a.HasRecord() {
			part.Notes = maps.Clone(e.Notes)
			delete(part.Notes, stored.LastBackupNote)
			delete(part.Notes, stored.FillingNote)
		}
		return nil
	})
	if err == nil && c.definition.Export != nil {
		part.Data, err = c.exportData(ctx)
	}
	if err != nil || len(part.Notes) == 0 && len(part.Data) == 0 {
		return err
	}
	return c.Call().Named(state.Set(partName(c, part.Data), part))
}

// partName gives notes without the component's data a part of their own, so that they erase no earlier export of the
// data. They tell the destination that a value is lost, and not yet to be made.
func partName(c *Component, data Data) string {
	if c.definition.Export != nil && len(data) == 0 {
		return PartName(c.scope, c.Name()) + stored.NotesOnlySuffix
	}
	return PartName(c.scope, c.Name())
}
