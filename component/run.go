package component

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// run is one operation on a graph. A node starts when its gates open.
type run struct {
	graph      *Graph
	op         operation
	tasks      []task
	slots      *runstate.Pool
	identities *identities
	// shared is the same for all graphs that are nested in each other.
	shared *runstate.Run
	// progressErr is the first panic of the progress callback. It is guarded by graph.progressMu.
	progressErr error
}

type task struct {
	node    *Node
	after   []edge
	awaited bool
	// next runs after this task, on its goroutine.
	next *task
	// buildErr is why a run in reverse could not build the node.
	buildErr error
	// absent says that the node was never deployed, or is destroyed already.
	absent bool

	acted, reached gate
	// seen is the observation with which the node has reached its goal.
	seen   Observation
	status NodeStatus
	// held says that the node's restart, or that of a dependency, is held. Its gates are then closed, except to
	// nodes that have been deployed before. heldBy is such a dependency.
	held   bool
	heldBy *Node
	// isBehindHold says that the node waits for a held restart, since it has not been deployed before.
	isBehindHold bool
}

// gate lets a node's dependants know, once, whether they may start.
type gate struct {
	decided chan struct{}
	open    bool
}

func (g *gate) decide(open bool) {
	select {
	case <-g.decided:
	default:
		g.open = open
		close(g.decided)
	}
}

func (g *Graph) run(ctx context.Context, op operation) (Report, error) {
	if err := g.validationError(); err != nil {
		return Report{}, err
	}
	ctx, shared, outermost := runstate.Enter(ctx, buildState{g})
	ctx, slots, done := runstate.NewPool(ctx, g.concurrency)
	defer done()
	r := &run{graph: g, op: op, tasks: make([]task, len(g.nodes)), slots: slots, identities: newIdentities(ctx), shared: shared}
	if err := r.prepare(ctx); err != nil {
		return Report{}, shared.RedactError(err)
	}
	if outermost {
		if pending, isPending := r.awaitFormerNodes(ctx); isPending {
			return Report{Observation: pending.Observation}, nil
		}
	}
	r.performAll(ctx)
	if outermost {
		return r.report(shared.Finish(ctx, op.act != nil && !r.reverse()))
	}
	return r.report(nil)
}

func (r *run) reverse() bool { return r.op.goal != Ready }

func (r *run) prepare(ctx context.Context) error {
	var refusals []error
	for i, n := range r.graph.nodes {
		t := &r.tasks[i]
		t.node, t.awaited = n, r.op.awaitAll
		t.acted.decided, t.reached.decided = make(chan struct{}), make(chan struct{})
		n.discardDryRun(ctx)
		if r.reverse() {
			_, t.buildErr = n.ensureBuilt(ctx)
			if t.buildErr != nil && r.op.goal == Gone {
				t.absent = runstate.ModeOf(ctx).SkipsUnbuilt || r.hasLostDependency(ctx, n) && !r.isDestroyExpected(ctx, n)
				t.buildErr = notBuilt(t.buildErr)
			}
		}
		if c := n.built(); c != nil {
			if err := errs.Catch(ctx, func() error { return cmp.Or(r.identities.add(n, c), r.op.admit(ctx, c)) }); err != nil {
				refusals = append(refusals, n.named(err))
			}
		}
		deployed := !r.reverse() && n.hasInitialDependency() && wasDeployed(ctx, n.built())
		for _, e := range n.after {
			e.passed = e.initial && deployed
			r.connect(n, e)
		}
	}
	return errors.Join(refusals...)
}

// hasLostDependency reports whether a dependency of n is gone. Dependencies go after their dependants, so
// then nothing is left of n. A component that calls itself both ready and gone gives no evidence.
func (r *run) hasLostDependency(ctx context.Context, n *Node) bool {
	return slices.ContainsFunc(n.after, func(e edge) bool {
		return r.tasks[e.node.index].absent || !e.node.hasReached(ctx, Ready) && e.node.hasReached(ctx, Gone)
	})
}

func notBuilt(cause error) error {
	if errs.IsOutage(cause) {
		return fmt.Errorf("%w: %w", ErrNotBuilt, cause)
	}
	// Use %v, not %w: a wrapped PendingError would make Destroy retry a build that can never succeed.
	return fmt.Errorf("%w: %v", ErrNotBuilt, cause) //nolint:errorlint // See above.
}

func (r *run) connect(dependant *Node, e edge) {
	off := isOff(dependant.built())
	switch {
	case r.reverse(), off && isOff(e.node.built()):
		dependant, e = e.node, edge{node: dependant}
	case off:
		return // Going away needs nothing to be ready.
	}
	r.tasks[dependant.index].after = append(r.tasks[dependant.index].after, e)
	if !e.weak && !e.passed {
		r.tasks[e.node.index].awaited = true
	}
}

