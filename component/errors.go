package component

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

var (
	// ErrNotOurs says that an object or a field belongs to someone else, and was left alone.
	ErrNotOurs = errors.New("not ours")
	// ErrNotBuilt says that Destroy could not build a lazy node, or met one that stands for an error.
	// What it may have deployed is left for the teardown of its scope.
	ErrNotBuilt = errors.New("the node cannot be built, and so cannot be destroyed")
	// ErrMigrated says that Deploy was called on the source of a migration. Restore is the way back.
	ErrMigrated = Terminal(errors.New("migrated away: only Restore deploys here again"))
)

// TerminalError is an error that says whether retrying can help. Ask with [IsTerminal].
type TerminalError interface {
	error
	// Terminal is true if the same call would fail again.
	Terminal() bool
}

// ReasonError is an error that sets the reason in its node's status, and so in the Ready condition.
type ReasonError interface {
	error
	// Reason returns one CamelCase word.
	Reason() string
}

// RetryAfterError is an error that says when to try again, in place of the controller's back-off.
type RetryAfterError interface {
	error
	RetryAfter() time.Duration
}

// Terminal marks err as one that retrying cannot help. It returns nil for nil.
func Terminal(err error) error {
	if err == nil {
		return nil
	}
	return &terminalError{err}
}

type terminalError struct{ error }

func (e *terminalError) Terminal() bool { return true }
func (e *terminalError) Unwrap() error  { return e.error }

// Invalid returns the terminal error for a bad value in the named field.
func Invalid(field, format string, args ...any) error {
	return Terminal(fmt.Errorf("%s: %w", field, fmt.Errorf(format, args...)))
}

// IsTerminal reports whether retrying cannot help. Any error can say so by implementing [TerminalError].
// Joined errors are terminal only if all failures among them are, since a retry can still help the others.
func IsTerminal(err error) bool {
	switch e := err.(type) { //nolint:errorlint // errors.As would settle for one of several joined errors.
	case TerminalError:
		return e.Terminal()
	case interface{ Unwrap() error }:
		return IsTerminal(e.Unwrap())
	case interface{ Unwrap() []error }:
		return !isPending(err) && !slices.ContainsFunc(e.Unwrap(), func(part error) bool { return !IsTerminal(part) && !isPending(part) })
	default:
		return false
	}
}

// TimeoutError says that a wait ended before its goal was reached.
type TimeoutError struct {
	// Last is the last status seen.
	Last Observation
	// Err is the context's error.
	Err error
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("stopped waiting (%v); last status: %s", e.Err, e.Last)
}

func (e *TimeoutError) Unwrap() error { return e.Err }

// ObjectError is an error about one object. Find it with [errors.As].
type ObjectError struct {
	Kind schema.GroupVersionKind
	// Key has no namespace for a cluster-scoped object.
	Key types.NamespacedName
	Err error
}

func (e *ObjectError) Error() string {
	return fmt.Sprintf("%s: %v", Reference{Kind: e.Kind, Key: e.Key}, e.Err)
}

func (e *ObjectError) Unwrap() error { return e.Err }
