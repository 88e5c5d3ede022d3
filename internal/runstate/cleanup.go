package runstate

import "context"

type cleanupsKey struct{}

// WithCleanups returns a context under which [AtEnd] waits for the call of end. It is for one goroutine.
func WithCleanups(ctx context.Context) (_ context.Context, end func()) {
	var cleanups []func()
	return context.WithValue(ctx, cleanupsKey{}, &cleanups), func() {
		for _, cleanup := range cleanups {
			cleanup()
		}
	}
}

// AtEnd runs cleanup at the end of the reconcile, or now if ctx does not come from [WithCleanups].
func AtEnd(ctx context.Context, cleanup func()) {
	if cleanups, found := ctx.Value(cleanupsKey{}).(*[]func()); found {
		*cleanups = append(*cleanups, cleanup)
	} else {
		cleanup()
	}
}
