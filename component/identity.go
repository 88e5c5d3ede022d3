package component

import (
	"context"
	"fmt"
	"sync"

	"github.com/deploykit/deploykit/internal/runstate"
)

// identities holds what the components of one run stand for. See [Identifier].
type identities struct {
	mu    sync.Mutex
	nodes map[string]*Node
	// outer is the node that the graph is nested in, or nil.
	outer *enclosingNode
	// dependedOn says, by a node's index, whether it has dependants. It is filled when it is first needed.
	dependedOn []bool
}

type enclosingNode struct {
	node       *Node
	identities *identities
}

func newIdentities(ctx context.Context) *identities {
	outer, _ := runstate.PositionOf(ctx).Node.(*enclosingNode)
	return &identities{nodes: map[string]*Node{}, outer: outer}
}

// enclose returns the context for the verbs of a node, in which other graphs may be nested.
func (s *identities) enclose(ctx context.Context, n *Node) context.Context {
	return runstate.WithPosition(ctx, func(p *runstate.Position) {
		p.Node, p.HasInitialDependency = &enclosingNode{n, s}, p.HasInitialDependency || n.hasInitialDependency()
	})
}

// add refuses a component that stands for the same thing as another node's, since each would undo the other's work.
func (s *identities) add(n *Node, c Deployer) error {
	identified, ok := c.(Identifier)
	if !ok {
		return checkMembers(c, func(member Deployer) error { return s.add(n, member) })
	}
	identity := identified.Identity()
	s.mu.Lock()
	defer s.mu.Unlock()
	if other := s.nodes[identity]; other != nil && other != n {
		return Terminal(fmt.Errorf("this is the same component as node %q: give one of them another name", other.name))
	}
	s.nodes[identity] = n
	return nil
}

// addLazy is add for a component that the enclosing graphs could not see when they started.
func (s *identities) addLazy(n *Node, c Deployer) error {
	if err := s.add(n, c); err != nil || s.outer == nil {
		return err
	}
	return s.outer.identities.addLazy(s.outer.node, c)
}