func (r *run) perform(ctx context.Context, t *task) {
	defer t.reached.decide(false)
	defer t.acted.decide(false)

	if blocker := r.blocker(t); blocker != nil {
		r.update(ctx, t, blockedBy(blocker.name))
		return
	}
	if !t.absent {
		if err := errs.Catch(ctx, func() error { return r.advanceAndNote(ctx, t) }); err != nil {
			status := r.statusOf(ctx, err)
			if behind, isBehind := errors.AsType[*behindHoldError](err); isBehind {
				status, t.isBehindHold = blockedBy(behind.dependency), true
			}
			t.held = status.Phase == Waiting && status.Held && !r.reverse()
			r.update(ctx, t, status)
			return
		}
	}
	t.acted.decide(true)
	if t.awaited {
		if isOff(t.node.built()) && !r.reverse() {
			t.seen.Reason = "SwitchedOff"
		}
		r.update(ctx, t, NodeStatus{Phase: Done, Reason: t.seen.Reason, Message: t.seen.Message, RetryAfter: t.seen.RetryAfter, Warning: t.seen.Warning})
		t.held = t.heldBy != nil
		t.reached.decide(!t.held)
	}
}

func blockedBy(dependency string) NodeStatus {
	return NodeStatus{Phase: Blocked, Reason: "Dependency", Message: "waiting for " + dependency}
}

// statusOf calls the methods of the user's error, which can panic too.
func (r *run) statusOf(ctx context.Context, err error) (status NodeStatus) {
	if err := errs.Catch(ctx, func() error { status = StatusOf(r.shared.RedactError(err)); return nil }); err != nil {
		return StatusOf(err)
	}
	return status
}

func (r *run) blocker(t *task) *Node {
	for _, e := range t.after {
		g := &r.tasks[e.node.index].reached
		if e.weak || e.passed {
			g = &r.tasks[e.node.index].acted
		}
		switch <-g.decided; {
		case e.passed:
			continue
		case g.open: // A node that has only to be applied passes on the hold that it is behind.
			t.heldBy = cmp.Or(t.heldBy, r.tasks[e.node.index].heldBy)
			continue
		}
		if !r.tasks[e.node.index].held {
			return e.node
		}
		t.heldBy = e.node
	}
	return nil
}

func (r *run) advance(ctx context.Context, t *task) error {
	if t.buildErr != nil && r.op.goal == hibernated {
		return t.hibernateUnbuilt(ctx)
	} else if t.buildErr != nil {
		return t.buildErr
	}
	if err := repeatWhilePending(ctx, func() error { return r.act(ctx, t) }); err != nil {
		return err
	}
	if MayBlock(ctx) && r.op.act != nil {
		r.update(ctx, t, NodeStatus{Phase: Waiting})
	}
	t.acted.decide(true)
	if !t.awaited || r.op.goal == hibernated {
		return nil
	}
	if MayBlock(ctx) {
		return await(ctx, t.node.built(), r.op.goal)
	}
	seen, err := check(ctx, t.node.built(), r.op.goal)
	if err == nil && !seen.Done {
		return &PendingError{seen}
	}
	t.seen = seen
	return err
}

func (r *run) act(ctx context.Context, t *task) error {
	ctx, release := r.slots.Acquire(ctx)
	defer release()
	if err := ctx.Err(); err != nil && r.op.act != nil {
		return err
	}

	c := t.node.built()
	if c == nil {
		var err error
		if c, err = t.node.ensureBuilt(ctx); err != nil {
			return err
		}
		if err := cmp.Or(r.identities.addLazy(t.node, c), r.op.admit(ctx, c)); err != nil {
			return err
		}
	}
	if r.op.act == nil {
		return nil
	}
	ctx, err := r.op.passHold(ctx, c, t.heldBy)
	if err != nil {
		return err
	}
	if err := r.expectDestroy(ctx, t.node, c); err != nil {
		return err
	}
	r.update(ctx, t, NodeStatus{Phase: Running})
	return r.op.act(r.identities.enclose(ctx, t.node), c)
}

func (r *run) update(ctx context.Context, t *task, status NodeStatus) {
	status.Name, status.Message = t.node.name, r.shared.Redact(status.Message)
	t.status = status

	g := r.graph
	g.statusMu.Lock()
	previous := t.node.status
	t.node.status = status
	g.statusMu.Unlock()

	if g.progress != nil && (previous.Phase != status.Phase || previous.Message != status.Message) {
		// A lock of its own, so that the callback may print the graph.
		g.progressMu.Lock()
		defer g.progressMu.Unlock()
		r.progressErr = cmp.Or(r.progressErr, errs.Catch(ctx, func() error { g.progress(status); return nil }))
	}
}

// report sums up the nodes, and what came of the pruning that was deferred to the end of the run.
func (r *run) report(pruneErrs []error) (Report, error) {
	report := Report{Observation: Observation{Done: true}, acted: true, Nodes: make([]NodeStatus, 0, len(r.tasks))}
	var failures []error
	for i := range r.tasks {
		t := &r.tasks[i]
		report.add(t.status)
		report.acted, report.isBehindHold = report.acted && t.acted.open, report.isBehindHold || t.isBehindHold
		if t.status.Err != nil {
			failures = append(failures, t.node.named(t.status.Err))
		}
	}
	report.summarize()
	for _, err := range pruneErrs {
		status := StatusOf(err)
		report.holdUp(status)
		failures = append(failures, status.Err)
	}
	if r.progressErr != nil {
		err := fmt.Errorf("progress callback: %w", r.progressErr)
		report.holdUp(StatusOf(err))
		failures = append(failures, err)
	}
	return report, errs.Brief(r.shared.RedactError(errors.Join(failures...)))
}
