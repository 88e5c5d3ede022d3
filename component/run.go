package component

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
)

// run is one operation on a graph. Each node has a goroutine, which starts when its gates open.
type run struct {
	graph *Graph
	op    operation
	tasks []task
	slots chan struct{}
}

type task struct {
	node    *Node
	after   []edge
	awaited bool
	// buildErr is why a run in reverse could not build the node.
	buildErr error
	// absent says that the node was never deployed, or is destroyed already.
	absent bool

	acted, reached gate
	status         NodeStatus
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
	if err := g.mistake(); err != nil {
		return Report{}, err
	}
	r := &run{graph: g, op: op, tasks: make([]task, len(g.nodes)), slots: make(chan struct{}, g.concurrency)}
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	var wg sync.WaitGroup
	for i := range r.tasks {
		wg.Go(func() { r.perform(ctx, &r.tasks[i]) })
	}
	wg.Wait()
	return r.report()
}

func (r *run) reverse() bool { return r.op.goal != Ready }

func (r *run) prepare(ctx context.Context) error {
	var refusals []error
	twins := map[string]*Node{}
	for i, n := range r.graph.nodes {
		t := &r.tasks[i]
		t.node, t.awaited = n, r.op.awaitAll
		t.acted.decided, t.reached.decided = make(chan struct{}), make(chan struct{})
		if r.reverse() {
			_, t.buildErr = n.ensureBuilt(ctx)
			if t.buildErr != nil && r.op.goal == Gone {
				// Dependencies go after their dependants, so without them there is nothing left of this node.
				t.absent = !n.dependenciesReady(ctx)
				t.buildErr = fmt.Errorf("%w: %v", ErrNotBuilt, t.buildErr) //nolint:errorlint // If pending, it would be for ever.
			}
		}
		if c := n.built(); c != nil {
			if err := cmp.Or(checkTwins(twins, n), r.op.admit(ctx, c)); err != nil {
				refusals = append(refusals, n.named(err))
			}
		}
		for _, e := range n.after {
			r.connect(n, e)
		}
	}
	return errors.Join(refusals...)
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
	if !e.weak {
		r.tasks[e.node.index].awaited = true
	}
}

func (r *run) perform(ctx context.Context, t *task) {
	defer t.reached.decide(false)
	defer t.acted.decide(false)

	if blocker := r.blocker(t); blocker != nil {
		r.update(t, NodeStatus{Phase: Blocked, Reason: "Dependency", Message: "waiting for " + blocker.name})
		return
	}
	if !t.absent {
		if err := guard(ctx, func() error { return r.advance(ctx, t) }); err != nil {
			r.update(t, StatusOf(err))
			return
		}
	}
	t.acted.decide(true)
	if t.awaited {
		r.update(t, NodeStatus{Phase: Done})
		t.reached.decide(true)
	}
}

func (r *run) blocker(t *task) *Node {
	for _, e := range t.after {
		g := &r.tasks[e.node.index].reached
		if e.weak {
			g = &r.tasks[e.node.index].acted
		}
		if <-g.decided; !g.open {
			return e.node
		}
	}
	return nil
}

func (r *run) advance(ctx context.Context, t *task) error {
	if t.buildErr != nil {
		return t.buildErr
	}
	if err := repeatWhilePending(ctx, func() error { return r.act(ctx, t) }); err != nil {
		return err
	}
	if MayBlock(ctx) && r.op.act != nil {
		r.update(t, NodeStatus{Phase: Waiting})
	}
	t.acted.decide(true)
	if !t.awaited {
		return nil
	}
	return await(ctx, t.node.built(), r.op.goal)
}

func (r *run) act(ctx context.Context, t *task) error {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	if err := ctx.Err(); err != nil && r.op.act != nil {
		return err
	}

	c := t.node.built()
	if c == nil {
		var err error
		if c, err = t.node.ensureBuilt(ctx); err != nil {
			return err
		}
		if err := r.op.admit(ctx, c); err != nil {
			return err
		}
	}
	if r.op.act == nil {
		return nil
	}
	r.update(t, NodeStatus{Phase: Running})
	return r.op.act(ctx, c)
}

func (r *run) update(t *task, status NodeStatus) {
	status.Name = t.node.name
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
		g.progress(status)
	}
}

func (r *run) report() (Report, error) {
	report := Report{Observation: Observation{Done: true}, acted: true, Nodes: make([]NodeStatus, 0, len(r.tasks))}
	var failures []error
	for i := range r.tasks {
		t := &r.tasks[i]
		report.add(t.status)
		report.acted = report.acted && t.acted.open
		if t.status.Err != nil {
			failures = append(failures, t.node.named(t.status.Err))
		}
	}
	report.summarize()
	return report, errors.Join(failures...)
}
