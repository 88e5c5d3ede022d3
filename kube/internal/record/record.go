// Package record stores a scope's inventory: its components, their objects, and how to remove each.
package record

import (
	"maps"
	"slices"
)

// Record lists what a scope may have deployed. It only lists candidates for deletion: the object's own
// annotations must name the scope too. Records are shared between reconciles, so change only a clone.
type Record struct {
	Version int `json:"version"`
	// Components are in the order of their declaration, and are torn down in reverse.
	Components []*Entry `json:"components"`
}

// Entry is one component's part of the record.
type Entry struct {
	Name    string            `json:"name"`
	Objects []Item            `json:"objects,omitempty"`
	Notes   map[string]string `json:"notes,omitempty"`
	// External says that the component has had effects outside Kubernetes.
	External bool `json:"external,omitempty"`
	Migrated bool `json:"migrated,omitempty"`
	// StateID is the state whose notes were taken in; Restored says that its Restore has finished.
	StateID  string `json:"stateID,omitempty"`
	Restored bool   `json:"restored,omitempty"`
}

var empty = &Record{Version: formatVersion}

// Entry returns the named component's entry, or nil.
func (r *Record) Entry(name string) *Entry {
	for _, e := range r.Components {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// Insert returns the named entry. A new one goes before the first entry for which isLater holds.
func (r *Record) Insert(name string, isLater func(name string) bool) *Entry {
	if e := r.Entry(name); e != nil {
		return e
	}
	at := slices.IndexFunc(r.Components, func(e *Entry) bool { return isLater(e.Name) })
	if at < 0 {
		at = len(r.Components)
	}
	e := &Entry{Name: name}
	r.Components = slices.Insert(r.Components, at, e)
	return e
}

// changed returns what change makes of a clone, without the entries that say nothing.
func (r *Record) changed(change func(*Record)) *Record {
	next := &Record{Version: formatVersion}
	for _, e := range r.Components {
		copied := *e
		copied.Objects, copied.Notes = slices.Clone(e.Objects), maps.Clone(e.Notes)
		next.Components = append(next.Components, &copied)
	}
	change(next)
	next.Components = slices.DeleteFunc(next.Components, func(e *Entry) bool {
		return len(e.Objects) == 0 && len(e.Notes) == 0 && !e.External && !e.Migrated && e.StateID == ""
	})
	return next
}

// Lists reports whether the entry has the items, just as they are. A nil entry has none.
func (e *Entry) Lists(items []Item) bool {
	if e == nil {
		return len(items) == 0
	}
	index := NewIndex(e.Objects)
	for i := range items {
		if listed := index.Find(items[i].ID()); listed == nil || !listed.equal(&items[i]) {
			return false
		}
	}
	return true
}

// Add lists the items, in place of those for the same objects.
func (e *Entry) Add(items []Item) {
	index := NewIndex(e.Objects)
	var more []Item
	for _, it := range items {
		if listed := index.Find(it.ID()); listed != nil {
			*listed = it
		} else {
			more = append(more, it)
		}
	}
	e.Objects = append(e.Objects, Distinct(more)...)
}

// SetNote sets a note, or removes it if value is empty.
func (e *Entry) SetNote(key, value string) {
	if value == "" {
		delete(e.Notes, key)
		return
	}
	if e.Notes == nil {
		e.Notes = map[string]string{}
	}
	e.Notes[key] = value
}

// IsRestored reports whether the Restore of a state has finished.
func (e *Entry) IsRestored(stateID string) bool { return e.Restored && e.StateID == stateID }
