package component

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/go-logr/logr"
)

// Dependency is what a node runs after: a *[Node], which must be ready, or the result of [Node.Applied].
type Dependency interface {
	edge() edge
}

type edge struct {
	node *Node
	// weak says that the node need only have acted, not reached its goal.
	weak bool
}

func (e edge) edge() edge { return e }

// Node is a component's place in a [Graph].
type Node struct {
	graph  *Graph
	index  int
	name   string
	after  []edge
	status NodeStatus // guarded by graph.statusMu

	buildMu   sync.Mutex
	build     func(context.Context) (Deployer, error)
	component Deployer
}

// Applied is a weaker dependency than the node itself: it must be deployed, but need not be ready.
func (n *Node) Applied() Dependency { return edge{node: n, weak: true} }

func (n *Node) edge() edge { return edge{node: n} }

// built returns the component, or nil if it is yet to be built.
func (n *Node) built() Deployer {
	n.buildMu.Lock()
	defer n.buildMu.Unlock()
	return n.component
}

// ensureBuilt returns the component, building it if need be.
func (n *Node) ensureBuilt(ctx context.Context) (Deployer, error) {
	n.buildMu.Lock()
	defer n.buildMu.Unlock()
	if n.component != nil {
		return n.component, nil
	}
	err := guard(ctx, func() error {
		c, err := n.build(ctx)
		if err != nil {
			return err
		}
		if isNil(c) {
			c = NoOp()
		}
		n.component = c
		return nil
	})
	return n.component, err
}

// dependenciesReady reports whether the node can expect to be built.
func (n *Node) dependenciesReady(ctx context.Context) bool {
	for _, e := range n.after {
		c := e.node.built()
		if c == nil {
			return false
		}
		var seen Observation
		err := guard(ctx, func() (err error) {
			seen, err = observe(ctx, c, Ready)
			return err
		})
		if err != nil || !seen.Done {
			return false
		}
	}
	return true
}

func (n *Node) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", n.name, err)
}

// guard turns a panic into an error, which on a goroutine of ours the caller could not recover.
func guard(ctx context.Context, do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			logr.FromContextOrDiscard(ctx).Error(err, "Component panicked", "stack", string(debug.Stack()))
		}
	}()
	return do()
}

// checkTwins refuses a node that stands for the same thing as one in seen, since each would undo the
// other's work. A component says what it stands for with a method Identity() string.
func checkTwins(seen map[string]*Node, n *Node) error {
	return checkEach(n.built(), func(c Deployer) error {
		identified, ok := c.(interface{ Identity() string })
		if !ok {
			return nil
		}
		identity := identified.Identity()
		if twin := seen[identity]; twin != nil && twin != n {
			return Terminal(fmt.Errorf("it is the same component as node %q: give one of them another name", twin.name))
		}
		seen[identity] = n
		return nil
	})
}
