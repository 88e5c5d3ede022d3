package kube

import (
	"context"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/mutators"
	"github.com/deploykit/deploykit/internal/engine/scope"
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
	// DestroyFromRecord keeps Destroy from calling LoadContext. It then removes Objects and what the record lists.
	DestroyFromRecord bool
	// Within, if not nil, has the only namespaces in which the component may create or change objects. Set it for
	// objects that come from something other than Go code, such as a chart. Any other object, and any without a
	// namespace, is refused with [ErrOutOfReach] before it is read. That error names WidenWith as the option to set.
	Within    []string
	WidenWith string
	// Workloads belong to other owners. The component adds to them with [Handle.Inject]. Of their policies, only
	// Health, SkipWait and RestartOnConfigChange apply.
	Workloads []Desired
	// Patches change the objects, also those that a hook applies. Each must select one of the declared objects.
	Patches []patch.Patch
	// Err is the error for invalid values. Deploy, Restore and Wait return it; Destroy and Migrate go on.
	Err error
	// External says that Deploy has effects outside Kubernetes, which only the Destroy hook can undo.
	// That hook runs only after a Deploy and never after a Migrate, and Plan does not call Deploy.
	External bool
	// OptionalDestroy lets a teardown do without the Destroy hook if the component cannot be built. By default
	// package reconciler waits until it can.
	OptionalDestroy bool
	// Permissions are the rules that the hooks need beyond those for Objects, Workloads and the record.
	Permissions component.Permissions
	// Timeout limits each wait; the default is the context's deadline, or else [Options.WaitTimeout].
	// Interval makes a wait check that often as well as on events.
	Timeout, Interval time.Duration

	// Prepare runs first in each Deploy. While it is pending, nothing is applied, and the workloads that a migration or a
	// hibernation has stopped stay so.
	Prepare Hook
	// Deploy by default applies Objects, of which a Job runs once for each content of its spec.
	// Once Deploy succeeds, whatever the component applied in earlier
	// reconciles but has neither declared nor applied in this one is pruned. That waits until all that the
	// scope wants is known, since the object may be moving to another component.
	Deploy Hook
	// Progress does the writes that readiness needs after a Deploy, such as replacing a pod that is stuck. It runs at
	// the end of Deploy, and before each check of Wait. Observe does not call it.
	Progress Hook
	// Destroy runs before the component's objects are removed.
	Destroy Hook
	// CheckMigrate may refuse a migration before any node is passive, also while the component is switched off. It only looks.
	CheckMigrate Hook
	// Migrate makes the source passive. Before it runs, the record says "migrated", the component's CronJobs are
	// suspended, and its workloads that mount a claim are told to stop.
	Migrate Hook
	// Hibernate runs before the component's workloads are stopped, and again in each reconcile of the hibernation, also
	// before the first Deploy. It is for what runs in another way, such as by a custom resource. Deploy must undo it.
	Hibernate Hook
	// Ready, Gone and Migrated return nil once that goal is reached, and [component.Pending] until then.
	// By default, Ready checks the health of all objects. Gone is called once the objects are gone.
	// They should only look: under Observe, a write returns a pending status, and is left to a step or a wait.
	Ready, Gone, Migrated Hook

	// Export returns what a Restore needs beside the notes, which travel by themselves. If it returns nothing, an
	// earlier export of the data stays as it is. It is also called when a migration is called off, to give Restore the
	// component's own data.
	Export func(context.Context, *Handle) (Data, error)
	// CheckRestore may refuse the exported data before anything is written.
	CheckRestore func(context.Context, *Handle, Data) error
	// Restore runs in place of Deploy until it has succeeded once for a state.
	Restore func(context.Context, *Handle, Data) error
}

// Declare returns the component with that definition. It does no I/O. A component that is not declared in a
// reconcile is removed by [Scope.Prune].
func (s *Scope) Declare(definition Definition) *Component {
	return (*Component)(s.engine().Declare(definition.engine(s.Namespace())))
}

func (d *Definition) engine(namespace string) scope.Definition {
	result := scope.Definition{
		Name: d.Name, OptionalDestroy: d.OptionalDestroy,
		Source:   declared.Source{Objects: declare(d.Objects), Workloads: declare(d.Workloads), Reach: guard.Reach{Namespaces: d.Within, Option: d.WidenWith}, Err: d.Err},
		External: d.External, DestroyFromRecord: d.DestroyFromRecord, Permissions: d.Permissions, Timeout: d.Timeout, Interval: d.Interval,
		CheckMigrate: d.CheckMigrate.engine(), Prepare: d.Prepare.engine(), Hibernate: d.Hibernate.engine(),
		Deploy: d.Deploy.engine(), Progress: d.Progress.engine(), Destroy: d.Destroy.engine(), Migrate: d.Migrate.engine(),
		Ready: d.Ready.engine(), Gone: d.Gone.engine(), Migrated: d.Migrated.engine(),
		CheckRestore: withData(d.CheckRestore), Restore: withData(d.Restore),
	}
	if load := d.LoadContext; load != nil {
		result.Load = func(ctx context.Context) ([]declared.Desired, error) {
			desired, err := load(ctx)
			return declare(desired), err
		}
	}
	if export := d.Export; export != nil {
		result.Export = func(ctx context.Context, a *scope.Attempt) (scope.Data, error) { return export(ctx, handleOf(a)) }
	}
	if len(d.Patches) > 0 {
		result.Mutators = []apply.Mutator{mutators.PatchesFrom(namespace, d.Patches)}
	}
	return result
}

func (hook Hook) engine() scope.Hook {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, a *scope.Attempt) error { return hook(ctx, handleOf(a)) }
}

func withData(hook func(context.Context, *Handle, Data) error) func(context.Context, *scope.Attempt, scope.Data) error {
	if hook == nil {
		return nil
	}
	return func(ctx context.Context, a *scope.Attempt, data scope.Data) error {
		return hook(ctx, handleOf(a), data)
	}
}
