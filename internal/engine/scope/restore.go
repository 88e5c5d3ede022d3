package scope

import (
	"context"
	"errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// CheckRestore returns the error for which Restore would refuse state.
func (c *Component) CheckRestore(ctx context.Context, state *component.State) error {
	if c.definition.Err != nil {
		return nil // Bad values stop only this component, not the whole graph.
	}
	return c.Call().Try(runstate.WithDryRun(ctx), func(ctx context.Context, a *Attempt) error {
		_, _, err := admitState(ctx, a, state)
		return err
	})
}

// Restore deploys with the notes and data in state. Once that has succeeded, repeating it is a Deploy.
func (c *Component) Restore(ctx context.Context, state *component.State) error {
	return performDeploy(ctx, c, func(ctx context.Context, a *Attempt) error { return restore(ctx, a, state) })
}

func restore(ctx context.Context, a *Attempt, state *component.State) error {
	id, hook := StateID(state), a.Component.definition.Restore
	if err := checkValues(ctx, a.Component); err != nil {
		return err
	}
	part, e, err := admitState(ctx, a, state)
	if err != nil {
		return err
	}
	if link := a.Scope.link; link != nil {
		if err := link.Activate(ctx); err != nil {
			return err
		}
	}
	isCalledOff, isOutdated := id == stored.CalledOffStateID, part.isOutdated(e, id)
	if isCalledOff && !e.Migrated && e.StateID != id {
		// The migration has not reached this component, unless only its object says so.
		if isDone, err := deployUnlessMigrated(ctx, a); isDone {
			return err
		}
	}
	// Notes are taken in once: after that, they may have moved on here.
	if e.StateID != id && (e.Migrated || isOutdated || part != nil && len(part.Notes) > 0) {
		name := a.Identity.Component
		err := a.Record.Update(ctx, func(r *record.Record) {
			TakeIn(a.Scope.registry.Entry(r, name), id, withTakenBackups(a.Scope, r, name, state, part))
		})
		if a.Component.loadReadsNotes { // Also after an error, since only the reply may have been lost.
			a.Component.objects.Unload()
		}
		if err != nil {
			return err
		}
	}
	if hook == nil || e.IsRestored(id) {
		a.StateID = ""
		return deploy(ctx, a)
	}
	data, reach := part.data(), stateReachOf(ctx, a.Scope)
	if export := a.Component.definition.Export; export != nil && (isCalledOff || isOutdated) {
		reach = ""
		// The latest data is what the component has here.
		if data, err = export(ctx, a); err != nil && !isCalledOff {
			return err
		} else if err != nil { // It may be the very reason for calling the migration off.
			if isDone, err := deployUnlessMigrated(ctx, a); isDone {
				return err
			}
			data = nil
		}
	}
	isPostponed, err := isListed(ctx, a, stored.UnrestoredNote)
	if err == nil && len(data) == 0 && (isPostponed || part.standsForKeptValues()) {
		data, err = postponedData(ctx, a)
		reach = stateReachOf(ctx, a.Scope)
	}
	if err != nil {
		return err
	}
	if err := restoreData(ctx, a, data, reach); err != nil {
		return err
	}
	return a.Entry().Update(ctx, func(e *record.Entry) { e.StateID, e.Restored = id, true })
}

// checkValues keeps a component that cannot deploy from taking in a state.
func checkValues(ctx context.Context, c *Component) error {
	if c.loadReadsNotes {
		return c.definition.Err
	}
	_, err := c.objects.Load(ctx)
	return err
}

// deployUnlessMigrated returns false if the component insists on its Restore hook.
func deployUnlessMigrated(ctx context.Context, a *Attempt) (bool, error) {
	id := a.StateID
	a.StateID = ""
	err := deploy(ctx, a)
	a.StateID = id
	return !errors.Is(err, component.ErrMigrated), err
}

func admitState(ctx context.Context, a *Attempt, state *component.State) (*StatePart, *record.Entry, error) {
	part, err := PartOf(a.Scope, state, a.Identity.Component)
	if err != nil {
		return nil, nil, err
	}
	a.StateID = StateID(state)
	e, err := a.Entry().Get(ctx)
	if err == nil && !e.IsRestored(a.StateID) && a.StateID != stored.CalledOffStateID {
		err = admitData(ctx, a, part.data())
	}
	return part, e, err
}
