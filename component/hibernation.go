package component

import (
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Hibernator stops what a component runs, and keeps all its data. The next Deploy starts it again.
type Hibernator interface {
	// Hibernate returns nil once all has stopped, and may return a [PendingError] until then. It is repeated for as long
	// as the hibernation lasts: also before the first Deploy, and when the component's dependencies have stopped.
	Hibernate(context.Context) error
}

// hibernated is no goal for an [Observer], which may not know it. The verb itself says when it is reached.
const hibernated Goal = "hibernated"

var hibernating = operation{act: hibernate, goal: hibernated, awaitAll: true}

// hibernate passes over a component that has nothing to stop.
func hibernate(ctx context.Context, c Deployer) error {
	if hibernator, ok := c.(Hibernator); ok {
		return hibernator.Hibernate(ctx)
	}
	return nil
}

// Hibernate stops every node that is a [Hibernator], each after those that depend on it have stopped.
func (g *Graph) Hibernate(ctx context.Context) error { return g.act(ctx, hibernating) }

// StepHibernate is Hibernate without blocking. See [Graph.Step]. It fails at a node that cannot be built, and knows of
// none that has left the graph: Scope.Hibernate of package kube stops those too.
func (g *Graph) StepHibernate(ctx context.Context) (Report, error) { return g.step(ctx, hibernating) }

// Hibernate calls Inner.
func (w Wrapper) Hibernate(ctx context.Context) error { return w.complete().Hibernate(ctx) }

// Hibernate calls HibernateFunc.
func (f Funcs) Hibernate(ctx context.Context) error { return callIfSet(ctx, f.HibernateFunc) }

// Hibernate goes in reverse. It also stops a component that is switched off, which only a later Deploy destroys.
func (s *sequence) Hibernate(ctx context.Context) error {
	if err := checkReachable(s); err != nil {
		return err
	}
	for _, c := range slices.Backward(s.all) {
		if err := errs.Catch(ctx, func() error { return hibernate(ctx, c) }); err != nil {
			return err
		}
	}
	return nil
}

// awaitFormerNodes is pending until the nodes have stopped that have left the graph. They go first, since they may
// depend on any other. Their errors hold up no other node, and the caller meets them again.
func (r *run) awaitFormerNodes(ctx context.Context) (_ *PendingError, isPending bool) {
	if stop := runstate.PositionOf(ctx).StopUndeclared; stop != nil && r.op.goal == hibernated && r.shared.AllBuilt() {
		return AsPending(stop(ctx))
	}
	return nil, false
}

// hibernateUnbuilt leaves a node to the record, since its build function may need what has stopped.
func (t *task) hibernateUnbuilt(ctx context.Context) error {
	stop := runstate.PositionOf(ctx).StopUndeclared
	if stop == nil {
		return fmt.Errorf("the node cannot be built, and so cannot be stopped: %v", t.buildErr) //nolint:errorlint // A pending build would wait for ever.
	}
	t.seen = Observation{Reason: "NotBuilt", Message: "the node cannot be built, so what the record lists has been stopped"}
	return stop(ctx)
}
