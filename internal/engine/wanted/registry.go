// Package wanted says which of a scope's components wants an object, and whether the object may go now. It talks to no server.
package wanted

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Member is a component that is declared in this reconcile.
type Member interface {
	Name() string
	// Items returns the objects that the component is known to declare. IsFinal is false if a kind may yet come to be served.
	Items() (items []record.Item, isFinal bool)
	Declares(object.ID) bool
	// IsLeaving is true from the call of Destroy on.
	IsLeaving() bool
	// IsValid is false for a component whose values are wrong.
	IsValid() bool
}

// Registry holds a scope's components, in the order of their declaration. The zero value is empty.
type Registry struct {
	// Version counts the changes to what is declared.
	Version atomic.Int64

	mu        sync.Mutex
	members   []Member
	positions map[string]int
	appliedBy map[object.ID]Member
	declarers atomic.Pointer[declarers]
}

// Register makes m the scope's component of its name.
func (r *Registry) Register(m Member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at, known := r.positions[m.Name()]; known {
		if r.members[at] != m {
			r.members[at] = m
			r.Version.Add(1)
		}
		return
	}
	r.Version.Add(1)
	if r.positions == nil {
		r.positions = map[string]int{}
	}
	r.positions[m.Name()] = len(r.members)
	r.members = append(r.members, m)
}

// All returns the components.
func (r *Registry) All() []Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.members)
}

// Get returns nil if no component of that name is declared.
func (r *Registry) Get(name string) Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at, known := r.positions[name]; known {
		return r.members[at]
	}
	return nil
}

// Entry returns the named entry of rec, which it adds if need be.
func (r *Registry) Entry(rec *record.Record, name string) *record.Entry {
	r.insert(rec, name)
	return rec.Entry(name)
}

// insert puts each new entry before the first one that was declared after it.
func (r *Registry) insert(rec *record.Record, names ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec.Insert(func(other, name string) bool {
		own, isDeclared := r.positions[name]
		at, known := r.positions[other]
		return known && (!isDeclared || at > own)
	}, names...)
}

// AddDeclared lists in rec what the components have declared, so that each need not write the record itself.
func (r *Registry) AddDeclared(rec *record.Record) {
	var names []string
	var missing [][]record.Item
	for _, m := range r.All() {
		var listed []record.Item
		e := rec.Entry(m.Name())
		if e != nil && e.Migrated || !m.IsValid() || m.IsLeaving() {
			continue
		} else if e != nil {
			listed = e.Objects
		}
		items, _ := m.Items()
		if items = record.Without(items, listed); len(items) > 0 {
			names, missing = append(names, m.Name()), append(missing, items)
		}
	}
	r.insert(rec, names...)
	for i, name := range names {
		rec.Entry(name).Add(missing[i])
	}
}

// NoteApply refuses an object that another component has applied in this reconcile, as each would undo the other.
func (r *Registry) NoteApply(m Member, id object.ID) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if other := r.appliedBy[id]; other != nil && other.Name() != m.Name() && !other.IsLeaving() {
		return component.Terminal(fmt.Errorf("the component %s has this object too: remove the object there, or set Policy.Shared in both", other.Name()))
	}
	if r.appliedBy == nil {
		r.appliedBy = map[object.ID]Member{}
	}
	r.appliedBy[id] = m
	return nil
}

// applier returns the component that has applied an object in this reconcile, or nil.
func (r *Registry) applier(id object.ID) Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.appliedBy[id]
}

// declarers says which components declare an object, in one version of a registry.
type declarers struct {
	version  int64
	byObject map[object.ID][]Member
}

func (r *Registry) currentDeclarers() *declarers {
	known, version := r.declarers.Load(), r.Version.Load()
	if known != nil && known.version == version {
		return known
	}
	known = &declarers{version, map[object.ID][]Member{}}
	allFinal := true
	for _, m := range r.All() {
		items, isFinal := m.Items()
		for i := range items {
			known.byObject[items[i].ID()] = append(known.byObject[items[i].ID()], m)
		}
		allFinal = allFinal && isFinal
	}
	if allFinal {
		r.declarers.Store(known)
	}
	return known
}
