package recordops

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/runstate"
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

// NoteSwitchedOff lets tools know which components have been declared and destroyed in this reconcile, in s and in
// the other scopes of its step.
func NoteSwitchedOff(ctx context.Context, s *scope.Scope) error {
	if !runstate.MayWrite(ctx) || s.Settings().ForTeardown {
		return nil
	}
	for _, one := range scope.StepScopes(ctx, s) {
		if err := noteSwitchedOff(ctx, one, one == s); err != nil {
			return err
		}
	}
	return nil
}

// noteSwitchedOff keeps the names of undeclared components unless isComplete, since several scopes can share a record.
// The note alone keeps no record alive, since nothing counts as unwanted without a record.
func noteSwitchedOff(ctx context.Context, s *scope.Scope, isComplete bool) error {
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		r, err := a.Record.Get(ctx)
		if err != nil || !a.HasRecord() {
			return err
		}
		if !slices.ContainsFunc(r.Components, hasMoreThanSwitchedOff) {
			return stored.SwitchedOffNote.Set(ctx, a.Entry(), nil)
		}
		names, _ := stored.SwitchedOffNote.Get(ctx, a.Entry()) // A damaged note is replaced.
		names = slices.DeleteFunc(names, func(name string) bool { return isComplete || s.Component(name) != nil })
		for _, c := range s.Components() {
			if c.IsLeaving() {
				names = append(names, c.Name())
			}
		}
		slices.Sort(names)
		return stored.SwitchedOffNote.Set(ctx, a.Entry(), names)
	})
}

func hasMoreThanSwitchedOff(e *record.Entry) bool {
	return e.Name != stored.ScopeNotesEntry || len(e.Notes) > 1 || e.Notes[string(stored.SwitchedOffNote)] == ""
}

func travelling(notes map[string]string) map[string]string {
	notes = maps.Clone(notes)
	maps.DeleteFunc(notes, func(key, _ string) bool { return slices.Contains(stored.LocalNotes, key) })
	return notes
}

// ExportNotes adds the notes of the scope and of its targets to the state of a migration.
func ExportNotes(ctx context.Context, s *scope.Scope, state *component.State) error {
	all, err := targets.Of(ctx, s)
	if err == nil {
		err = targets.Offer(ctx, all, state)
	}
	for i := 0; err == nil && i < len(all); i++ {
		if err = exportOwnNotes(ctx, all[i], state); targets.DoesWithout(ctx, all[i], err) {
			err = nil
		}
	}
	if err != nil {
		return err
	}
	return exportOwnNotes(ctx, s, state)
}

func exportOwnNotes(ctx context.Context, s *scope.Scope, state *component.State) error {
	name := scope.PartName(s, stored.ScopeNotesEntry)
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		r, err := a.Record.Get(ctx)
		if err != nil {
			return err
		}
		e, err := a.Entry().Get(ctx)
		if err != nil {
			return err
		}
		notes := travelling(e.Notes)
		if waiting, _ := stored.WaitingNote.Text(scope.Carried(r)); waiting != "" { // Strings always encode.
			notes = labels.Merge(notes, labels.Set{string(stored.WaitingNote): waiting})
		}
		if !slices.Contains(state.Names(), name) {
			if len(notes) == 0 {
				return nil
			}
		} else if !hasBeenActive(r, notes) {
			return nil // A source that is gone erases no earlier export.
		}
		return state.Set(name, scope.StatePart{Notes: notes})
	})
}

// hasBeenActive tells a scope that has removed its notes from one that has lost its record.
func hasBeenActive(r *record.Record, notes map[string]string) bool {
	for key := range notes {
		if key != stored.PausedAnnotationNote { // Every step sets this one.
			return true
		}
	}
	return slices.ContainsFunc(r.Components, func(e *record.Entry) bool {
		return len(e.Objects) > 0 || e.StateID != "" || e.Notes[string(stored.TargetsNote)] != ""
	})
}
