package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/record"
)

const (
	// notesEntry is the entry in the record, and the part of a state, that has the scope's own notes.
	notesEntry   = "deploykit.io/notes"
	maxNoteBytes = 4 << 10
)

func (s *Scope) withNotes(ctx context.Context, do Hook) error {
	return call{scope: s, name: notesEntry}.tryUnnamed(ctx, func(ctx context.Context, a *attempt) error { return do(ctx, &Handle{attempt: a}) })
}

// Note returns what [Scope.SetNote] has stored under key, or "".
func (s *Scope) Note(ctx context.Context, key string) (value string, err error) {
	err = s.withNotes(ctx, func(ctx context.Context, h *Handle) (err error) {
		value, err = h.Note(ctx, key)
		return err
	})
	return value, err
}

// SetNote keeps a value of up to 4 KiB, such as the version that is running, until [Scope.Destroy]; "" removes it.
// It writes only a change, and nothing in a dry run or a teardown. The record is a ConfigMap, so a note must not be secret.
func (s *Scope) SetNote(ctx context.Context, key, value string) error {
	if err := check.Problems("key of a note", key, validation.IsQualifiedName(key)); err != nil {
		return err
	}
	if len(value) > maxNoteBytes {
		return component.Invalid("note "+key, "the value has %d bytes, and the limit is %d", len(value), maxNoteBytes)
	}
	if s.options.forTeardown {
		return nil
	}
	return s.withNotes(ctx, func(ctx context.Context, h *Handle) error { return h.SetNote(ctx, key, value) })
}

// ExportNotes adds the scope's notes to the state of a migration. Package reconciler calls it.
func (s *Scope) ExportNotes(ctx context.Context, state *component.State) error {
	return s.withNotes(ctx, func(ctx context.Context, h *Handle) error {
		e, err := h.attempt.entry(ctx)
		if err != nil || len(e.Notes) == 0 {
			return err
		}
		return state.Set(notesEntry, statePart{Notes: e.Notes})
	})
}

// RestoreNotes takes in the notes of a state, once. Call it before building the graph, as package reconciler does.
func (s *Scope) RestoreNotes(ctx context.Context, state *component.State) error {
	var part statePart
	if found, err := state.Get(notesEntry, &part); err != nil || !found {
		return err
	}
	return s.withNotes(ctx, func(ctx context.Context, h *Handle) error {
		if e, err := h.attempt.entry(ctx); err != nil || e.StateID == stateID(state) {
			return err
		}
		return h.attempt.updateEntry(ctx, func(e *record.Entry) { e.StateID, e.Notes = stateID(state), part.Notes })
	})
}
