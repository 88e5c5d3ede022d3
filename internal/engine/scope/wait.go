package scope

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

// Wait blocks until the component has reached goal, or no longer can.
func (c *Component) Wait(ctx context.Context, goal component.Goal) error {
	if goal == component.Ready {
		return waitFor(ctx, c.callFor(goal), progressAndCheck)
	}
	return waitFor(ctx, c.callFor(goal), checkFor(goal))
}

// progressAndCheck fails if someone has undone what Deploy did, since only another Deploy would help.
func progressAndCheck(ctx context.Context, a *Attempt) error {
	c := a.Component
	_, err := c.objects.Load(ctx)
	if err == nil && c.definition.Progress != nil {
		err = c.definition.Progress(ctx, a)
	}
	if err == nil {
		err = checkReady(ctx, a)
	}
	lost, found := errors.AsType[*readiness.UndeployedError](err)
	if latest := c.progress.deployed.Load(); found && latest != nil && record.Contains(latest.applied, lost.Ref.ID()) && component.MayBlock(ctx) {
		return lost.Ref.Wrap(errUndone)
	}
	return err
}

// retryVerb runs a verb again for as long as it is pending.
func retryVerb(ctx context.Context, call Call, verb Hook) error {
	if !component.MayBlock(ctx) {
		return call.Diagnosing().Try(ctx, verb)
	}
	return call.Named(whilePending(ctx, call.component, func(ctx context.Context) error { return call.TryUnnamed(ctx, verb) }))
}

// waitFor is retryVerb that also rides out an outage, and names the cause of a timeout.
func waitFor(ctx context.Context, call Call, observe Hook) error {
	if !component.MayBlock(ctx) {
		return call.Diagnosing().Try(ctx, observe)
	}
	var last component.Observation
	err := whilePending(ctx, call.component, func(ctx context.Context) error {
		switch seen, err := AsObservation(call.TryUnnamed(ctx, observe)); {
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
		timeout.Last = diagnoseTimeout(ctx, call, observe, timeout.Last)
	}
	return call.Named(err)
}

// whilePending calls try until it is no longer pending, each time that something changes that the scope has read.
func whilePending(ctx context.Context, c *Component, try func(context.Context) error) error {
	changed, cache, reader := make(chan struct{}, 1), c.scope.factory.cluster.Cache, c.scope.key.ScopeKey
	cache.Subscribe(reader, changed)
	defer cache.Unsubscribe(reader, changed)
	ctx, cancel := withTimeout(ctx, c)
	defer cancel()
	for {
		err := try(ctx)
		pending, isPending := component.AsPending(err)
		if !isPending {
			return err
		}
		if !sleep(ctx, changed, timer(c, pending.Observation)) {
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

func withTimeout(ctx context.Context, c *Component) (context.Context, context.CancelFunc) {
	if _, limited := ctx.Deadline(); limited && c.definition.Timeout <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, cmp.Or(max(c.definition.Timeout, 0), c.scope.Cluster().WaitTimeout))
}

// timer returns nil if events are enough.
func timer(c *Component, last component.Observation) <-chan time.Time {
	interval := c.definition.Interval
	if cluster := c.scope.Cluster(); interval <= 0 && !cluster.Capabilities.Watch {
		interval = cluster.PollInterval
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
func diagnoseTimeout(ctx context.Context, call Call, observe Hook, last component.Observation) component.Observation {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), diagnosisTimeout)
	defer cancel()
	if pending, ok := component.AsPending(call.Diagnosing().TryUnnamed(ctx, observe)); ok {
		return pending.Observation
	}
	return last
}
