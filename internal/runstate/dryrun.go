package runstate

import "context"

type dryRunKey struct{}

// WithDryRun returns a context under which the engine writes nothing, at any depth of nested calls.
func WithDryRun(ctx context.Context) context.Context {
	return context.WithValue(ctx, dryRunKey{}, true)
}

// IsDryRun reports whether ctx comes from [WithDryRun].
func IsDryRun(ctx context.Context) bool { return ctx.Value(dryRunKey{}) != nil }

type rehearsalKey struct{}

// WithRehearsal is WithDryRun under which reads see what earlier calls would have written.
func WithRehearsal(ctx context.Context) context.Context {
	return context.WithValue(WithDryRun(ctx), rehearsalKey{}, true)
}

// IsRehearsal reports whether ctx comes from [WithRehearsal].
func IsRehearsal(ctx context.Context) bool { return ctx.Value(rehearsalKey{}) != nil }
