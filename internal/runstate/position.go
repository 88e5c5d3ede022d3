package runstate

import "context"

// Position says where a call stands in a reconcile. The zero value is outside any graph.
type Position struct {
	// Step is the engine's, and Node the graph's. Their types are in packages that import this one.
	Step, Node any
	// Target is the engine's key of the target that a call is for. A shared connection chooses its token by that.
	Target any
	Run    *Run
	// Checks is set while a wait or a step observes a node.
	Checks *Checks
	// HasInitialDependency says that the node will be asked whether it has been deployed.
	HasInitialDependency bool
	// Hold is set if the node, or one that it is nested in, goes on although a dependency's restart is held.
	Hold Hold
	// StopUndeclared is set if a hibernation has a record. It stops the components of which only that knows.
	StopUndeclared func(context.Context) error
	// StartsRest says that the caller will start the hibernated workloads that a Deploy leaves stopped.
	StartsRest bool

	slot  *slot
	limit *limit
}

// Hold is a held restart, as the nodes behind it see it.
type Hold struct {
	// Dependency names the node that is held.
	Dependency string
	// ChecksParts says that each part of the component must have been deployed before, or else wait.
	ChecksParts bool
}

// RestartFollower is a part of a built-in component that takes its dependencies' new pods for granted. It waits for a
// held restart in its own graph even if it has been deployed before.
type RestartFollower interface{ FollowsRestart() }

// PositionOf returns the position of a call.
func PositionOf(ctx context.Context) Position {
	return valuesOf(ctx).position
}

// WithPosition returns a context with what change makes of the position.
func WithPosition(ctx context.Context, change func(*Position)) context.Context {
	next := derive(ctx)
	change(&next.position)
	return next
}
