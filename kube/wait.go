package kube

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
)

const (
	// explainTimeout is how long a wait that has timed out may take to find out why.
	explainTimeout = 3 * time.Second
	// outageRetry is how soon a wait looks again when the server could not be reached.
	outageRetry = 500 * time.Millisecond
)

// Wait blocks until the component is ready, or can no longer become so.
func (c *Component) Wait(ctx context.Context) error { return c.repeat(ctx, observeReady, true) }

// WaitCleanup blocks until the component's objects are gone.
func (c *Component) WaitCleanup(ctx context.Context) error { return c.repeat(ctx, observeGone, true) }

// WaitMigrate blocks until the component is passive.
func (c *Component) WaitMigrate(ctx context.Context) error {
	return c.repeat(ctx, observeMigrated, true)
}

// Observe looks once whether the component has reached goal, and if not, why.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	look := observeReady
	switch goal {
	case component.Gone:
		look = observeGone
	case component.Migrated:
		look = observeMigrated
	case component.Ready:
	}
	return asObservation(c.Do(ctx, explained(look)))
}

func explained(look Hook) Hook {
	return func(ctx context.Context, h *Handle) error {
		h.explaining = true
		return look(ctx, h)
	}
}

func asObservation(err error) (component.Observation, error) {
	if pending, ok := errors.AsType[*component.PendingError](err); ok {
		return pending.Observation, nil
	}
	return component.Observation{Done: err == nil}, err
}

// repeat calls do until it is no longer pending, each time that something changes that the scope has read.
// A wait, unlike a verb that writes, also rides out an outage.
func (c *Component) repeat(ctx context.Context, do Hook, isWait bool) error {
	if !component.MayBlock(ctx) {
		return c.Do(ctx, explained(do))
	}
	changed := make(chan struct{}, 1)
	defer c.scope.cluster.wakers.listen(c.scope.key, func(scopeKey) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	ctx, cancel := c.limit(ctx)
	defer cancel()

	var last component.Observation
	for {
		err := c.attempt(ctx, do)
		pending, isPending := errors.AsType[*component.PendingError](err)
		switch {
		case isPending:
			last = pending.Observation
		case err == nil, !isWait, ctx.Err() == nil && !passing(err):
			return c.named(err)
		case ctx.Err() == nil:
			last = component.Observation{Reason: "Unreachable", Message: err.Error(), RetryAfter: outageRetry}
		}
		select {
		case <-changed:
		case <-c.nextLook(last):
		case <-ctx.Done():
			if isWait && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				last = c.lastWord(ctx, do, last)
			}
			return c.named(&component.TimeoutError{Last: last, Err: ctx.Err()})
		}
	}
}

func (c *Component) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, limited := ctx.Deadline(); limited && c.definition.Timeout <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, cmp.Or(max(c.definition.Timeout, 0), c.scope.cluster.options.WaitTimeout))
}

// nextLook returns nil if events are enough.
func (c *Component) nextLook(last component.Observation) <-chan time.Time {
	interval := c.definition.Interval
	if cluster := c.scope.cluster; interval <= 0 && !cluster.cache.Watching() {
		interval = cluster.options.PollInterval
	}
	if last.RetryAfter > 0 && (interval <= 0 || last.RetryAfter < interval) {
		interval = last.RetryAfter
	}
	if interval <= 0 {
		return nil
	}
	return time.After(interval)
}

// lastWord spends the requests on a cause that a wait saves for as long as it may still succeed.
func (c *Component) lastWord(ctx context.Context, look Hook, last component.Observation) component.Observation {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), explainTimeout)
	defer cancel()
	if pending, ok := errors.AsType[*component.PendingError](c.attempt(ctx, explained(look))); ok {
		return pending.Observation
	}
	return last
}
