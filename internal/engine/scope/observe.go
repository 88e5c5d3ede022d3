package scope

import (
	"context"
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/runstate"
)

// errReadOnly answers a write under Observe. The check is run again where it may write: see [catchUp].
var errReadOnly = component.Pending("NotWritten", "the check has something to write, which Observe leaves to a step or a wait")

var readOnlyGates = []gate.Gate{gate.Func(func(context.Context, gate.Write) error { return errReadOnly })}

// Observe checks once whether the component has reached goal, and if not, why. It changes nothing.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.ReadOnly = true })
	seen, err := AsObservation(c.Call().Diagnosing().Try(ctx, func(ctx context.Context, a *Attempt) error {
		err := checkFor(goal)(ctx, a)
		if a.isBehind || errors.Is(err, errReadOnly) {
			c.progress.behind.Store(new(goal))
		}
		return err
	}))
	if seen.Done && goal == component.Ready {
		seen.Reason, seen.Message = describeSkipped(skippedBy(c))
		if remark := c.progress.remark.Load(); remark != nil && remark.Message != "" {
			seen.Reason, seen.Message = remark.Reason, remark.Message
		}
	}
	seen.RetryAfter = delay.Earlier(seen.RetryAfter, c.progress.retry.Get())
	return seen, err
}

// WriteOrPutOff calls write, unless the attempt may only look. It is for a write that the result of a check does not
// depend on.
func WriteOrPutOff(a *Attempt, write func() error) error {
	if a.mode.ReadOnly && !a.IsDryRun() {
		a.isBehind = true
		return nil
	}
	return write()
}

// catchUp does the writes that Observe has left out, if the component is still after that goal. A step needs that,
// since it may be the owner's last. The node has reported the check's verdict already.
func catchUp(ctx context.Context, c *Component) error {
	goal := c.progress.behind.Swap(nil)
	if goal == nil || *goal == component.Ready && c.progress.deployed.Load() == nil {
		return nil
	}
	if err := c.Call().Try(ctx, checkFor(*goal)); !apiclient.IsPending(err) && !component.IsTerminal(err) {
		return err
	}
	return nil
}

// AsObservation turns the result of a check into that of Observe.
func AsObservation(err error) (component.Observation, error) {
	if pending, ok := component.AsPending(err); ok {
		return pending.Observation, nil
	}
	return component.Observation{Done: err == nil}, err
}

// Remark sets the reason and message of a component that is ready.
func Remark(a *Attempt, reason, message string) {
	if !a.IsDryRun() && a.Component != nil {
		a.Component.progress.remark.Store(&component.Observation{Reason: reason, Message: a.Scope.Redact(message)})
	}
}

// RetryAfter asks for another reconcile, or in a dry run for another plan.
func RetryAfter(a *Attempt, d time.Duration) {
	if a.IsDryRun() {
		a.mode.DryRun.Retry.Ask(d)
	} else {
		a.Component.progress.retry.Ask(d)
	}
}
