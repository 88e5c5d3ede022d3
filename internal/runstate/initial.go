package runstate

import "context"

type initialDependencyKey struct{}

// WithInitialDependency returns the context for a node that will be asked whether it has been deployed.
func WithInitialDependency(ctx context.Context) context.Context {
	return context.WithValue(ctx, initialDependencyKey{}, true)
}

// HasInitialDependency reports whether ctx comes from [WithInitialDependency].
func HasInitialDependency(ctx context.Context) bool { return ctx.Value(initialDependencyKey{}) != nil }
