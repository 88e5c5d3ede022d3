package scope

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/shard"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Record is a scope's access to its record.
type Record struct {
	scope    *Scope
	takeover shard.Takeover
	// isAssuming lets a dry run write the store, which is then a copy.
	isAssuming atomic.Bool

	mu    sync.Mutex
	store *record.Deferring
}

// Config says where and how the record is kept.
func (r *Record) Config() record.Config {
	s := r.scope
	config := record.Config{Scope: s.ID(), Namespace: s.settings.RecordNamespace, Finalizer: s.settings.RecordFinalizer, Holder: s.settings.Holder}
	config.OwnerIsDeleted = s.ownerIsDeleted
	// An owner in another namespace is not deleted with the record's, so no teardown would release that.
	if config.Namespace != s.ID().Namespace {
		config.MustLetGo = func(ctx context.Context) bool { return IsDeleted(ctx, s, s.settings.RecordNamespace) }
	}
	return config
}

// Store returns the store that all attempts share.
func (r *Record) Store() *record.Deferring {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch s := r.scope; {
	case r.store != nil:
	case s.settings.WithoutRecord:
		r.store = record.Defer(record.Memory())
	default:
		r.store = record.Defer(record.ConfigMap(s.reader.Repeating(), s.Cluster().Writer, r.Config()))
	}
	return r.store
}

// Reset is for a target whose connection has changed. Without a configuration, the record is empty and stays in memory.
func (r *Record) Reset(config *record.Config) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.scope; config == nil || s.settings.WithoutRecord {
		r.store = record.Defer(record.Memory())
	} else {
		r.store = record.Defer(record.ConfigMap(s.reader.Repeating(), s.Cluster().Writer, *config))
	}
}

// keepInMemory gives up the ConfigMap, unless another call has replaced current already.
func (r *Record) keepInMemory(current record.Store) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current == r.store {
		r.store = record.Defer(record.Memory())
	}
}

// Assume calls change within a dry run, and lets the scope's later dry runs read what it has done to the record. The
// scope is then good for nothing else.
func (r *Record) Assume(ctx context.Context, change func() error) error {
	current, err := r.Get(ctx)
	if err != nil {
		return err
	}
	r.mu.Lock()
	r.store = record.Defer(record.Copy(current))
	r.mu.Unlock()
	r.isAssuming.Store(true)
	defer r.isAssuming.Store(false)
	return change()
}

// open comes before each use of the record. It returns what is wrong with the scope.
func (r *Record) open(ctx context.Context) error {
	return explain(r.scope, r.openUnexplained(ctx), false)
}

func (r *Record) openUnexplained(ctx context.Context) error {
	s := r.scope
	if s.invalid != nil {
		return s.invalid
	}
	if s.link != nil {
		if err := s.link.Open(ctx); err != nil || !s.link.IsConnected() {
			return err
		}
	}
	if s.key.Shard != "" && !s.settings.WithoutRecord {
		move := shard.Move{Cluster: s.Cluster(), Reader: &s.reader, Scope: s.ID(), Record: r.Config().Ref(), ReadOnly: !runstate.MayWrite(ctx)}
		if err := r.takeover.Ensure(ctx, move); err != nil {
			return err
		}
	}
	return restoreTargetNotes(ctx, s)
}

// Get returns the record, which must not be modified.
func (r *Record) Get(ctx context.Context) (*record.Record, error) {
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	found, err := r.Store().Get(ctx)
	return found, explain(r.scope, err, false)
}

// Flush writes the removals that [Entry.Drop] has put off.
func (r *Record) Flush(ctx context.Context) error {
	if r.scope.invalid != nil || !runstate.MayWrite(ctx) {
		return nil
	}
	return apiclient.RetryOnConflict(func() error { return r.Store().Flush(ctx) })
}
