package kube

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// maxAttempts bounds how often a verb starts over because an object changed under it. Adopting takes a
// fresh start for each apply stage.
const maxAttempts = 12

// attempt is one try of one verb. Whether it writes is settled when it is made.
type attempt struct {
	scope *Scope
	// component is nil when a component is removed from the record alone.
	component *Component
	id        ownership.Identity

	session apiclient.Session
	record  record.Store
	backoff revert.Backoff
	// diagnoser is nil if no requests are to be spent on why something is not ready.
	diagnoser readiness.Diagnoser
	// plan is the session's writer in a dry run, and otherwise nil.
	plan *dryrun.Writer

	mu      sync.Mutex
	applied []record.Item
	// skipped are the objects that were not applied, since their optional kinds are not served.
	skipped []object.Ref
}

// step is the work of an attempt.
type step func(context.Context, *attempt) error

// call says on whose behalf attempts are made.
type call struct {
	scope     *Scope
	name      string
	component *Component
	diagnose  bool
}

// newAttempt is the one place that chooses between writing and a dry run.
func (c call) newAttempt(ctx context.Context) *attempt {
	s := c.scope
	a := &attempt{
		scope: s, component: c.component, id: ownership.Identity{Scope: s.id, Component: c.name},
		session: apiclient.Session{Reader: &s.reader, Writer: s.cluster.writer, Queue: s.cluster.sharedWrites},
		record:  s.recordStore(),
		backoff: s.cluster.reverts.For(s.id.Key, c.name),
	}
	if runstate.IsDryRun(ctx) {
		a.plan = dryrun.New(s.cluster.dryRunner, &s.reader.dryRuns, c.name)
		a.session.Writer, a.session.Queue, a.record, a.backoff = a.plan, nil, record.ReadOnly(a.record), revert.None{}
	}
	if c.diagnose && runstate.From(ctx) != nil && !component.MayBlock(ctx) {
		a.diagnoser = recentDiagnoses{s}
	} else if c.diagnose {
		a.diagnoser = readiness.PodDiagnoser{Reader: &s.reader}
	}
	return a
}

// try runs do once, or again from the start while objects change under it. The error is redacted, and
// has the component's name.
func (c call) try(ctx context.Context, do step) error { return c.named(c.tryUnnamed(ctx, do)) }

func (c call) tryUnnamed(ctx context.Context, do step) (err error) {
	if err := c.scope.checkUsable(ctx); err != nil {
		return err
	}
	c.scope.join(ctx)
	var a *attempt
	err = retryOnConflict(func() error {
		a = c.newAttempt(ctx)
		return errs.Catch(ctx, func() error { return do(a.nest(ctx), a) })
	})
	a.reportChanges(ctx)
	if err != nil {
		c.scope.learnSecrets(ctx)
	}
	return errs.Brief(c.scope.RedactError(err))
}

// retryOnConflict calls try again while an object changes under it, up to maxAttempts times.
func retryOnConflict(try func() error) (err error) {
	for range maxAttempts {
		if err = try(); !errors.Is(err, apiclient.ErrConflict) {
			break
		}
	}
	return err
}

func (c call) named(err error) error {
	if err == nil || c.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", c.name, err)
}

func (a *attempt) isDryRun() bool { return a.plan != nil }

func (a *attempt) applier() *apply.Applier {
	cluster := a.scope.cluster
	return &apply.Applier{
		Identity: a.id, Reader: &a.session, Writer: &a.session, DryRunner: cluster.dryRunner, Resolver: cluster.resolver,
		Capabilities: cluster.capabilities, Backoff: a.backoff, Peers: peers{a}, MakeRoom: a.makeRoom, TakeTurn: a.session.TakeTurn,
	}
}

func (a *attempt) injector() *inject.Injector {
	cluster := a.scope.cluster
	return &inject.Injector{
		Identity: a.id, Reader: &a.session, Writer: &a.session, DryRunner: cluster.dryRunner, Resolver: cluster.resolver,
		Capabilities: cluster.capabilities, Backoff: a.backoff, Peers: peers{a},
	}
}

func (a *attempt) pruner() *prune.Pruner {
	return &prune.Pruner{
		Identity: a.id, Reader: &a.session, Writer: &a.session, Resolver: a.scope.cluster.resolver,
		Injector: a.injector(), Backoff: a.backoff, TakeTurn: a.session.TakeTurn,
	}
}

func (a *attempt) checker() readiness.Checker {
	return readiness.Checker{Identity: a.id, Reader: &a.session, Resolver: a.scope.cluster.resolver, Rule: a.healthRule, Diagnoser: a.diagnoser}
}

func (a *attempt) healthRule(ref object.Ref) health.Func {
	if a.component != nil {
		if own, found := a.component.healthRules.Load(ref.ID()); found {
			return own.(health.Func) // Nothing else is stored.
		}
	}
	return readiness.RuleFor(a.scope.cluster.options.Health, ref.GroupKind())
}
