package scope

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// emptyStateID stands in the record for a state that has no id, as it has no content.
const emptyStateID = "empty"

// StateID returns what the record holds for a state.
func StateID(state *component.State) string { return cmp.Or(state.ID(), emptyStateID) }

// StatePart is a component's part of a [component.State].
type StatePart struct {
	Notes map[string]string `json:"notes,omitempty"`
	Data  Data              `json:"data,omitempty"`
}

// PartOf returns the named component's part of a state, or nil. Notes that were exported without data count only if
// the data is from before the latest restore.
func PartOf(s *Scope, state *component.State, name string) (*StatePart, error) {
	var whole, notesOnly *StatePart
	name = PartName(s, name)
	_, wholeErr := state.Get(name, &whole)
	_, notesErr := state.Get(name+stored.NotesOnlySuffix, &notesOnly)
	if whole == nil || notesOnly != nil && restores(notesOnly.Notes) > restores(whole.Notes) {
		whole = notesOnly
	}
	return whole, cmp.Or(wholeErr, notesErr)
}

// PartName tells apart the components of one name in an owner's targets.
func PartName(s *Scope, component string) string {
	if s.link == nil {
		return component
	}
	return stored.TargetPartPrefix(s.key.Target.Name) + component
}

func restores(notes map[string]string) int {
	count, _ := strconv.Atoi(notes[stored.RestoresNote]) // Anything but a number counts as none.
	return max(count, 0)
}

func setRestores(e *record.Entry, count int) {
	if e.SetNote(stored.RestoresNote, ""); count > 0 {
		e.SetNote(stored.RestoresNote, strconv.Itoa(count))
	}
}

func (p *StatePart) data() Data {
	if p == nil {
		return nil
	}
	return p.Data
}

// isOutdated reports whether the entry has been active since the part was exported.
func (p *StatePart) isOutdated(e *record.Entry, stateID string) bool {
	if p == nil {
		return false
	}
	count := restores(e.Notes)
	if e.StateID == stateID {
		count-- // The restore of this very state has been counted.
	}
	return restores(p.Notes) < count
}

// IsAhead reports whether a state has been restored somewhere since the scope has exported its own.
func IsAhead(s *Scope, state *component.State, r *record.Record) bool {
	part, _ := PartOf(s, state, stored.ScopeNotesEntry) // A damaged part is not ahead.
	return part != nil && restores(part.Notes) > restores(cmp.Or(r.Entry(stored.ScopeNotesEntry), &record.Entry{}).Notes)
}

// TakeIn begins the entry's restore from a state, whose part may be nil. The notes of an outdated part are left out,
// since they would rewind the component's history.
func TakeIn(e *record.Entry, stateID string, part *StatePart) {
	if part != nil && !part.isOutdated(e, stateID) {
		if e.Migrated {
			e.Notes = nil // What the other end has removed stays removed.
		}
		notes := maps.Clone(part.Notes)
		delete(notes, stored.RecreationNote) // It describes an object to create, which a state must not add.
		delete(notes, stored.LastBackupNote)
		for key, value := range notes {
			e.SetNote(key, value)
		}
	}
	e.Migrated, e.StateID, e.Restored = false, stateID, false
	setRestores(e, restores(e.Notes)+1)
}

// becomePassive marks the entry as migrated. With a Restore hook, a restore has data to write, and so can be unfinished.
func becomePassive(e *record.Entry, hasRestoreHook bool) {
	switch count := restores(e.Notes); {
	case e.StateID == "":
	case hasRestoreHook && !e.Restored:
		setRestores(e, count-1) // The state's data is still the latest.
	case count == 0:
		setRestores(e, 1) // A restore that brought no notes has not been counted yet.
	}
	e.Migrated, e.StateID, e.Restored = true, "", false
}
