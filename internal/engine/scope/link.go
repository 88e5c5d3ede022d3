package scope

import (
	"cmp"
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has where package targets plugs in.

// Targets sees to what concerns all scopes of an owner that has targets.
type Targets interface {
	// Prepare comes before each verb that leads to the goal, and takes what the component has in a former place.
	Prepare(context.Context, *Attempt, component.Goal) error
	// Admit is a guard of deletions.
	Admit(context.Context, *Scope, gate.Write) error
	// TakeKept follows a refusal of someone else's object, which a target of the same owner may have kept.
	TakeKept(context.Context, *Attempt) (hasTaken bool, _ error)
	// NoteKept follows a removal on a target, with the items that are gone or kept.
	NoteKept(context.Context, *Attempt, []record.Item) error
	// Predecessors returns the IDs of the components that have left the owner's other scopes in the same cluster.
	Predecessors(context.Context, *Scope) []string
	// Release ends the connections and watches of an owner's targets.
	Release(root *Scope)
}

// Link ties the scope of a target to its cluster.
type Link interface {
	// Target returns what the author has said of the target.
	Target() stored.Target
	// Open comes before each use of the scope. It binds the scope's reader and record, if need be to an empty stand-in.
	Open(context.Context) error
	IsConnected() bool
	// Void returns why the scope has nothing on the target and must deploy nothing, or nil.
	Void() error
	// SkipsRemoval reports whether a removal counts as done, before it has begun or in spite of an explained error.
	SkipsRemoval(context.Context, error) bool
	Explain(err error, isRemoval bool) error
	// Activate comes before a passive component is restored.
	Activate(context.Context) error
	// Permissions returns what the operator itself needs to reach the target.
	Permissions() component.Permissions
}

// NewTarget returns the scope of one of root's targets.
func NewTarget(root *Scope, key ownership.ScopeKey, settings Settings, link Link, invalid error) *Scope {
	s := root.factory.assemble(ownership.NewScope(key, nil), settings, invalid)
	s.root, s.link = root, link
	return s
}

// Root returns the owner's own scope, which is s unless that is a target's.
func (s *Scope) Root() *Scope { return cmp.Or(s.root, s) }

// Link returns nil for an owner's own scope.
func (s *Scope) Link() Link { return s.link }

// TargetsOf returns the value in which package targets keeps those of an owner's scope.
func TargetsOf[T any](root *Scope) *T {
	if root.targets.Load() == nil {
		root.targets.CompareAndSwap(nil, new(T))
	}
	return root.targets.Load().(*T) // There is only one caller.
}

func explain(s *Scope, err error, isRemoval bool) error {
	if s.link == nil {
		return err
	}
	return s.link.Explain(err, isRemoval)
}
