package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/wanted"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// Entry is one attempt's access to its component's part of the record.
type Entry struct{ a *Attempt }

// Get returns a blank entry if there is none. The entry must not be modified.
func (x Entry) Get(ctx context.Context) (*record.Entry, error) {
	r, err := x.a.Record.Get(ctx)
	if err == nil {
		if e := r.Entry(x.a.Identity.Component); e != nil {
			return e, nil
		}
	}
	return &record.Entry{}, err
}

// Update stores what change makes of the entry.
func (x Entry) Update(ctx context.Context, change func(*record.Entry)) error {
	return x.a.Record.Update(ctx, func(r *record.Record) { change(x.a.Scope.registry.Entry(r, x.a.Identity.Component)) })
}

// Note implements [stored.Notes].
func (x Entry) Note(ctx context.Context, key string) (string, error) {
	e, err := x.Get(ctx)
	return e.Notes[key], err
}

// SetNote implements [stored.Notes]. It writes only a change.
func (x Entry) SetNote(ctx context.Context, key, value string) error {
	if current, err := x.Note(ctx, key); err != nil || current == value {
		return err
	}
	return x.Update(ctx, func(e *record.Entry) { e.SetNote(key, value) })
}

// Add makes sure that the record lists items, before they are written.
func (x Entry) Add(ctx context.Context, items []record.Item) error {
	a := x.a
	if len(items) == 0 {
		return nil
	}
	a.mu.Lock()
	a.deployed.applied = append(a.deployed.applied, items...)
	a.mu.Unlock()
	registry, name := &a.Scope.registry, a.Identity.Component
	return a.Record.Ensure(ctx, func(r *record.Record) bool { return r.Entry(name).Lists(items) }, func(r *record.Record) {
		registry.AddDeclared(r)
		registry.Entry(r, name).Add(items)
	})
}

// MarkExternal notes that the component is about to have effects outside Kubernetes.
func (x Entry) MarkExternal(ctx context.Context) error {
	if e, err := x.Get(ctx); err != nil || e.External {
		return err
	}
	return x.Update(ctx, func(e *record.Entry) { e.External = true })
}

// Drop removes the entry, if possible with a later write.
func (x Entry) Drop(ctx context.Context) error {
	r, err := x.a.Record.Get(ctx)
	if err != nil {
		return err
	}
	switch e := r.Entry(x.a.Identity.Component); {
	case e == nil && len(r.Components) > 0:
		return nil
	case e != nil && len(r.Components) > 1 && x.mayDropLater(ctx, e):
		x.a.Scope.record.Store().Drop(e.Name)
		return nil
	default:
		return x.a.Record.Update(ctx, x.remove)
	}
}

// remove takes a target's record away with the last component, since the next node may destroy the way to the target.
func (x Entry) remove(r *record.Record) {
	s, name := x.a.Scope, x.a.Identity.Component
	if e := r.Entry(name); e != nil {
		*e = record.Entry{Name: name}
	}
	notes := r.Entry(stored.ScopeNotesEntry)
	if s.link == nil || notes == nil || slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return e != notes && e.Name != name }) {
		return
	}
	if notes.SetNote(string(stored.SwitchedOffNote), ""); s.settings.ForTeardown {
		*notes = record.Entry{Name: notes.Name}
	}
}

// mayDropLater holds if the caller ends with [Record.Flush], and a crash before that would repeat no hook.
func (x Entry) mayDropLater(ctx context.Context, e *record.Entry) bool {
	c := x.a.Component
	return runstate.MayWrite(ctx) && x.a.Scope.link == nil && !e.External && (c == nil || runstate.From(ctx) != nil && c.definition.Destroy == nil)
}

// View returns what the component knows about the others.
func (x Entry) View(ctx context.Context) (wanted.View, error) {
	r, err := x.a.Record.Get(ctx)
	return wanted.View{Registry: &x.a.Scope.registry, Record: r, Component: x.a.Identity.Component}, err
}
