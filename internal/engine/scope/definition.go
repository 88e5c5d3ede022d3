package scope

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/declared"
)

// Hook is the work of an attempt.
type Hook func(context.Context, *Attempt) error

// Data is a component's part of a migration's state, beside its notes.
type Data = map[string][]byte

// Definition describes a component. Package kube describes the fields.
type Definition struct {
	Name string
	declared.Source
	External, DestroyFromRecord, OptionalDestroy bool
	Permissions                                  component.Permissions
	Timeout, Interval                            time.Duration

	CheckMigrate, Prepare, Deploy, Progress, Destroy, Migrate Hook
	Hibernate                                                 Hook
	Ready, Gone, Migrated                                     Hook
	Export                                                    func(context.Context, *Attempt) (Data, error)
	CheckRestore, Restore                                     func(context.Context, *Attempt, Data) error

	// Awaited is someone else's object, for a component that only waits.
	Awaited client.Object
}

// Declare returns the component with that definition, which it takes over. It does no I/O.
func (s *Scope) Declare(definition Definition) *Component {
	if definition.Name == "" {
		definition.Err = component.Invalid("Name", "must not be empty")
	}
	// The scope's mutators come last, since they are the author's and a patch may be a tenant's.
	definition.Mutators = slices.Concat(definition.Mutators, s.settings.Mutators)
	c := &Component{scope: s, definition: definition}
	c.objects = declared.Set{
		Source: definition.Source, Reader: &s.reader, Claimer: s.factory.plugins.Runner, ByHook: definition.Deploy != nil, Version: &s.registry.Version,
	}
	c.objects.Init()
	s.registry.Register(member{c})
	return c
}
