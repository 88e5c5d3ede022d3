package component

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Dependency is what a node runs after: a *[Node], which must be ready, or the result of [Node.Applied] or
// [Node.Initially].
type Dependency interface {
	edge() edge
}

type edge struct {
	node *Node
	// weak says that the node need only have acted, not reached its goal.
	weak bool
	// initial says that the edge holds only until the dependant has been deployed. It is then passed, and only
	// orders the two.
	initial, passed bool
}

func (e edge) edge() edge { return e }

// Node is a component's place in a [Graph].
type Node struct {
	graph  *Graph
	index  int
	name   string
	after  []edge
	status NodeStatus // guarded by graph.statusMu

	// A node has either a component, or a build function and its result.
	component Deployer
	build     func(context.Context) (Deployer, error)
	buildMu   sync.Mutex
	result    atomic.Pointer[buildResult]
}

type buildResult struct {
	component Deployer
	// dryRun says that the build function could not write, so a real verb must call it again.
	dryRun bool
}

// Applied returns a dependency on the node being deployed, whether or not the node is ready.
func (n *Node) Applied() Dependency { return edge{node: n, weak: true} }

// Initially returns a dependency that holds only until the dependant has been deployed once. From then on the
// dependant is deployed and repaired even while this node is not ready. Destroy and Migrate keep their order.
//
// The dependency always holds for a lazy node, and for a component that is no [DeployedChecker].
func (n *Node) Initially() Dependency { return edge{node: n, initial: true} }

func (n *Node) hasInitialDependency() bool {
	return slices.ContainsFunc(n.after, func(e edge) bool { return e.initial })
}

// wasDeployed reports whether any part of c is known to have been deployed.
func wasDeployed(ctx context.Context, c Deployer) (deployed bool) {
	switch c := c.(type) {
	case DeployedChecker:
		// After an error the dependency holds, and Deploy meets the same error.
		_ = errs.Catch(ctx, func() (err error) { deployed, err = c.Deployed(ctx); return err })
	case composite:
		return slices.ContainsFunc(c.members(), func(member Deployer) bool { return wasDeployed(ctx, member) })
	}
	return deployed
}

func (n *Node) edge() edge { return edge{node: n} }

// built returns the component, or nil if it is yet to be built.
func (n *Node) built() Deployer {
	if result := n.result.Load(); result != nil {
		return result.component
	}
	return n.component
}

// ensureBuilt returns the component, building it if need be. On an error it returns what the build
// function has returned beside that, which the node does not keep.
func (n *Node) ensureBuilt(ctx context.Context) (Deployer, error) {
	n.buildMu.Lock()
	defer n.buildMu.Unlock()
	n.discardDryRun(ctx)
	if c := n.built(); c != nil {
		return c, nil
	}
	var c Deployer
	err := errs.Catch(ctx, func() (err error) {
		c, err = n.build(ctx)
		return err
	})
	switch {
	case err != nil && isNil(c):
		return nil, err
	case err != nil:
		return c, err
	case isNil(c):
		c = NoOp()
	}
	n.result.Store(&buildResult{component: c, dryRun: runstate.IsDryRun(ctx)})
	return c, nil
}

// discardDryRun forgets a component that was built for a dry run, unless ctx is one too.
func (n *Node) discardDryRun(ctx context.Context) {
	if result := n.result.Load(); result != nil && result.dryRun && !runstate.IsDryRun(ctx) {
		n.result.CompareAndSwap(result, nil)
	}
}

// hasReached reports whether the node is built and is known to have reached goal.
func (n *Node) hasReached(ctx context.Context, goal Goal) bool {
	c := n.built()
	if c == nil {
		return false
	}
	var seen Observation
	err := errs.Catch(ctx, func() (err error) {
		seen, err = observe(ctx, c, goal)
		return err
	})
	return err == nil && seen.Done
}

// dependenciesReady reports whether the node can expect to be built.
func (n *Node) dependenciesReady(ctx context.Context) bool {
	for _, e := range n.after {
		if !e.node.hasReached(ctx, Ready) {
			return false
		}
	}
	return true
}

// named puts the node's name before err, unless a component of the same name has done so.
func (n *Node) named(err error) error {
	if err == nil || n.isNamedLikeItsComponent() && strings.HasPrefix(err.Error(), n.name+": ") {
		return err
	}
	return fmt.Errorf("%s: %w", n.name, err)
}

func (n *Node) isNamedLikeItsComponent() bool {
	c, ok := find[interface{ Name() string }](n.built())
	return ok && c.Name() == n.name
}

// buildState lets the engine ask whether a graph still has nodes whose desired objects are unknown.
type buildState struct{ graph *Graph }

func (s buildState) AllBuilt() bool { return allBuilt(s.graph) }

func allBuilt(c Deployer) bool {
	whole, isComposite := c.(composite)
	if !isComposite || isOff(c) {
		return true
	}
	members := whole.members()
	if g, isGraph := c.(*Graph); isGraph && len(members) < len(g.nodes) {
		return false
	}
	for _, member := range members {
		if !allBuilt(member) {
			return false
		}
	}
	return true
}
