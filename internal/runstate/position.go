package runstate

import "context"

// Position says where a call stands in a reconcile. The zero value is outside any graph.
type Position struct {
	// Step is the engine's, and Node the graph's. Their types are in packages that import this one.
	Step, Node any
	Run        *Run
	// Checks is set while a wait or a step observes a node.
	Checks *Checks
	// HasInitialDependency says that the node will be asked whether it has been deployed.
	HasInitialDependency bool

	slot *slot
}

type positionKey struct{}

// PositionOf returns the position of a call.
func PositionOf(ctx context.Context) Position {
	if p, found := ctx.Value(positionKey{}).(*Position); found {
		return *p
	}
	return Position{}
}

// WithPosition returns a context with what change makes of the position.
func WithPosition(ctx context.Context, change func(*Position)) context.Context {
	p := PositionOf(ctx)
	change(&p)
	return context.WithValue(ctx, positionKey{}, &p)
}
