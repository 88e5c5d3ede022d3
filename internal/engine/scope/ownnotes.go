package scope

import (
	"context"
	"maps"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// RestoreNotes takes in the scope's own notes from a state once, unless the state is outdated. Each of the scope's
// targets does the same when it is first used.
func RestoreNotes(ctx context.Context, s *Scope, state *component.State) error {
	part, err := PartOf(s, state, stored.ScopeNotesEntry)
	if err != nil {
		return err
	}
	s.Root().restored.Store(state)
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *Attempt) error {
		return takeInNotes(ctx, s, a.Record, StateID(state), part)
	})
}

// RestoredState returns what RestoreNotes has been given, or nil.
func RestoredState(root *Scope) *component.State { return root.restored.Load() }

// restoreTargetNotes writes nothing for a target that had no notes, whose record could otherwise never become empty.
func restoreTargetNotes(ctx context.Context, s *Scope) error {
	if s.link == nil || !runstate.MayWrite(ctx) {
		return nil
	}
	state := RestoredState(s.root)
	part, err := PartOf(s, state, stored.ScopeNotesEntry)
	if part == nil {
		return err
	}
	return apiclient.RetryOnConflict(func() error { return takeInNotes(ctx, s, s.record.Store(), StateID(state), part) })
}

// takeInNotes leaves no backup waiting for a component that has taken in the state already, or whose own backups these are.
func takeInNotes(ctx context.Context, s *Scope, store record.Store, stateID string, part *StatePart) error {
	isDone := func(r *record.Record) bool {
		e := r.Entry(stored.ScopeNotesEntry)
		return e != nil && e.StateID == stateID
	}
	if r, err := store.Get(ctx); err != nil || isDone(r) {
		return err
	}
	return store.Update(ctx, func(r *record.Record) {
		if isDone(r) { // Another node was first.
			return
		}
		e := s.registry.Entry(r, stored.ScopeNotesEntry)
		before := maps.Clone(e.Notes)
		e.Migrated = true // The state's notes replace those here, as at the source of a migration.
		TakeIn(e, stateID, part)
		for _, key := range stored.LocalNotes {
			e.SetNote(key, before[key])
		}
		changeWaiting(r, s, func(waiting map[string]string) {
			maps.DeleteFunc(waiting, func(name, carried string) bool {
				e := r.Entry(name)
				return e != nil && (e.StateID == stateID || e.Notes[stored.CarriedNote] == carried)
			})
		})
	})
}
