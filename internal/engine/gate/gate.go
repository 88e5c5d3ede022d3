// Package gate is where features judge and follow the engine's writes. Every write of a component passes one [Writer],
// which asks the gates and tells the listeners. Only a scope's own bookkeeping does not: its record and shard labels.
package gate

import (
	"context"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/fields"
)

// Gate may refuse a write with an error, or hold it with a pending status. It may be asked about one write several
// times, and concurrently.
type Gate interface {
	Admit(context.Context, Write) error
}

// Func is a function as a [Gate].
type Func func(context.Context, Write) error

// Admit calls the function.
func (f Func) Admit(ctx context.Context, w Write) error { return f(ctx, w) }

// Origin is the component that writes, and what a gate may look at.
type Origin struct {
	Identity ownership.Identity
	Reader   apiclient.Reader
	Resolver *object.Resolver
	Record   record.Store
	DryRun   bool
}

// Write is one change of one object. It may take several requests.
type Write struct {
	*Origin
	// Action is Created, Configured or Deleted.
	Action component.Action
	Ref    object.Ref
	// Live is nil for a create. Body has the fields that are sent, and is nil for a deletion. Neither may be modified.
	Live *object.Live
	Body fields.Map
	// Removal is set if the component is giving the object up.
	Removal Removal
	// Recorded says that only the record asks for a deletion, and no Go code. WithData says that Go code has agreed
	// to lose data with the object.
	Recorded, WithData bool
	// Successor is the object that is created in place of a deleted one, if that is known. Orphan says that the
	// deletion leaves the dependants.
	Successor fields.Map
	Orphan    bool
	// Adopts says that the write takes over from another operator.
	Adopts bool
	// Injection is set for a write to the pod template of someone else's workload.
	Injection *Injection
	// Effect says what an update does to the value at a path. It may cost a dry run. It is nil for other actions.
	Effect func(ctx context.Context, path ...string) (Effect, error)
}

// Removal says why a component gives an object up.
type Removal int

const (
	// Stale is an object that has left a component, while not all nodes are known to be ready.
	Stale Removal = iota + 1
	// Destroyed is an object of a component whose Destroy was called.
	Destroyed
	// Pruned is an object that has left a scope whose nodes are all ready, or whose owner goes.
	Pruned
	// Requested is a kept object that an admin has asked to delete.
	Requested
)

// Injection describes a change of a component's additions.
type Injection struct {
	// Wanted is the same for as long as the same additions are.
	Wanted string
	// CertificateExpiry is the end of a certificate that the change replaces in the pods, or zero.
	CertificateExpiry time.Time
}

// Effect is what an update does to a part of an object.
type Effect int

// The effects. Replaced says that the whole object is deleted and created again.
const (
	Unchanged Effect = iota
	Changed
	Replaced
)

// Known returns a [Write.Effect] for an update whose result is known.
func Known(before, after fields.Map) func(context.Context, ...string) (Effect, error) {
	return func(_ context.Context, path ...string) (Effect, error) {
		was, _, _ := unstructured.NestedFieldNoCopy(before, path...)
		if is, _, _ := unstructured.NestedFieldNoCopy(after, path...); reflect.DeepEqual(was, is) {
			return Unchanged, nil
		}
		return Changed, nil
	}
}

// PartialHoldError holds only some fields of an apply. The others are written.
type PartialHoldError struct {
	// Fields are paths as in a policy's CreateOnlyFields.
	Fields []string
	Status error
}

func (e *PartialHoldError) Error() string { return e.Status.Error() }
func (e *PartialHoldError) Unwrap() error { return e.Status }

// IsHeld reports whether err is the status of a write that is held, and that holds up no other.
func IsHeld(err error) bool {
	pending, isPending := component.AsPending(err)
	return isPending && pending.Held
}
