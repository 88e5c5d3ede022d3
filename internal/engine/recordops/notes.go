package recordops

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

const maxNoteBytes = 4 << 10

// Note returns one of the scope's own notes.
func Note(ctx context.Context, s *scope.Scope, key string) (value string, err error) {
	err = s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) (err error) {
		value, err = a.Entry().Note(ctx, key)
		return err
	})
	return value, err
}

// SetNote sets one of the scope's own notes, except in a teardown.
func SetNote(ctx context.Context, s *scope.Scope, key, value string) error {
	if err := check.Problems("key of a note", key, validation.IsQualifiedName(key)); err != nil {
		return err
	}
	if len(value) > maxNoteBytes {
		return component.Invalid("note "+key, "the value has %d bytes, and the limit is %d", len(value), maxNoteBytes)
	}
	if s.Settings().ForTeardown {
		return nil
	}
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error { return hooks.SetNote(ctx, a, key, value) })
}

// ExportNotes adds the scope's notes to the state of a migration.
func ExportNotes(ctx context.Context, s *scope.Scope, state *component.State) error {
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		e, err := a.Entry().Get(ctx)
		if err != nil || len(e.Notes) == 0 {
			return err
		}
		return state.Set(stored.ScopeNotesEntry, scope.StatePart{Notes: e.Notes})
	})
}

// RestoreNotes takes in the notes of a state, once.
func RestoreNotes(ctx context.Context, s *scope.Scope, state *component.State) error {
	var part scope.StatePart
	if found, err := state.Get(stored.ScopeNotesEntry, &part); err != nil || !found {
		return err
	}
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		if e, err := a.Entry().Get(ctx); err != nil || e.StateID == scope.StateID(state) {
			return err
		}
		return a.Entry().Update(ctx, func(e *record.Entry) { e.StateID, e.Notes = scope.StateID(state), part.Notes })
	})
}
