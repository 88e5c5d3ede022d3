package runstate

import (
	"context"
	"sync"
	"time"
)

// limit is the time that a step has left.
type limit struct {
	mu     sync.Mutex
	timer  *time.Timer
	end    time.Time
	left   time.Duration
	pauses int
}

// WithLimit returns a context that ends with cause after d, not counting the time under [PauseLimit].
func WithLimit(ctx context.Context, d time.Duration, cause error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	l := &limit{timer: time.AfterFunc(d, func() { cancel(cause) }), end: time.Now().Add(d)}
	return WithPosition(ctx, func(p *Position) { p.limit = l }), func() {
		l.timer.Stop()
		cancel(nil)
	}
}

// PauseLimit is for work that has a longer limit of its own, and would start over if it were interrupted.
func PauseLimit(ctx context.Context) (resume func()) {
	l := PositionOf(ctx).limit
	if l == nil {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pauses++; l.pauses == 1 {
		l.timer.Stop()
		l.left = time.Until(l.end)
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.pauses--; l.pauses == 0 {
			l.end = time.Now().Add(l.left)
			l.timer.Reset(l.left)
		}
	}
}
