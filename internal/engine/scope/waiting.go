package scope

import (
	"context"
	"maps"

	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps the backups that a migration brings for a component which is switched off, or which the restore has
// not reached. They wait among the scope's own notes, which outlive a component's entry and are restored first.

func waitingIn(r *record.Record) map[string]string {
	e := r.Entry(stored.ScopeNotesEntry)
	if e == nil {
		return nil
	}
	all, _ := stored.WaitingNote.Decode(e.Notes[string(stored.WaitingNote)]) // The state still has each component's part.
	return all
}

// changeWaiting stores what change makes of the waiting notes, in one write with its changes to the record.
func changeWaiting(r *record.Record, s *Scope, change func(waiting map[string]string)) {
	waiting := map[string]string{}
	maps.Copy(waiting, waitingIn(r))
	change(waiting)
	text, _ := stored.WaitingNote.Text(waiting) // Strings always encode.
	s.registry.Entry(r, stored.ScopeNotesEntry).SetNote(string(stored.WaitingNote), text)
}

// IsWaiting reports whether backups wait for the attempt's component.
func IsWaiting(ctx context.Context, a *Attempt) (bool, error) {
	r, err := a.Record.Get(ctx)
	return err == nil && waitingIn(r)[a.Identity.Component] != "", err
}

// takeWaiting moves what waits for the component into its entry.
func takeWaiting(ctx context.Context, a *Attempt) error {
	if isWaiting, err := IsWaiting(ctx, a); !isWaiting {
		return err
	}
	return a.Record.Update(ctx, func(r *record.Record) {
		changeWaiting(r, a.Scope, func(waiting map[string]string) {
			if carried := waiting[a.Identity.Component]; carried != "" {
				e := a.Scope.registry.Entry(r, a.Identity.Component)
				e.SetNote(stored.CarriedNote, carried)
				e.SetNote(stored.LastBackupNote, "")
			}
			delete(waiting, a.Identity.Component)
		})
	})
}

// leaveWaiting comes before the entry of a component that is switched off is dropped.
func leaveWaiting(ctx context.Context, a *Attempt, e *record.Entry) error {
	if isWaiting, err := IsWaiting(ctx, a); err != nil || isWaiting || e.Notes[stored.CarriedNote] == "" {
		return err
	}
	return a.Record.Update(ctx, func(r *record.Record) {
		changeWaiting(r, a.Scope, func(waiting map[string]string) { waiting[e.Name] = e.Notes[stored.CarriedNote] })
	})
}

// ExportWaiting returns the scope's note for a state. It has the backups of all components.
func ExportWaiting(r *record.Record) string {
	waiting := map[string]string{}
	for _, e := range r.Components {
		if carried := e.Notes[stored.CarriedNote]; carried != "" {
			waiting[e.Name] = carried
		}
	}
	maps.Copy(waiting, waitingIn(r))
	text, _ := stored.WaitingNote.Text(waiting) // Strings always encode.
	return text
}

// RestoreOwnNotes stores what takeIn makes of the scope's own entry. Nothing waits afterwards for a component that has
// taken in the state already.
func RestoreOwnNotes(ctx context.Context, a *Attempt, stateID string, takeIn func(*record.Entry)) error {
	return a.Record.Update(ctx, func(r *record.Record) {
		takeIn(a.Scope.registry.Entry(r, stored.ScopeNotesEntry))
		changeWaiting(r, a.Scope, func(waiting map[string]string) {
			maps.DeleteFunc(waiting, func(name, _ string) bool { return r.Entry(name) != nil && r.Entry(name).StateID == stateID })
		})
	})
}
