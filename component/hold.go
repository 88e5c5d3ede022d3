package component

import (
	"context"

	"github.com/deploykit/deploykit/internal/runstate"
)

// This file is about the dependants of a node whose restart is held. Those that have been deployed before go on, and
// a first deployment waits, however deeply it is nested.

// behindHoldError blocks a node, and the nodes that it is nested in. Unlike a held node, it lets no dependant go on.
type behindHoldError struct{ dependency string }

func (e *behindHoldError) Error() string {
	return "a first deployment waits for the held restart of " + e.dependency
}

// passHold returns the context for the operation on c, unless c must wait. Dependency is the node of c's own graph
// that is held, or nil.
func (op operation) passHold(ctx context.Context, c Deployer, dependency *Node) (context.Context, error) {
	hold := runstate.PositionOf(ctx).Hold
	if dependency != nil {
		hold = runstate.Hold{Dependency: dependency.name, ChecksParts: true}
	}
	switch _, follows := c.(runstate.RestartFollower); {
	case !hold.ChecksParts, op.goal != Ready:
		return ctx, nil
	case follows && dependency != nil:
		return ctx, &behindHoldError{hold.Dependency}
	case isOff(c), wasDeployed(ctx, c):
		_, speaksForParts := c.(DeployedChecker)
		hold.ChecksParts = !speaksForParts && !isOff(c)
		return runstate.WithPosition(ctx, func(p *runstate.Position) { p.Hold = hold }), nil
	default:
		return ctx, &behindHoldError{hold.Dependency}
	}
}
