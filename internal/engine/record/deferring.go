package record

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Deferring is a [Store] that can put off the removal of entries, so that destroying n components does not write
// the record n times. Its readers no longer see those entries. A crash leaves them in the cluster, and the next
// teardown finds their objects gone.
type Deferring struct {
	store Store
	// writing is held during an update that removes entries, so that an entry is not removed again after it has been added anew.
	writing sync.Mutex

	mu      sync.Mutex
	dropped map[string]bool
	// view is stored without the dropped entries.
	stored, view *Record
}

// Defer wraps a store.
func Defer(s Store) *Deferring { return &Deferring{store: s} }

// Drop removes an entry with the next write.
func (d *Deferring) Drop(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.dropped == nil {
		d.dropped = map[string]bool{}
	}
	if d.dropped[name] = true; d.view != nil {
		d.view = d.view.without(func(e *Entry) bool { return e.Name == name })
	}
}

// Flush writes the removals that have been put off, if there are any.
func (d *Deferring) Flush(ctx context.Context) error {
	if d.isClean() {
		return nil
	}
	return d.Update(ctx, func(*Record) {})
}

// Get implements [Store].
func (d *Deferring) Get(ctx context.Context) (*Record, error) {
	if d.isClean() {
		return d.store.Get(ctx)
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	stored, err := d.store.Get(ctx)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if stored != d.stored {
		d.stored, d.view = stored, stored.without(func(e *Entry) bool { return d.dropped[e.Name] })
	}
	return d.view, nil
}

// Update implements [Store].
func (d *Deferring) Update(ctx context.Context, change func(*Record)) error {
	if d.isClean() { // Such updates may share a write.
		return d.store.Update(ctx, change)
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	d.mu.Lock()
	dropped := maps.Clone(d.dropped)
	d.mu.Unlock()
	err := d.store.Update(ctx, func(r *Record) {
		for name := range dropped {
			if e := r.Entry(name); e != nil {
				*e = Entry{Name: name}
			}
		}
		change(r)
	})
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		maps.DeleteFunc(d.dropped, func(name string, _ bool) bool { return dropped[name] })
		d.stored, d.view = nil, nil
	}
	return err
}

// Ensure implements [Store].
func (d *Deferring) Ensure(ctx context.Context, holds func(*Record) bool, change func(*Record)) error {
	if !d.isClean() {
		r, err := d.Get(ctx)
		if err != nil {
			return err
		}
		if !holds(r) {
			return d.Update(ctx, change)
		}
	}
	return d.store.Ensure(ctx, holds, change)
}

func (d *Deferring) isClean() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.dropped) == 0
}

func (r *Record) without(isDropped func(*Entry) bool) *Record {
	return &Record{Components: slices.DeleteFunc(slices.Clone(r.Components), isDropped)}
}
