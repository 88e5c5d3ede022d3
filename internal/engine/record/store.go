package record

import (
	"context"
	"sync"
)

// Store keeps one scope's record. It is safe for concurrent use.
type Store interface {
	// Get returns the record, which is empty if there is none. The record must not be modified.
	Get(context.Context) (*Record, error)
	// Update stores what change makes of the record. A record without entries is deleted.
	Update(ctx context.Context, change func(*Record)) error
	// Ensure is Update, unless holds is true of the record. That saves an idle reconcile from copying it.
	Ensure(ctx context.Context, holds func(*Record) bool, change func(*Record)) error
}

// Memory returns a store for a scope whose record is not kept in the cluster.
func Memory() Store { return &memory{record: empty} }

// Copy returns a store in memory that begins with r.
func Copy(r *Record) Store { return &memory{record: r} }

type memory struct {
	mu     sync.Mutex
	record *Record
}

func (m *memory) Get(context.Context) (*Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.record, nil
}

func (m *memory) Update(ctx context.Context, change func(*Record)) error {
	return m.Ensure(ctx, func(*Record) bool { return false }, change)
}

func (m *memory) Ensure(_ context.Context, holds func(*Record) bool, change func(*Record)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !holds(m.record) {
		m.record = m.record.changed(change)
	}
	return nil
}

// ReadOnly returns a store that reads from s, and discards every change.
func ReadOnly(s Store) Store { return readOnly{s.Get} }

type readOnly struct {
	get func(context.Context) (*Record, error)
}

func (r readOnly) Get(ctx context.Context) (*Record, error)                      { return r.get(ctx) }
func (readOnly) Update(context.Context, func(*Record)) error                     { return nil }
func (readOnly) Ensure(context.Context, func(*Record) bool, func(*Record)) error { return nil }

// Refusing returns a store that reads from s, and answers a change with refusal.
func Refusing(s Store, refusal error) Store { return refusing{readOnly{s.Get}, refusal} }

type refusing struct {
	readOnly
	refusal error
}

func (r refusing) Update(ctx context.Context, change func(*Record)) error {
	current, err := r.Get(ctx)
	if err != nil || equalEntries(current.changed(change).Components, current.changed(func(*Record) {}).Components) {
		return err
	}
	return r.refusal
}

func (r refusing) Ensure(ctx context.Context, holds func(*Record) bool, _ func(*Record)) error {
	current, err := r.Get(ctx)
	if err != nil || holds(current) {
		return err
	}
	return r.refusal
}
