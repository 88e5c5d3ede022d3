// Package bounded calls an author's hook that talks to an application, and so may hang.
package bounded

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/deploykit/deploykit/internal/errs"
)

// DefaultTimeout stands in for a timeout of zero.
const DefaultTimeout = 5 * time.Second

// Get returns when the time is over, even if the hook ignores its context. A panic is an error.
func Get[T any](ctx context.Context, timeout time.Duration, hook func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	timeout = cmp.Or(timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within the Timeout of %s: %w", timeout, context.DeadlineExceeded))
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		r.err = errs.Catch(ctx, func() (err error) {
			r.value, err = hook(ctx)
			return err
		})
		done <- r
	}()
	select {
	case r := <-done:
		if r.err == nil || ctx.Err() == nil {
			return r.value, r.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, context.Cause(ctx)
}

// Do is [Get] for a hook without a result.
func Do(ctx context.Context, timeout time.Duration, hook func(context.Context) error) error {
	_, err := Get(ctx, timeout, func(ctx context.Context) (struct{}, error) { return struct{}{}, hook(ctx) })
	return err
}
