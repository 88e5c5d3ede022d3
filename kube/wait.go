package kube

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

const (
	// diagnosisTimeout is how long a wait that has timed out may take to find out why.
	diagnosisTimeout = 3 * time.Second
	// outageRetry is how soon a wait looks again when the server could not be reached.
	outageRetry = 500 * time.Millisecond
)

var errUndone = errors.New("someone has deleted or reverted what Deploy wrote: call Deploy again")

// Wait blocks until the component is ready, or can no longer become so. If someone undoes what this
// component's Deploy has done, Wait returns a retryable error, since only another Deploy would help.
func (c *Component) Wait(ctx context.Context) error {
	return c.waitFor(ctx, func(ctx context.Context, a *attempt) error {
		err := observeReady(ctx, a)
		lost, found := errors.AsType[*readiness.UndeployedError](err)
		if applied := c.progress.applied.Load(); found && applied != nil && record.Contains(*applied, lost.Ref.ID()) && component.MayBlock(ctx) {
			return lost.Ref.Wrap(errUndone)
		}
		return err
	})
}

// WaitCleanup blocks until the component's objects are gone.
func (c *Component) WaitCleanup(ctx context.Context) error { return c.waitFor(ctx, observeGone) }

// WaitMigrate blocks until the component is passive.
func (c *Component) WaitMigrate(ctx context.Context) error { return c.waitFor(ctx, observeMigrated) }

// retryVerb runs a verb again for as long as it is pending.
func (c *Component) retryVerb(ctx context.Context, verb step) error {
	call := c.call()
	if !component.MayBlock(ctx) {
		return call.diagnosing().try(ctx, verb)
	}
	return call.named(c.whilePending(ctx, func(ctx context.Context) error { return call.tryUnnamed(ctx, verb) }))
}

// waitFor is retryVerb that also rides out an outage, and names the cause of a timeout.
func (c *Component) waitFor(ctx context.Context, observe step) error {
	call := c.call()
	if !component.MayBlock(ctx) {
		return call.diagnosing().try(ctx, observe)
	}
	var last component.Observation
	err := c.whilePending(ctx, func(ctx context.Context) error {
		switch seen, err := asObservation(call.tryUnnamed(ctx, observe)); {
		case seen.Done:
			return nil
		case err == nil:
			last = seen
		case ctx.Err() != nil: // The last status says more than an interrupted request.
		case errs.IsOutage(err):
			last = component.Observation{Reason: "Unreachable", Message: err.Error(), RetryAfter: outageRetry}
		default:
			return err
		}
		return &component.PendingError{Observation: last}
	})
	if timeout, ok := err.(*component.TimeoutError); ok && errors.Is(timeout.Err, context.DeadlineExceeded) { //nolint:errorlint // Not one that a hook has wrapped.
		timeout.Last = c.diagnoseTimeout(ctx, observe, timeout.Last)
	}
	return call.named(err)
}

// whilePending calls try until it is no longer pending, each time that something changes that the scope has read.
func (c *Component) whilePending(ctx context.Context, try func(context.Context) error) error {
	changed := make(chan struct{}, 1)
	defer c.scope.cluster.cache.Subscribe(c.scope.id.ScopeKey, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	for {
		err := try(ctx)
		pending, isPending := errors.AsType[*component.PendingError](err)
		if !isPending {
			return err
		}
		if !sleep(ctx, changed, c.timer(pending.Observation)) {
			return &component.TimeoutError{Last: pending.Observation, Err: ctx.Err()}
		}
	}
}

// sleep reports whether a channel has fired before ctx ended. Meanwhile the node holds no slot of its graph.
func sleep(ctx context.Context, changed <-chan struct{}, timer <-chan time.Time) bool {
	defer runstate.Yield(ctx)()
	select {
	case <-changed:
	case <-timer:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (c *Component) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, limited := ctx.Deadline(); limited && c.definition.Timeout <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, cmp.Or(max(c.definition.Timeout, 0), c.scope.cluster.options.WaitTimeout))
}

// timer returns nil if events are enough.
func (c *Component) timer(last component.Observation) <-chan time.Time {
	interval := c.definition.Interval
	if cluster := c.scope.cluster; interval <= 0 && !cluster.capabilities.Watch {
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

// diagnoseTimeout runs the check once more after a timeout, now listing pods and events, so that the error
// can name the cause. Earlier checks skip those requests.
func (c *Component) diagnoseTimeout(ctx context.Context, observe step, last component.Observation) component.Observation {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), diagnosisTimeout)
	defer cancel()
	if pending, ok := errors.AsType[*component.PendingError](c.call().diagnosing().tryUnnamed(ctx, observe)); ok {
		return pending.Observation
	}
	return last
}
