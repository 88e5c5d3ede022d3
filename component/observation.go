package component

import (
	"cmp"
	"context"
	"time"

	"github.com/deploykit/deploykit/internal/runstate"
)

// Goal is what a verb leads to.
type Goal string

// The goals of Deploy and Restore, of Destroy, and of Migrate.
const (
	Ready    Goal = "ready"
	Gone     Goal = "gone"
	Migrated Goal = "migrated"
)

// Observer checks once whether a goal is reached. A Wait verb repeats that check until the goal is reached.
type Observer interface {
	// Observe neither blocks nor changes anything. It returns a terminal error if the goal can no longer be reached.
	Observe(context.Context, Goal) (Observation, error)
}

// Observation is the result of one check.
type Observation struct {
	// Done says that the goal is reached.
	Done bool
	// Reason is a CamelCase word, and Message a sentence, on what is still missing. If the goal is
	// reached, they may remark on it, as on objects that were skipped.
	Reason, Message string
	// RetryAfter asks for another check after this time, because no event may announce the change.
	// A step passes it on also if the goal is reached.
	RetryAfter time.Duration
	// Warning says that something is wrong, such as a pod that cannot start, although the goal may still be reached.
	// If the goal is reached, it holds nothing up, as when the last run of a CronJob has failed.
	Warning bool
	// Held says that all is applied but what a gate holds back, such as a restart. The dependants that have been
	// deployed before go on.
	Held bool
}

func (o Observation) String() string {
	switch {
	case o.Reason != "" && o.Message != "":
		return o.Reason + ": " + o.Message
	case o.Reason != "" || o.Message != "":
		return o.Reason + o.Message
	case o.Done:
		return "done"
	default:
		return "not done"
	}
}

// PendingError is returned by a verb that has done all that can be done now, and must be called again.
// A step reports it as a status, not as a failure; a blocking [Graph] calls again by itself.
//
// An error that wraps a PendingError is pending too. One that joins it to a failure is a failure. Ask with [AsPending].
type PendingError struct{ Observation }

func (e *PendingError) Error() string { return "pending: " + e.String() }

// Pending returns a [PendingError].
func Pending(reason, message string) error {
	return &PendingError{Observation{Reason: reason, Message: message}}
}

// AsPending returns the status of an error that only waits. Of joined errors, all must be pending.
func AsPending(err error) (first *PendingError, ok bool) {
	switch e := err.(type) { //nolint:errorlint // errors.As would settle for one of several joined errors.
	case *PendingError:
		return e, true
	case interface{ Unwrap() error }:
		return AsPending(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			pending, isPending := AsPending(part)
			if !isPending {
				return nil, false
			}
			first = cmp.Or(first, pending)
		}
	}
	return first, first != nil
}

func isPending(err error) bool {
	_, pending := AsPending(err)
	return pending
}

// NonBlocking returns a context under which verbs return a [PendingError] where they would wait.
// Steps use it. The mode is in the context so that it passes through wrappers that know only the verbs.
func NonBlocking(ctx context.Context) context.Context {
	if !MayBlock(ctx) {
		return ctx
	}
	return runstate.WithMode(ctx, func(m *runstate.Mode) { m.NonBlocking = true })
}

// MayBlock reports whether a verb called with ctx may wait. See [NonBlocking].
func MayBlock(ctx context.Context) bool {
	return !runstate.ModeOf(ctx).NonBlocking
}
