package component

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/deploykit/deploykit/internal/runstate"
)

const defaultConcurrency = 8

// Graph runs components in parallel, each after its dependencies. A failure stops only the nodes that
// depend on it; errors are joined, and a panic becomes an error. Destroy, Migrate and Hibernate go in reverse.
//
// A graph is itself a component, so graphs nest. Add all nodes before calling a verb.
type Graph struct {
	nodes       []*Node
	byName      map[string]*Node
	invalid     []error
	concurrency int

	statusMu   sync.Mutex
	progressMu sync.Mutex
	progress   func(NodeStatus)
}

// GraphOption configures a [Graph].
type GraphOption func(*Graph)

// WithConcurrency limits how many nodes act at once. Waiting does not count. The default is 8.
func WithConcurrency(limit int) GraphOption {
	return func(g *Graph) { g.concurrency = max(limit, 1) }
}

// WithProgress calls report whenever a node's status changes, one call at a time. A panic in report stops
// no node, and is among the verb's errors.
func WithProgress(report func(NodeStatus)) GraphOption {
	return func(g *Graph) { g.progress = report }
}

// NewGraph returns an empty graph.
func NewGraph(opts ...GraphOption) *Graph {
	g := &Graph{byName: map[string]*Node{}, concurrency: defaultConcurrency}
	for _, opt := range opts {
		opt(g)
	}
	return g
}

// Add adds a component that runs after its dependencies. A nil component does nothing, and a nil
// dependency is skipped. To switch a node off, wrap its component in [When].
//
// A name that is empty or taken, or a dependency from another graph, makes every verb fail.
func (g *Graph) Add(name string, c Deployer, after ...Dependency) *Node {
	if isNil(c) {
		c = NoOp()
	}
	return g.add(&Node{name: name, component: c}, after)
}

// AddLazy adds a component that is built once its dependencies are ready, so that it can use their
// results. Build may return a [PendingError]; it is called again until it succeeds.
//
// Destroy, Migrate and Hibernate build it first, while its dependencies still exist.
func (g *Graph) AddLazy(name string, build func(context.Context) (Deployer, error), after ...Dependency) *Node {
	return g.add(&Node{name: name, build: build}, after)
}

// AddError adds a node that fails with err, in place of a component that could not be built.
// Nodes that do not depend on this one still run, but nothing is pruned. Migrate and Destroy fail at this
// node too, because objects from an earlier Deploy may still exist. To hold up only Deploy, use [Funcs]
// whose DeployFunc returns err.
func (g *Graph) AddError(name string, err error, after ...Dependency) *Node {
	if err == nil {
		g.invalid = append(g.invalid, fmt.Errorf("node %q stands for a nil error", name))
	}
	fail := func(context.Context) (Deployer, error) { return nil, err }
	return g.add(&Node{name: name, build: fail}, after)
}

func (g *Graph) add(n *Node, after []Dependency) *Node {
	if n.name == "" || g.byName[n.name] != nil {
		g.invalid = append(g.invalid, fmt.Errorf("node name %q is empty or taken", n.name))
	}
	n.graph, n.index = g, len(g.nodes)
	n.status = NodeStatus{Name: n.name, Phase: Blocked}
	for _, dependency := range after {
		if dependency == nil {
			continue
		}
		switch e := dependency.edge(); {
		case e.node == nil:
		case e.node.graph != g:
			g.invalid = append(g.invalid, fmt.Errorf("node %q depends on %q of another graph", n.name, e.node.name))
		default:
			n.after = append(n.after, e)
		}
	}
	g.byName[n.name] = n
	g.nodes = append(g.nodes, n)
	return n
}

// Component returns the named node's component, or nil if there is none or it has not been built.
func (g *Graph) Component(name string) Deployer {
	if g == nil || g.byName[name] == nil {
		return nil
	}
	return g.byName[name].built()
}

func (g *Graph) members() []Deployer {
	var built []Deployer
	for _, n := range g.nodes {
		if c := n.built(); c != nil {
			built = append(built, c)
		}
	}
	return built
}

func (g *Graph) validationError() error { return Terminal(errors.Join(g.invalid...)) }

// Deploy deploys every node. It waits only for those that others depend on; Wait waits for all.
func (g *Graph) Deploy(ctx context.Context) error {
	return runstate.DeployOrRestore(ctx, func(ctx context.Context) error { return g.act(ctx, deploying) }, g.Restore)
}

// Destroy destroys every node, each after those that depend on it are gone.
func (g *Graph) Destroy(ctx context.Context) error { return g.act(ctx, destroying) }

// Migrate makes every node passive, each after those that depend on it. It refuses, before any node is
// touched, a component whose Restore has another signature.
func (g *Graph) Migrate(ctx context.Context) error { return g.act(ctx, migrating) }

// Restore is Deploy with the state of a migration. Every [RestoreChecker] is asked before any node acts.
func (g *Graph) Restore(ctx context.Context, state *State) error { return g.act(ctx, restoring(state)) }

// Wait blocks until every node is ready.
func (g *Graph) Wait(ctx context.Context) error { return g.act(ctx, awaiting(Ready)) }

// WaitCleanup blocks until every node is gone.
func (g *Graph) WaitCleanup(ctx context.Context) error { return g.act(ctx, awaiting(Gone)) }

// WaitMigrate blocks until every node is passive.
func (g *Graph) WaitMigrate(ctx context.Context) error { return g.act(ctx, awaiting(Migrated)) }

func (g *Graph) act(ctx context.Context, op operation) error {
	report, err := g.run(ctx, op)
	if err != nil || report.Done || op.act != nil && report.acted {
		return err
	}
	// With no node of its own to wait for, the graph is blocked from outside.
	if hold := runstate.PositionOf(ctx).Hold; report.isBehindHold && hold.ChecksParts && report.Message == "" {
		return &behindHoldError{hold.Dependency}
	}
	return &PendingError{report.Observation}
}

// Observe checks once whether every node has reached goal. It changes nothing.
func (g *Graph) Observe(ctx context.Context, goal Goal) (Observation, error) {
	ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.NonBlocking, m.ReadOnly = true, true })
	report, err := g.run(ctx, awaiting(goal))
	return report.Observation, err
}

// Step is Deploy and Wait without blocking: it does all that can be done now. Call it again when
// something has changed, or after the report's RetryAfter, until the report is done.
//
// It refuses a graph with a [Waiter] that is no [Observer].
func (g *Graph) Step(ctx context.Context) (Report, error) { return g.step(ctx, deploying) }

// StepDestroy is Destroy and WaitCleanup without blocking. See [Graph.Step].
func (g *Graph) StepDestroy(ctx context.Context) (Report, error) { return g.step(ctx, destroying) }

// StepMigrate is Migrate and WaitMigrate without blocking. See [Graph.Step].
func (g *Graph) StepMigrate(ctx context.Context) (Report, error) { return g.step(ctx, migrating) }

// StepRestore is Restore and Wait without blocking. See [Graph.Step].
func (g *Graph) StepRestore(ctx context.Context, state *State) (Report, error) {
	return g.step(ctx, restoring(state))
}

func (g *Graph) step(ctx context.Context, op operation) (Report, error) {
	op.awaitAll = true
	return g.run(NonBlocking(ctx), op)
}
