package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/mutators"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Mutator changes a copy of an object before that is compared or written. The copy has only the namespace that its
// component has given it. A mutator must make the same change each time, and leave kind, namespace and name alone.
type Mutator func(context.Context, *unstructured.Unstructured) error

// WithMutator runs mutate on every object that the scope's components apply, after their Patches. It does not see
// the additions to someone else's workload.
func WithMutator(mutate Mutator) ScopeOption {
	return func(s *scope.Settings) { s.Mutators = append(s.Mutators, mutators.Func(mutate)) }
}

// Write is a change that is about to be made to one object.
type Write struct {
	// Action is [component.Created], [component.Configured] or [component.Deleted].
	Action    component.Action
	Component string
	Object    component.Reference
	// Live is nil for a create. Desired has the fields that are to be set, and is nil for a deletion. Both are copies.
	Live, Desired *unstructured.Unstructured
	// DryRun says that the write is only being planned.
	DryRun bool
}

// Gate returns nil to let a write go, an error to refuse it, or [component.Pending] to hold it. If that status has
// Held set, the component's other objects are still written. A gate is called concurrently, and may be asked about one
// write several times.
type Gate func(context.Context, Write) error

// WithGate asks admit about every write and deletion of the scope, whether a component, a hook, pruning or teardown
// sends it. Only the record and the labels of a shard pass no gate. An idle reconcile asks nothing.
func WithGate(admit Gate) ScopeOption {
	return withGate(gate.Func(func(ctx context.Context, w gate.Write) error {
		write := Write{Action: w.Action, Component: w.Identity.Component, Object: w.Identity.Reference(w.Ref), DryRun: w.DryRun}
		if w.Live != nil {
			write.Live = w.Live.DeepCopy()
		}
		if w.Body != nil {
			write.Desired = &unstructured.Unstructured{Object: runtime.DeepCopyJSON(w.Body)}
			write.Desired.SetGroupVersionKind(w.Ref.GroupVersionKind)
		}
		return admit(ctx, write)
	}))
}

func withGate(g gate.Gate) ScopeOption {
	return func(s *scope.Settings) { s.Gates = append(s.Gates, g) }
}

// Restart is a write or a deletion that would replace running pods.
type Restart struct {
	Object component.Reference
	// ID is the same for as long as the same is wanted of the object.
	ID string
	// Healthy says that the workload is healthy as it is. Adopts says that it has been another operator's.
	Healthy, Adopts bool
	// CertificateExpiry is the end of a certificate that the pods have and that has been renewed, or zero.
	CertificateExpiry time.Time
}

// WithRestartGate asks admit about each write that replaces pods, except in a dry run. While admit returns
// [component.Pending], the pod template stays as it is, and the rest of the workload is applied. What those pods may
// still need is then pruned only by [Scope.Prune].
func WithRestartGate(admit func(context.Context, Restart) error) ScopeOption {
	return withGate(restart.Gate(func(ctx context.Context, r restart.Restart) error {
		return admit(ctx, Restart{Object: r.Object, ID: r.ID, Healthy: r.Healthy, Adopts: r.Adopts, CertificateExpiry: r.CertificateExpiry})
	}))
}

// Event is something that has happened in a scope.
type Event struct {
	Type      EventType
	Component string
	// Object is zero for [Ready].
	Object component.Reference
	// Manager is the field manager whose edit a repair has undone, if that is known.
	Manager string
}

// EventType says what has happened.
type EventType string

const (
	// Written follows each request that has created or changed an object.
	Written = EventType(gate.EventWritten)
	// Deleted follows each request that has deleted an object.
	Deleted = EventType(gate.EventDeleted)
	// Repaired says that someone's edit was undone.
	Repaired = EventType(gate.EventRepaired)
	// Pruned says that an object was deleted since it is no longer wanted.
	Pruned = EventType(gate.EventPruned)
	// Replaced says that an object was deleted in order to be created again.
	Replaced = EventType(gate.EventReplaced)
	// Kept says that an object is no longer wanted, but stays since data would go with it.
	Kept = EventType(gate.EventKept)
	// Held says that a gate has held a write.
	Held = EventType(gate.EventHeld)
	// Ready says that a component was found ready, for the first time in this scope.
	Ready = EventType(gate.EventReady)
)

// Listener hears what happens in a scope. It is called concurrently, and never in a dry run.
type Listener func(Event)

// WithListener adds a listener to the scope.
func WithListener(listen Listener) ScopeOption {
	return func(s *scope.Settings) {
		s.Listeners = append(s.Listeners, func(e gate.Event) {
			event := Event{Type: EventType(e.Type), Component: e.Component, Object: e.Object.Reference(), Manager: e.Manager}
			if event.Type != Ready {
				event.Object.Target = e.Target
			}
			listen(event)
		})
	}
}
