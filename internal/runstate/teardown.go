package runstate

import (
	"context"
	"strconv"
	"strings"
)

// Node is the node of a graph that a call is made for.
type Node interface {
	// Path has the names of the node and of the nodes that it is nested in, outermost first.
	Path() string
	// IsOrdered reports whether something must be destroyed before the node's objects go.
	IsOrdered() bool
}

// NodeOf returns nil outside a graph.
func NodeOf(ctx context.Context) Node {
	node, _ := PositionOf(ctx).Node.(Node)
	return node
}

// OwnDestroys remembers the nodes whose Destroy is yet to run, and does more than a teardown from the record would.
type OwnDestroys interface {
	// ExpectDestroy comes before the node is deployed.
	ExpectDestroy(ctx context.Context, path string) error
	// NoteDestroyed and IsDestroyExpected cover the nodes that are nested in the node too.
	NoteDestroyed(ctx context.Context, path string) error
	IsDestroyExpected(ctx context.Context, path string) bool
}

// OwnDestroysOf returns nil outside a reconciler's step, and in a call that may not write.
func OwnDestroysOf(ctx context.Context) OwnDestroys {
	if found, ok := PositionOf(ctx).Step.(OwnDestroys); ok && MayWrite(ctx) {
		return found
	}
	return nil
}

// PathOf returns the path of a node within the node that has the outer path, which may be empty.
func PathOf(outer, name string) string {
	if outer == "" {
		return strconv.Quote(name)
	}
	return outer + "/" + strconv.Quote(name)
}

// IsWithin reports whether path is that of node, or of one that is nested in it.
func IsWithin(path, node string) bool { return path == node || strings.HasPrefix(path, node+"/") }
