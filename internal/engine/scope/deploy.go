package scope

import (
	"cmp"
	"context"
	"errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// Deploy creates or updates the component's objects, and then prunes those that it no longer has.
func (c *Component) Deploy(ctx context.Context) error {
	return runstate.DeployOrRestore(ctx, func(ctx context.Context) error { return performDeploy(ctx, c, deploy) }, c.Restore)
}

// performDeploy also does the pruning that was waiting for this component. A graph does that at its end.
func performDeploy(ctx context.Context, c *Component, verb Hook) error {
	if err := c.perform(ctx, component.Ready, verb); err != nil || runstate.From(ctx) != nil {
		return err
	}
	return PruneDeferred(ctx, c.scope, gate.Stale)
}

func deploy(ctx context.Context, a *Attempt) error {
	if isDone, err := restorePostponed(ctx, a); isDone {
		return err
	}
	return deployWith(ctx, a, a.Component.definition.Deploy)
}

// deployWith runs hook, or else applies the declared objects, and then prunes.
func deployWith(ctx context.Context, a *Attempt, hook Hook) error {
	c := a.Component
	known, err := beginDeploy(ctx, a)
	switch {
	case err != nil:
	case hook != nil && skipsExternalHook(a):
		return nil // Without the hook there is no telling what is stale, either.
	case hook != nil:
		err = hook(ctx, a)
	case len(known.Claimed) > 0:
		err = a.Scope.factory.plugins.Runner.Deploy(ctx, a, known)
	default:
		err = Apply(ctx, a, known.Objects)
	}
	if errors.Is(err, component.ErrNotOurs) && !a.IsDryRun() {
		if hasTaken, _ := a.Scope.factory.plugins.Targets.TakeKept(ctx, a); hasTaken { // Otherwise the refusal stands.
			return apiclient.ErrConflict
		}
	}
	if err == nil && c.definition.Progress != nil {
		err = c.definition.Progress(ctx, a)
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(keepSkipped(ctx, a), noteDeployed(ctx, a)); err != nil {
		return err
	}
	if !a.IsDryRun() {
		c.progress.deployed.Store(&a.deployed)
	}
	return pruneStale(ctx, a, a.deployed.applied, gate.Stale)
}

func beginDeploy(ctx context.Context, a *Attempt) (*declared.Declaration, error) {
	c := a.Component
	if err := a.Scope.factory.plugins.Targets.Prepare(ctx, a, component.Ready); err != nil {
		return nil, err
	}
	known, err := c.objects.Load(ctx)
	if err != nil {
		return nil, err
	}
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return nil, err
	}
	if e.Migrated {
		return nil, component.ErrMigrated
	}
	if !a.IsDryRun() {
		c.progress.phase.Store(phaseDeclared)
	}
	if err := expectDestroyHook(ctx, &c.definition); err != nil {
		return nil, err
	}
	if err := a.Resume(ctx); err != nil {
		return nil, err
	}
	if err := takeWaiting(ctx, a); err != nil {
		return nil, err
	}
	if prepare := c.definition.Prepare; prepare != nil {
		if err := prepare(ctx, a); err != nil {
			return nil, err
		}
	}
	if err := a.Scope.factory.plugins.Stopper.Start(ctx, a); err != nil || !c.definition.External {
		return known, err
	}
	return known, a.Entry().MarkExternal(ctx)
}

// Deployed reports whether the component has been deployed before, and not been destroyed or migrated since.
func (c *Component) Deployed(ctx context.Context) (deployed bool, err error) {
	err = c.Call().Try(ctx, func(ctx context.Context, a *Attempt) error {
		e, err := a.Entry().Get(ctx)
		if deployed = e.Notes[stored.DeployedNote] != "" && !e.Migrated; err != nil || deployed || e.Migrated {
			return err
		}
		// The record lists objects before they are written.
		for _, it := range e.Objects {
			ref, live, err := a.Read(ctx, it, apiclient.Labelled)
			if deployed = live != nil && (it.Removal != record.Withdraw && a.Identity.Owns(live) || inject.IsMarked(a.Identity, live)); err != nil || deployed {
				return ref.Wrap(err)
			}
		}
		return nil
	})
	return deployed, err
}

// noteDeployed lets Deployed answer even if all of the component's objects are lost.
func noteDeployed(ctx context.Context, a *Attempt) error {
	if !runstate.PositionOf(ctx).HasInitialDependency || !a.HasRecord() {
		return nil
	}
	return a.Entry().SetNote(ctx, stored.DeployedNote, "true")
}
