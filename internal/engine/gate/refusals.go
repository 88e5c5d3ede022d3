package gate

import (
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// KeptError refuses a deletion for good. Pruning then leaves the object, as it leaves one that the policy keeps.
type KeptError struct{ why string }

func (e *KeptError) Error() string { return e.why }

// Kept returns a terminal [KeptError].
func Kept(why string) error { return component.Terminal(&KeptError{why}) }

// IsKept reports whether err is a [KeptError].
func IsKept(err error) bool {
	_, isKept := errors.AsType[*KeptError](err)
	return isKept
}

const reasonInUse = "InUse"

// InUse returns the pending status of a deletion that waits for the object's user. It holds up no other deletion,
// since the user may be among those.
func InUse(used, user object.Ref, retryAfter time.Duration) error {
	return InUseBy(used, user.String(), retryAfter)
}

// InUseBy is InUse for a user that is no object.
func InUseBy(used object.Ref, user string, retryAfter time.Duration) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: reasonInUse, Message: used.String() + " stays while " + user + " uses it: remove that use, or delete the object yourself", RetryAfter: retryAfter,
	}}
}

// IsInUse reports whether err is the result of [InUse].
func IsInUse(err error) bool {
	pending, isPending := component.AsPending(err)
	return isPending && pending.Reason == reasonInUse
}
