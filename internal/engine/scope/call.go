package scope

import (
	"context"
	"fmt"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Call says on whose behalf attempts are made.
type Call struct {
	scope *Scope
	name  string
	// component is nil for one that only the record knows.
	component *Component
	diagnose  bool
	// A removal needs no target that has no objects, and a deployment fails on one that must have none.
	isRemoval, isDeployment bool
}

// Call returns a call on behalf of the record's entry of that name, or for "" of the whole scope.
func (s *Scope) Call(name string) Call { return Call{scope: s, name: name} }

// Diagnosing returns a call that spends requests on why something is not ready.
func (c Call) Diagnosing() Call {
	c.diagnose = true
	return c
}

// Try runs do once, or again from the start while objects change under it. The error is redacted, and has the
// component's name.
func (c Call) Try(ctx context.Context, do Hook) error { return c.Named(c.TryUnnamed(ctx, do)) }

// TryUnnamed is Try without the name.
func (c Call) TryUnnamed(ctx context.Context, do Hook) error {
	shareSecrets(ctx, c.scope)
	if mayGoOn, err := c.open(ctx); !mayGoOn {
		return c.scope.RedactError(err)
	}
	join(ctx, c.scope)
	ctx = c.scope.WithRedactedLog(ctx)
	if c.scope.link != nil {
		ctx = runstate.WithPosition(ctx, func(p *runstate.Position) { p.Target = c.scope.key.ScopeKey })
	}
	var a *Attempt
	err := apiclient.RetryOnConflict(func() error {
		a = c.newAttempt(ctx)
		return errs.Catch(ctx, func() error { return do(nest(ctx, a), a) })
	})
	reportChanges(ctx, a)
	if err = explain(c.scope, err, c.isRemoval); err != nil && c.skips(ctx, err) {
		return nil
	}
	return errs.Brief(c.scope.CleanError(ctx, err))
}

// open returns neither true nor an error if the call has nothing to do.
func (c Call) open(ctx context.Context) (mayGoOn bool, _ error) {
	s := c.scope
	if c.skips(ctx, nil) && s.link.Void() == nil { // That a target is void may no longer hold.
		return false, nil
	}
	switch err := explain(s, s.record.openUnexplained(ctx), c.isRemoval); {
	case c.skips(ctx, err):
		return false, nil
	case err == nil && c.isDeployment && s.link != nil && !runstate.ModeOf(ctx).ListsPermissions:
		return s.link.Void() == nil, s.link.Void()
	default:
		return err == nil, err
	}
}

func (c Call) skips(ctx context.Context, err error) bool {
	return c.isRemoval && c.scope.link != nil && c.scope.link.SkipsRemoval(ctx, err)
}

// Named puts the component's name before err.
func (c Call) Named(err error) error {
	if err == nil || c.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.name, err)
}

// newAttempt is the one place that chooses between writing, a dry run and only looking.
func (c Call) newAttempt(ctx context.Context) *Attempt {
	s, mode := c.scope, runstate.ModeOf(ctx)
	a := &Attempt{
		Scope: s, Component: c.component, Identity: ownership.Identity{Scope: s.ID(), Component: c.name},
		Session: apiclient.Session{Reader: &s.reader, Writer: s.Cluster().Writer, Queue: s.Cluster().SharedWrites},
		Record:  s.record.Store(),
		backoff: s.Cluster().Reverts.For(s.key.Key, c.name),
		mode:    mode,
	}
	a.handle.attempt = a
	if c.component != nil && c.component.wrapReader != nil {
		a.Session.Reader = c.component.wrapReader(a.Session.Reader)
	}
	a.Writer.Gates, a.Writer.Listeners = gatesAndListeners(ctx, s)
	switch {
	case mode.DryRun != nil:
		a.plan = dryrun.New(s.Cluster().DryRunner, &s.crds, dryrun.ResultsOf(ctx, s.Cluster().Resolver), c.name)
		a.Session.Writer, a.Session.Queue, a.backoff = a.plan, nil, revert.None{}
		if !s.record.isAssuming.Load() {
			a.Record = record.ReadOnly(a.Record)
		}
	case mode.ReadOnly:
		a.Writer.Gates, a.Record = readOnlyGates, record.Refusing(a.Record, errReadOnly)
	}
	a.Writer.Next, a.Writer.Guards = &a.Session, guards{a}
	a.Writer.Origin = gate.Origin{Identity: a.Identity, Reader: &a.Session, Resolver: s.Cluster().Resolver, Record: a.Record, DryRun: a.IsDryRun()}
	if c.diagnose && runstate.From(ctx) != nil && mode.NonBlocking {
		a.diagnoser = recentDiagnoses{s}
	} else if c.diagnose {
		a.diagnoser = readiness.PodDiagnoser{Reader: &s.reader}
	}
	return a
}
