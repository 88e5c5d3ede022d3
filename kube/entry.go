package kube

import (
	"context"
	"slices"
)

// entry returns the component's entry in the record, which is blank if there is none. It must not be modified.
func (h *Handle) entry(ctx context.Context) (*entry, error) {
	r, err := h.scope.record(ctx)
	if err == nil {
		if e := r.entry(h.component.definition.Name); e != nil {
			return e, nil
		}
	}
	return &entry{}, err
}

func (h *Handle) updateEntry(ctx context.Context, change func(*entry)) error {
	if h.planning {
		return nil
	}
	return h.scope.updateRecord(ctx, func(r *record) { change(h.scope.entryIn(r, h.component.definition.Name)) })
}

func (h *Handle) dropEntry(ctx context.Context) error {
	return h.updateEntry(ctx, func(e *entry) { *e = entry{Name: e.Name} })
}

// enter makes sure that the record lists items, before they are written. If it must write for that, it
// enters what the other components have declared too, so that they need not.
func (h *Handle) enter(ctx context.Context, items []item) error {
	h.mu.Lock()
	h.applied = append(h.applied, items...)
	h.mu.Unlock()
	if h.planning || len(items) == 0 {
		return nil
	}

	s, name := h.scope, h.component.definition.Name
	r, live, err := s.readRecord(ctx)
	if err != nil {
		return err
	}
	if e := r.entry(name); e != nil && e.lists(items) && s.recordIsMarked(live) {
		return nil
	}
	return s.updateRecord(ctx, func(r *record) {
		if e := r.entry(name); e != nil && e.lists(items) {
			return // Another component has done it meanwhile.
		}
		for _, c := range s.declaredComponents() {
			declared, _ := c.declared() // The component's own verbs report the error.
			if e := s.entryIn(r, c.definition.Name); !e.Migrated && c.definition.Err == nil && !c.destroyed.Load() {
				e.add(without(declared, e.Objects))
			}
		}
		s.entryIn(r, name).add(items)
	})
}

// entryIn returns the named entry. A new one goes before the first that was declared after it.
func (s *Scope) entryIn(r *record, name string) *entry {
	if e := r.entry(name); e != nil {
		return e
	}
	s.mu.Lock()
	later := slices.Clone(s.components[s.position(name)+1:])
	s.mu.Unlock()

	at := slices.IndexFunc(r.Components, func(e *entry) bool {
		return slices.ContainsFunc(later, func(c *Component) bool { return c.definition.Name == e.Name })
	})
	if at < 0 {
		at = len(r.Components)
	}
	e := &entry{Name: name}
	r.Components = slices.Insert(r.Components, at, e)
	return e
}
