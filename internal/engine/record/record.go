// Package record stores a scope's inventory: its components, their objects, and how to remove each.
package record

import (
	"maps"
	"slices"
)

// Record lists what a scope may have deployed. It only lists candidates for deletion: the object's own
// annotations must name the scope too. Records are shared between reconciles, so change only a clone.
type Record struct {
	// Components are in the order of their declaration, and are torn down in reverse.
	Components []*Entry

	// byName is nil if the entries are to be searched.
	byName map[string]*Entry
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

var empty = &Record{}

// index builds byName for a record that is large enough to be worth the memory.
func (r *Record) index() {
	const few = 16
	if r.byName = nil; len(r.Components) <= few {
		return
	}
	r.byName = make(map[string]*Entry, len(r.Components))
	for _, e := range slices.Backward(r.Components) {
		r.byName[e.Name] = e
	}
}

// Entry returns the named component's entry, or nil.
func (r *Record) Entry(name string) *Entry {
	if r.byName != nil {
		return r.byName[name]
	}
	for _, e := range r.Components {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// Insert adds an entry for each name that has none. The entry goes before the first one that isLater than the name.
// The names must be in that order themselves.
func (r *Record) Insert(isLater func(other, name string) bool, names ...string) {
	var merged []*Entry
	rest := r.Components
	for _, name := range names {
		if r.Entry(name) != nil {
			continue
		}
		for len(rest) > 0 && !isLater(rest[0].Name, name) {
			merged, rest = append(merged, rest[0]), rest[1:]
		}
		merged = append(merged, &Entry{Name: name})
	}
	if merged != nil {
		r.Components = slices.Concat(merged, rest)
		r.index()
	}
}

// changed returns what the changes make of a clone, without the entries that say nothing.
func (r *Record) changed(changes ...func(*Record)) *Record {
	next := &Record{Components: make([]*Entry, len(r.Components))}
	for i, e := range r.Components {
		copied := *e
		copied.Objects, copied.Notes = slices.Clone(e.Objects), maps.Clone(e.Notes)
		next.Components[i] = &copied
	}
	next.index()
	for _, change := range changes {
		change(next)
		if slices.ContainsFunc(next.Components, (*Entry).isBlank) {
			next.Components = slices.DeleteFunc(next.Components, (*Entry).isBlank)
			next.index()
		}
	}
	return next
}

func (e *Entry) isBlank() bool {
	return len(e.Objects) == 0 && len(e.Notes) == 0 && !e.External && !e.Migrated && e.StateID == ""
}

func equalEntries(a, b []*Entry) bool { return slices.EqualFunc(a, b, (*Entry).equal) }

func (e *Entry) equal(other *Entry) bool {
	return e.Name == other.Name && e.External == other.External && e.Migrated == other.Migrated && e.StateID == other.StateID &&
		e.Restored == other.Restored && maps.Equal(e.Notes, other.Notes) &&
		slices.EqualFunc(e.Objects, other.Objects, func(a, b Item) bool { return a.equal(&b) })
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
