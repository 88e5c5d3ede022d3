package scope

import (
	"context"
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/remarks"
	"github.com/deploykit/deploykit/internal/runstate"
)

// errReadOnly answers a write under Observe. The check is run again where it may write: see [runstate.Checks].
var errReadOnly = component.Pending("NotWritten", "the check has something to write, which Observe leaves to a step or a wait")

var readOnlyGates = []gate.Gate{gate.Func(func(context.Context, gate.Write) error { return errReadOnly })}

// Observe checks once whether the component has reached goal, and if not, why. It changes nothing.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	seen, err := AsObservation(look(ctx, c, goal))
	if seen.Done && goal == component.Ready {
		seen.Reason, seen.Message = describeSkipped(skippedBy(c))
		if remark := c.progress.remark.Load(); remark != nil && remark.Message != "" {
			seen.Reason, seen.Message, seen.Warning = remark.Reason, remark.Message, remark.Warning
		}
		if review := c.progress.review.Load(); review != nil {
			seen = remarks.Join(seen, *review)
		}
	}
	seen.RetryAfter = delay.Earlier(seen.RetryAfter, c.progress.retry.Get())
	return seen, err
}

// look runs a check in an attempt that cannot write, unless the caller has run it for real since the last look.
func look(ctx context.Context, c *Component, goal component.Goal) error {
	checks, call := runstate.PositionOf(ctx).Checks, c.callFor(goal).Diagnosing()
	if verdicts := checks.Verdicts(); len(verdicts) > 0 {
		if verdict, found := verdicts[checkOf(c, goal)]; found {
			return verdict
		}
	}
	var isBehind bool
	err := call.Try(runstate.WithMode(ctx, func(m *runstate.Mode) { m.ReadOnly = true }), func(ctx context.Context, a *Attempt) error {
		err := checkFor(goal)(ctx, a)
		isBehind = a.isBehind || errors.Is(err, errReadOnly)
		return err
	})
	if isBehind {
		isSwitchedOff := runstate.ModeOf(ctx).SwitchedOff // The caller runs the check outside the wrapper that has said so.
		checks.PutOff(checkOf(c, goal), func(ctx context.Context) error {
			return call.Try(runstate.WithMode(ctx, func(m *runstate.Mode) { m.SwitchedOff = isSwitchedOff }), checkFor(goal))
		})
	}
	return err
}

// checkOf goes by the identity, since a user's Observe may build the component anew each time.
func checkOf(c *Component, goal component.Goal) runstate.Check {
	return runstate.Check{Component: c.Identity(), Goal: string(goal)}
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

// AsObservation turns the result of a check into that of Observe.
func AsObservation(err error) (component.Observation, error) {
	if pending, ok := component.AsPending(err); ok {
		return pending.Observation, nil
	}
	return component.Observation{Done: err == nil}, err
}

// Remark sets the reason and message of a component that is ready.
func Remark(a *Attempt, reason, message string) {
	remark(a, component.Observation{Reason: reason, Message: message})
}

// Warn is [Remark] for something that is wrong, but holds up no dependant.
func Warn(a *Attempt, reason, message string) {
	remark(a, component.Observation{Reason: reason, Message: message, Warning: true})
}

func remark(a *Attempt, seen component.Observation) {
	if !a.IsDryRun() && a.Component != nil {
		seen.Message = a.Scope.Redact(seen.Message)
		a.Component.progress.remark.Store(&seen)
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
