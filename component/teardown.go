package component

import (
	"context"
	"path"
	"reflect"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/internal/runstate"
)

// This file tells a reconciler which nodes it must be able to build in order to tear an owner down.

// recordedPackages have a Destroy that the record stands in for, unless the engine says otherwise.
var recordedPackages = []string{kubePackage, path.Join(kubePackage, "../app")}

// destroyersByType has, for each reflect.Type, the reflect.Type that declares its Destroy.
var destroyersByType sync.Map

// hasOwnDestroy reports whether c has a Destroy of the author's. A nested graph answers for its nodes when it runs.
func hasOwnDestroy(c Deployer) bool {
	switch by := destroyerOf(c); by {
	case reflect.TypeFor[Graph]():
		return false
	case reflect.TypeFor[Wrapper](), reflect.TypeFor[sequence]():
		whole, isComposite := c.(composite)
		return isComposite && slices.ContainsFunc(whole.members(), hasOwnDestroy)
	case reflect.TypeFor[Funcs]():
		funcs, isFuncs := c.(interface{ destroysAnything() bool })
		return !isFuncs || funcs.destroysAnything()
	default:
		return !slices.Contains(recordedPackages, by.PkgPath())
	}
}

func (f Funcs) destroysAnything() bool { return f.DestroyFunc != nil }

func destroyerOf(c Deployer) reflect.Type {
	t := reflect.TypeOf(c)
	known, found := destroyersByType.Load(t)
	if !found {
		by := declarations(t)["Destroy"].by
		if by == nil {
			by = withoutPointer(t)
		}
		known, _ = destroyersByType.LoadOrStore(t, by)
	}
	return known.(reflect.Type)
}

// Path implements [runstate.Node].
func (e *enclosingNode) Path() string {
	if outer := e.identities.outer; outer != nil {
		return runstate.PathOf(outer.Path(), e.node.name)
	}
	return runstate.PathOf("", e.node.name)
}

// IsOrdered implements [runstate.Node]. A nested graph may be part of a component that destroys in another order.
func (e *enclosingNode) IsOrdered() bool {
	return e.identities.outer != nil || e.identities.hasDependants(e.node) || hasOwnDestroy(e.node.built())
}

func (s *identities) hasDependants(n *Node) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dependedOn == nil {
		s.dependedOn = make([]bool, len(n.graph.nodes))
		for _, dependant := range n.graph.nodes {
			for _, e := range dependant.after {
				s.dependedOn[e.node.index] = true
			}
		}
	}
	return s.dependedOn[n.index]
}

func (r *run) pathOf(n *Node) string { return (&enclosingNode{n, r.identities}).Path() }

// expectDestroy comes before a node acts.
func (r *run) expectDestroy(ctx context.Context, n *Node, c Deployer) error {
	if own := runstate.OwnDestroysOf(ctx); own != nil && r.op.goal != Gone && r.op.goal != hibernated && !isOff(c) && hasOwnDestroy(c) {
		return own.ExpectDestroy(ctx, r.pathOf(n))
	}
	return nil
}

// advanceAndNote notes that a node is gone before its dependencies go, since it may not be possible to build it then.
func (r *run) advanceAndNote(ctx context.Context, t *task) error {
	if err := r.advance(ctx, t); err != nil {
		return err
	}
	isGone := r.op.act != nil && t.awaited && r.op.goal != hibernated && (r.op.goal == Gone || isOff(t.node.built()))
	if own := runstate.OwnDestroysOf(ctx); own != nil && isGone {
		return own.NoteDestroyed(ctx, r.pathOf(t.node))
	}
	return nil
}

func (r *run) isDestroyExpected(ctx context.Context, n *Node) bool {
	own := runstate.OwnDestroysOf(ctx)
	return own != nil && own.IsDestroyExpected(ctx, r.pathOf(n))
}
