package runstate

import "context"

type skipUnbuiltKey struct{}

// WithoutUnbuilt returns a context under which a graph's Destroy passes over the nodes that cannot be
// built. It is for a caller that has removed their objects by the scope's record.
func WithoutUnbuilt(ctx context.Context) context.Context {
	return context.WithValue(ctx, skipUnbuiltKey{}, true)
}

// SkipsUnbuilt reports whether ctx comes from [WithoutUnbuilt].
func SkipsUnbuilt(ctx context.Context) bool { return ctx.Value(skipUnbuiltKey{}) != nil }
