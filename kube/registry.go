package kube

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// phase says where a component is in its life, as far as this reconcile knows.
type phase int32

const (
	phaseDeclared phase = iota
	phaseDestroying
	phaseDestroyed
)

// progress is what a component's verbs have done in this reconcile. A dry run leaves it as it is.
type progress struct {
	phase atomic.Int32
	// applied is what the latest successful Deploy has applied or injected into, or nil before the first.
	applied atomic.Pointer[[]record.Item]
	// skipped is what that Deploy has left out, since the kinds were not served.
	skipped atomic.Pointer[[]object.Ref]
	// remark is what a hook has said for the status of a component that is ready.
	remark atomic.Pointer[component.Observation]
	// pruneDeferred says that Deploy has left stale objects, as not all that the scope wants was known.
	pruneDeferred atomic.Bool
	// retryAfter is the shortest time that a hook has asked for, or zero.
	retryAfter atomic.Int64
}

func (p *progress) askForRetry(d time.Duration) {
	for {
		current := p.retryAfter.Load()
		if d <= 0 || current > 0 && current <= int64(d) || p.retryAfter.CompareAndSwap(current, int64(d)) {
			return
		}
	}
}

func (p *progress) set(next phase)      { p.phase.Store(int32(next)) }
func (p *progress) is(value phase) bool { return phase(p.phase.Load()) == value }

// registry holds a scope's components, in the order of their declaration.
type registry struct {
	mu         sync.Mutex
	components []*Component
	positions  map[string]int
	appliedBy  map[object.ID]*Component
	// version counts the changes to what is declared.
	version   atomic.Int64
	declarers atomic.Pointer[declarers]
}

// register makes c the scope's component of its name.
func (r *registry) register(c *Component) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at, known := r.positions[c.Name()]; known {
		if r.components[at] != c {
			r.components[at] = c
			r.version.Add(1)
		}
		return
	}
	r.version.Add(1)
	if r.positions == nil {
		r.positions = map[string]int{}
	}
	r.positions[c.Name()] = len(r.components)
	r.components = append(r.components, c)
}

func (r *registry) all() []*Component {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.components)
}

// get returns nil if no component of that name is declared.
func (r *registry) get(name string) *Component {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at, known := r.positions[name]; known {
		return r.components[at]
	}
	return nil
}

// entry returns the named entry of rec, which it adds if need be.
func (r *registry) entry(rec *record.Record, name string) *record.Entry {
	r.insert(rec, name)
	return rec.Entry(name)
}

// insert puts each new entry before the first one that was declared after it.
func (r *registry) insert(rec *record.Record, names ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec.Insert(func(other, name string) bool {
		own, isDeclared := r.positions[name]
		at, known := r.positions[other]
		return known && (!isDeclared || at > own)
	}, names...)
}

// addDeclared lists in rec what the components have declared, so that each need not write the record itself.
func (r *registry) addDeclared(rec *record.Record) {
	all := r.all()
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = c.Name()
	}
	r.insert(rec, names...)
	for _, c := range all {
		items, _ := c.declaredItems() // The component's own verbs report the error.
		if e := rec.Entry(c.Name()); !e.Migrated && c.definition.Err == nil && c.progress.is(phaseDeclared) {
			e.Add(record.Without(items, e.Objects))
		}
	}
}

// noteApply refuses an object that another component has applied in this reconcile, as each would undo the other.
func (r *registry) noteApply(c *Component, id object.ID) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if other := r.appliedBy[id]; other != nil && other.Name() != c.Name() && other.progress.is(phaseDeclared) {
		return component.Terminal(fmt.Errorf("the component %s has this object too: remove the object there, or set Policy.Shared in both", other.Name()))
	}
	if r.appliedBy == nil {
		r.appliedBy = map[object.ID]*Component{}
	}
	r.appliedBy[id] = c
	return nil
}

// hasApplied reports whether the named component has applied an object in this reconcile.
func (r *registry) hasApplied(name string, id object.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.appliedBy[id] != nil && r.appliedBy[id].Name() == name
}

func (r *registry) isApplied(id object.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.appliedBy[id] != nil && r.appliedBy[id].progress.is(phaseDeclared)
}

// declarers says which components declare an object, in one version of a registry.
type declarers struct {
	version  int64
	byObject map[object.ID][]*Component
}

// wantedByOthers returns the test for an object that a component other than the named one declares, unless that
// component is being destroyed.
func (r *registry) wantedByOthers(name string) func(object.ID) bool {
	known := r.declarers.Load()
	if version := r.version.Load(); known == nil || known.version != version {
		known = &declarers{version, map[object.ID][]*Component{}}
		isFinal := true
		for _, c := range r.all() {
			items, _ := c.declaredItems() // The component's own verbs report the error.
			for i := range items {
				known.byObject[items[i].ID()] = append(known.byObject[items[i].ID()], c)
			}
			isFinal = isFinal && c.declaration().items.Load() != nil
		}
		if isFinal { // Otherwise a kind may yet come to be served.
			r.declarers.Store(known)
		}
	}
	return func(id object.ID) bool {
		return slices.ContainsFunc(known.byObject[id], func(c *Component) bool { return c.Name() != name && c.progress.is(phaseDeclared) })
	}
}
