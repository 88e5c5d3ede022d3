package members

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/bounded"
)

// hookError is the failure of a hook that is worth another try.
type hookError struct{ error }

func (e hookError) Unwrap() error { return e.error }

// inspect returns the zero value beside an error.
func (s *Set) inspect(ctx context.Context, pod *corev1.Pod) (Inspection, error) {
	found, err := bounded.Get(ctx, s.Timeout, func(ctx context.Context) (Inspection, error) { return s.Inspect(ctx, pod.DeepCopy()) })
	if err != nil {
		return Inspection{}, err
	}
	return found, nil
}

// hookCall identifies the calls of one hook for one member.
type hookCall struct{ component, hook, member string }

var hookCalls bounded.Calls[hookCall]

// opposites has the hook whose late effect would undo that of another.
var opposites = map[string]string{"Join": "Leave", "Leave": "Join"}

// call does nothing for a nil hook.
func call[T any](ctx context.Context, s *Set, name string, m member, hook func(context.Context, T) error, argument T) error {
	if hook == nil {
		return nil
	}
	id := s.Handle.ID()
	err := hookCalls.Check(hookCall{id, opposites[name], m.name})
	if err == nil {
		err = hookCalls.Do(ctx, hookCall{id, name, m.name}, s.Timeout, func(ctx context.Context) error { return hook(ctx, argument) })
	}
	if pending, isPending := component.AsPending(err); isPending {
		seen := pending.Observation
		seen.Message, seen.Held = fmt.Sprintf("%s of %s: %s", name, m.name, seen), false
		return &component.PendingError{Observation: seen}
	} else if err != nil {
		return hookError{fmt.Errorf("%s of %s: %w", name, m.name, err)}
	}
	return nil
}
