package scope

import (
	"cmp"
	"context"
	"maps"

	"github.com/deploykit/deploykit/component"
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

// Waiting returns the note that waits for the attempt's component, or "".
func Waiting(ctx context.Context, a *Attempt) (string, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return "", err
	}
	return waitingIn(r)[a.Identity.Component], nil
}

// takeWaiting moves what waits for the component into its entry.
func takeWaiting(ctx context.Context, a *Attempt) error {
	if waiting, err := Waiting(ctx, a); waiting == "" {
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

// leaveWaiting comes before the entry of a component that is switched off is dropped. A source's own backups do not
// wait, since its claims have the files.
func leaveWaiting(ctx context.Context, a *Attempt, e *record.Entry) error {
	if waiting, err := Waiting(ctx, a); err != nil || waiting != "" || e.Migrated || e.Notes[stored.CarriedNote] == "" {
		return err
	}
	return a.Record.Update(ctx, func(r *record.Record) {
		changeWaiting(r, a.Scope, func(waiting map[string]string) { waiting[e.Name] = e.Notes[stored.CarriedNote] })
	})
}

// Carried returns the [stored.CarriedNote] of each component, whether it waits or has been taken.
func Carried(r *record.Record) map[string]string {
	waiting := map[string]string{}
	for _, e := range r.Components {
		if carried := e.Notes[stored.CarriedNote]; carried != "" {
			waiting[e.Name] = carried
		}
	}
	maps.Copy(waiting, waitingIn(r))
	return waiting
}

// withTakenBackups returns the part with the entry's backups in place of its own, if the scope's notes have brought those.
// They may have been restored since, in a Deploy.
func withTakenBackups(s *Scope, r *record.Record, name string, state *component.State, part *StatePart) *StatePart {
	own, _ := PartOf(s, state, stored.ScopeNotesEntry) // A damaged part has not been restored.
	if part == nil || own == nil || r.Entry(stored.ScopeNotesEntry) == nil || r.Entry(stored.ScopeNotesEntry).StateID != StateID(state) {
		return part
	}
	if brought, _ := stored.WaitingNote.Decode(own.Notes[string(stored.WaitingNote)]); brought[name] == "" {
		return part
	}
	changed := &StatePart{Notes: map[string]string{}, Data: part.Data}
	maps.Copy(changed.Notes, part.Notes)
	changed.Notes[stored.CarriedNote] = cmp.Or(r.Entry(name), &record.Entry{}).Notes[stored.CarriedNote]
	return changed
}

// dropBackups takes what an earlier place has exported out of the part of a component that is switched off.
func dropBackups(state *component.State, name string) error {
	var part StatePart
	if _, err := state.Get(name, &part); err != nil || part.Notes[stored.CarriedNote] == "" {
		return err
	}
	delete(part.Notes, stored.CarriedNote)
	return state.Set(name, part)
}
