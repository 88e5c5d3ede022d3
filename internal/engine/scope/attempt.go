package scope

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Attempt is one try of one verb. Whether it writes is settled when it is made.
type Attempt struct {
	Scope *Scope
	// Component is nil for one that only the record knows.
	Component *Component
	Identity  ownership.Identity
	// Session is for reads, which are repeatable. All writes go through Writer.
	Session apiclient.Session
	Writer  gate.Writer
	Record  record.Store
	// StateID identifies the state that is being restored. It is empty in other verbs.
	StateID string
	// Mutated has the kinds and names of the objects that a hook has run the mutators on by itself.
	Mutated sets.Set[object.Ref]

	handle  Handle
	mode    runstate.Mode
	backoff revert.Backoff
	// diagnoser is nil if no requests are to be spent on why something is not ready.
	diagnoser readiness.Diagnoser
	// plan is the session's writer in a dry run, and otherwise nil.
	plan *dryrun.Writer
	// isBehind says that a write has been left out because the attempt may only look.
	isBehind bool
	owner    ownerAnswer

	mu       sync.Mutex
	deployed deployment
}

// Handle is an attempt without exported fields.
type Handle struct{ attempt *Attempt }

// Attempt returns what the handle stands for.
func (h *Handle) Attempt() *Attempt { return h.attempt }

// Handle returns the attempt as a user's hook gets it.
func (a *Attempt) Handle() *Handle { return &a.handle }

// IsDryRun reports whether writes are only listed.
func (a *Attempt) IsDryRun() bool { return a.plan != nil }

// HasRecord reports whether the scope can keep notes.
func (a *Attempt) HasRecord() bool { return !a.Scope.settings.WithoutRecord }

// Entry returns the component's part of the record.
func (a *Attempt) Entry() Entry { return Entry{a} }

// Applier returns the applier for this attempt.
func (a *Attempt) Applier() *apply.Applier {
	c := a.Scope.Cluster()
	return &apply.Applier{
		Identity: a.Identity, Reader: &a.Session, Writer: &a.Writer, DryRunner: c.DryRunner, Resolver: c.Resolver, Mutators: a.Scope.factory.plugins.Mutators,
		Capabilities: c.Capabilities, Backoff: a.backoff, Peers: peers{a}, MakeRoom: peers{a}.makeRoom, TakeTurn: a.Session.TakeTurn,
	}
}

// Injector returns the injector for this attempt.
func (a *Attempt) Injector() *inject.Injector {
	c := a.Scope.Cluster()
	return &inject.Injector{
		Identity: a.Identity, Reader: &a.Session, Writer: &a.Writer, DryRunner: c.DryRunner, Resolver: c.Resolver,
		Capabilities: c.Capabilities, Backoff: a.backoff, Peers: peers{a},
	}
}

// Pruner returns the pruner for this attempt.
func (a *Attempt) Pruner() *prune.Pruner {
	return &prune.Pruner{
		Identity: a.Identity, Reader: &a.Session, Writer: &a.Writer, Resolver: a.Scope.Cluster().Resolver,
		Injector: a.Injector(), Backoff: a.backoff, TakeTurn: a.Session.TakeTurn,
	}
}

// Checker returns the health checker for this attempt.
func (a *Attempt) Checker() readiness.Checker {
	return readiness.Checker{Identity: a.Identity, Reader: &a.Session, Resolver: a.Scope.Cluster().Resolver, Rule: a.healthRule, Diagnoser: a.diagnoser, Declared: a.DeclaredContent}
}

func (a *Attempt) healthRule(ref object.Ref) health.Func {
	if a.Component != nil {
		if own := a.Component.objects.HealthRule(ref); own != nil {
			return own
		}
	}
	return readiness.RuleFor(a.Scope.Cluster().Health, ref.GroupKind())
}

// Read returns the object of a recorded item, or nil if the object or its kind is gone.
func (a *Attempt) Read(ctx context.Context, it record.Item, from apiclient.Source) (object.Ref, *object.Live, error) {
	return prune.Read(ctx, &a.Session, a.Scope.Cluster().Resolver, it, from)
}

// Resume finishes what a crash has interrupted.
func (a *Attempt) Resume(ctx context.Context) error { return a.Scope.factory.plugins.Resume(ctx, a) }
