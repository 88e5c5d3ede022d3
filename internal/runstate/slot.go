package runstate

import (
	"context"
	"sync"
)

// Pool limits how many nodes of one graph act at once.
type Pool struct {
	taken chan struct{}
	// parent is the slot of the node that the graph is nested in. It is held while any node of the graph acts.
	parent *slot
}

// NewPool returns a pool for a graph that runs under ctx, and the context for that graph.
// Call done when the graph has finished.
func NewPool(ctx context.Context, size int) (_ context.Context, _ *Pool, done func()) {
	pool := &Pool{taken: make(chan struct{}, size), parent: slotOf(ctx)}
	ctx, done = WithoutSlot(ctx)
	return ctx, pool, done
}

// Acquire blocks until a slot is free, and returns a context that holds it.
func (p *Pool) Acquire(ctx context.Context) (_ context.Context, release func()) {
	s := &slot{pool: p}
	s.acquire()
	return WithPosition(ctx, func(p *Position) { p.slot = s }), s.release
}

// Yield frees the slot that ctx holds, if any, for the duration of a wait. Resume takes a slot again.
func Yield(ctx context.Context) (resume func()) {
	s := slotOf(ctx)
	s.release()
	return s.acquire
}

// WithoutSlot is [Yield] for a wait that calls other code, which must not free the slot a second time.
func WithoutSlot(ctx context.Context) (_ context.Context, resume func()) {
	if slotOf(ctx) == nil {
		return ctx, func() {}
	}
	return WithPosition(ctx, func(p *Position) { p.slot = nil }), Yield(ctx)
}

// slot is one node's place in a pool. It occupies the pool while it has users.
type slot struct {
	pool  *Pool
	mu    sync.Mutex
	users int
}

func slotOf(ctx context.Context) *slot { return PositionOf(ctx).slot }

func (s *slot) acquire() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users++; s.users == 1 {
		s.pool.parent.acquire()
		s.pool.taken <- struct{}{}
	}
}

func (s *slot) release() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users--; s.users == 0 {
		<-s.pool.taken
		s.pool.parent.release()
	}
}
