package kube

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// entry returns the component's entry in the record, which is blank if there is none. It must not be modified.
func (a *attempt) entry(ctx context.Context) (*record.Entry, error) {
	r, err := a.record.Get(ctx)
	if err == nil {
		if e := r.Entry(a.id.Component); e != nil {
			return e, nil
		}
	}
	return &record.Entry{}, err
}

func (a *attempt) updateEntry(ctx context.Context, change func(*record.Entry)) error {
	return a.record.Update(ctx, func(r *record.Record) { change(a.scope.registry.entry(r, a.id.Component)) })
}

func (a *attempt) dropEntry(ctx context.Context) error {
	r, err := a.record.Get(ctx)
	if err != nil {
		return err
	}
	switch e := r.Entry(a.id.Component); {
	case e == nil && len(r.Components) > 0:
		return nil
	case e != nil && len(r.Components) > 1 && a.mayDropLater(ctx, e):
		a.scope.recordStore().Drop(e.Name)
		return nil
	default:
		return a.updateEntry(ctx, func(e *record.Entry) { *e = record.Entry{Name: e.Name} })
	}
}

// mayDropLater holds if the caller ends with [Scope.flushRecord], and a crash before that would repeat no hook.
func (a *attempt) mayDropLater(ctx context.Context, e *record.Entry) bool {
	return !a.isDryRun() && !e.External && (a.component == nil || runstate.From(ctx) != nil && a.component.definition.Destroy == nil)
}

// flushRecord writes the removals that dropEntry has put off.
func (s *Scope) flushRecord(ctx context.Context) error {
	if s.invalid != nil || runstate.IsDryRun(ctx) {
		return nil
	}
	return retryOnConflict(func() error { return s.recordStore().Flush(ctx) })
}

// addToRecord makes sure that the record lists items, before they are written.
func (a *attempt) addToRecord(ctx context.Context, items []record.Item) error {
	if len(items) == 0 {
		return nil
	}
	a.mu.Lock()
	a.applied = append(a.applied, items...)
	a.mu.Unlock()
	registry, name := &a.scope.registry, a.id.Component
	return a.record.Ensure(ctx, func(r *record.Record) bool { return r.Entry(name).Lists(items) }, func(r *record.Record) {
		registry.addDeclared(r)
		registry.entry(r, name).Add(items)
	})
}

func (a *attempt) markExternal(ctx context.Context) error {
	if e, err := a.entry(ctx); err != nil || e.External {
		return err
	}
	return a.updateEntry(ctx, func(e *record.Entry) { e.External = true })
}
