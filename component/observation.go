package component

import (
	"context"
	"errors"
	"time"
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
	// Observe does not block. It returns a terminal error if the goal can no longer be reached.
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
	Warning bool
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
// An error that wraps or joins a PendingError is pending too. If one part of a verb has failed while another is
// pending, return only the failure.
type PendingError struct{ Observation }

func (e *PendingError) Error() string { return "pending: " + e.String() }

// Pending returns a [PendingError].
func Pending(reason, message string) error {
	return &PendingError{Observation{Reason: reason, Message: message}}
}

func isPending(err error) bool {
	_, pending := errors.AsType[*PendingError](err)
	return pending
}

type nonBlockingKey struct{}

// NonBlocking returns a context under which verbs return a [PendingError] where they would wait.
// Steps use it. The mode is in the context so that it passes through wrappers that know only the verbs.
func NonBlocking(ctx context.Context) context.Context {
	return context.WithValue(ctx, nonBlockingKey{}, true)
}

// MayBlock reports whether a verb called with ctx may wait. See [NonBlocking].
func MayBlock(ctx context.Context) bool {
	return ctx.Value(nonBlockingKey{}) == nil
}
