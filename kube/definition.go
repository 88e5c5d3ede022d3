package kube

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/patch"
)

// Hook is a component's own part of a verb. It must not block, and must be safe to repeat: it returns
// [component.Pending] to be called again after the next change, and starts over if an object changed under it.
type Hook func(context.Context, *Handle) error

// Data is a component's part of a migration's state, beside its notes.
type Data map[string][]byte

// Definition describes a component. Most need only Name and Objects; every hook is optional.
type Definition struct {
	// Name identifies the component in its scope, in the record and in a state. The convention is "<package>/<name>".
	// It must stay the same in every reconcile, and in the namespace or cluster that it migrates to.
	Name string
	// Objects are recorded together with those of the scope's other components, in one write.
	Objects []Desired
	// LoadContext returns further Objects, for those that take I/O to get. It is called when one of the
	// component's own verbs first needs them, so in a graph after the dependencies are ready, and again
	// until it has succeeded. It may return [component.Pending].
	LoadContext func(context.Context) ([]Desired, error)
	// Load is LoadContext without a context.
	Load func() ([]Desired, error)
	// Workloads belong to other owners. The component adds to them with [Handle.Inject].
	Workloads []client.Object
	// WorkloadPolicy is for Workloads. Only its Health, SkipWait and RestartOnConfigChange apply.
	WorkloadPolicy Policy
	// Patches change the objects, also those that a hook applies. Each must select one of the declared objects.
	Patches []patch.Patch
	// Err is the error for invalid values. Deploy, Restore and Wait return it; Destroy and Migrate go on.
	Err error
	// External says that Deploy has effects outside Kubernetes, which only the Destroy hook can undo.
	// That hook runs only after a Deploy and never after a Migrate, and Plan does not call Deploy.
	External bool
	// Permissions are the rules that the hooks need beyond those for Objects, Workloads and the record.
	Permissions component.Permissions
	// Timeout limits each wait; the default is the context's deadline, or else [Options.WaitTimeout].
	// Interval makes a wait check that often as well as on events.
	Timeout, Interval time.Duration

	// Deploy by default applies Objects, of which a Job runs once for each content of its spec.
	// Once Deploy succeeds, whatever the component applied in earlier
	// reconciles but has neither declared nor applied in this one is pruned. That waits until all that the
	// scope wants is known, since the object may be moving to another component.
	Deploy Hook
	// Destroy runs before the component's objects are removed.
	Destroy Hook
	// Migrate makes the source passive. The record says "migrated" before it runs.
	Migrate Hook
	// Ready, Gone and Migrated return nil once that goal is reached, and [component.Pending] until then.
	// By default, Ready checks the health of all objects. Gone is called once the objects are gone.
	Ready, Gone, Migrated Hook

	// Export returns what a Restore needs beside the notes, which travel by themselves. If it returns
	// nothing, the component counts as gone, and an earlier export of it stays as it is.
	Export func(context.Context, *Handle) (Data, error)
	// CheckRestore may refuse the exported data before anything is written.
	CheckRestore func(context.Context, *Handle, Data) error
	// Restore runs in place of Deploy until it has succeeded once for a state.
	Restore func(context.Context, *Handle, Data) error
}

// Declare returns the component with that definition. It does no I/O. A component that is not declared in a
// reconcile is removed by [Scope.Prune].
func (s *Scope) Declare(definition Definition) *Component {
	if definition.Name == "" {
		definition.Err = component.Invalid("Name", "must not be empty")
	}
	c := &Component{scope: s, definition: definition}
	declared := s.newDeclaration(definition.Objects)
	declared.loaded = definition.Load == nil && definition.LoadContext == nil && len(definition.Patches) == 0
	c.loader.current.Store(declared)
	s.registry.register(c)
	return c
}
