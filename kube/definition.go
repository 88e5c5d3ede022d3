package kube

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/watch"
)

// Hook is a component's own part of a verb. It must not block, and must be safe to repeat: it returns
// [component.Pending] to be called again after the next change, and starts over if an object changed under it.
type Hook func(context.Context, *Handle) error

// Data is a component's part of a migration's state, beside its notes.
type Data map[string][]byte

// Definition describes a component. Most need only Name and Objects; every hook is optional.
type Definition struct {
	// Name identifies the component in its scope, in the record and in a state: by custom "<package>/<name>".
	// It must stay the same in every pass, and in the namespace or cluster that it migrates to.
	Name string
	// Objects are recorded together with those of the scope's other components, in one write.
	Objects []Desired
	// Load returns further Objects, when they are first needed. It is for those that take I/O to get.
	Load func() ([]Desired, error)
	// Workloads are other people's, which the component adds to with [Handle.Inject].
	Workloads []client.Object
	// Err is what is wrong with the component's values. Deploy, Restore and Wait return it; Destroy and Migrate go on.
	Err error
	// External says that Deploy has effects outside Kubernetes, which only the Destroy hook can undo.
	// That hook runs only after a Deploy and never after a Migrate, and Plan does not call Deploy.
	External bool
	// Permissions are the rules that the hooks need beyond those for Objects, Workloads and the record.
	Permissions component.Permissions
	// Timeout limits each wait; the default is the context's deadline, or else [Options.WaitTimeout].
	// Interval makes a wait look that often as well as on events.
	Timeout, Interval time.Duration

	// Deploy applies Objects by default. Once it succeeds, whatever the component applied in earlier
	// passes but has neither declared nor applied in this one is removed.
	Deploy Hook
	// Destroy runs before the component's objects are removed.
	Destroy Hook
	// Migrate makes the source passive. The record says "migrated" before it runs.
	Migrate Hook
	// Ready, Gone and Migrated return nil once that goal is reached, and [component.Pending] until then.
	// Ready is by default the health of all objects. Gone is asked once the objects are gone.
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
// pass is removed by [Scope.Prune].
func (s *Scope) Declare(definition Definition) *Component {
	if definition.Name == "" {
		definition.Err = component.Invalid("Name", "must not be empty")
	}
	c := &Component{scope: s, definition: definition}
	s.enlist(c)
	return c
}

// enlist makes c the scope's component of its name.
func (s *Scope) enlist(c *Component) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.position(c.definition.Name); i >= 0 {
		s.components[i] = c
	} else {
		s.components = append(s.components, c)
	}
}

// position needs s.mu.
func (s *Scope) position(name string) int {
	return slices.IndexFunc(s.components, func(c *Component) bool { return c.definition.Name == name })
}

func (s *Scope) declaredComponents() []*Component {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.components)
}

func (s *Scope) declaredComponent(name string) *Component {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.position(name); i >= 0 {
		return s.components[i]
	}
	return nil
}

func (c *Component) load() {
	c.loaded.Do(func() {
		if d := &c.definition; d.Load != nil && d.Err == nil {
			var more []Desired
			more, d.Err = d.Load()
			d.Objects = slices.Concat(d.Objects, more)
		}
	})
}

// declared returns the record's items for the definition. It leaves out objects that cannot exist: those
// without a valid name, or of a kind that the server lacks.
func (c *Component) declared() ([]item, error) {
	if known := c.items.Load(); known != nil {
		return *known, nil
	}
	c.load()
	total := len(c.definition.Objects) + len(c.definition.Workloads)
	items := make([]item, 0, total)
	add := func(obj client.Object, itemFor func(watch.Ref) item) error {
		ref, err := c.scope.refOf(obj)
		if err == nil {
			items = append(items, itemFor(ref))
		} else if !isKindGone(err) && !component.IsTerminal(err) {
			return named(ref, err)
		}
		return nil
	}
	for i := range c.definition.Objects {
		if err := add(c.definition.Objects[i].Object, c.definition.Objects[i].item); err != nil {
			return nil, err
		}
	}
	for _, workload := range c.definition.Workloads {
		if err := add(workload, func(ref watch.Ref) item { return newItem(ref, byWithdrawing) }); err != nil {
			return nil, err
		}
	}
	if len(items) == total {
		c.items.Store(&items)
	}
	return items, nil
}

func (c *Component) declares(id objectID) bool {
	items, _ := c.declared() // The component's own verbs report the error.
	return indexOf(items, id, 0) >= 0
}
