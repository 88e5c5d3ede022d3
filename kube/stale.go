package kube

import (
	"context"
	"errors"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// pruneStale removes what the record lists for the component, but the component has neither declared nor
// applied. While the scope's wishes are not all known, such an object may be moving, and so it stays.
func (a *attempt) pruneStale(ctx context.Context, applied []record.Item) error {
	stale, err := a.stale(ctx, applied)
	if err != nil {
		return err
	}
	deferred := len(stale) > 0 && !a.scope.knowsAllWishes(ctx, a.component)
	if !a.isDryRun() {
		all := len(stale)
		stale = withoutNeeded(ctx, stale)
		a.component.progress.pruneDeferred.Store(deferred || len(stale) < all)
	} else if deferred {
		for _, it := range stale {
			a.plan.Add(component.Change{Object: it.Ref().String(), Action: component.Unknown, Diff: "pruned, unless a component that cannot be planned yet wants it"})
		}
	}
	if deferred || len(stale) == 0 {
		return nil
	}

	terminating, err := a.remove(ctx, stale, a.wantedElsewhere)
	if err != nil {
		return err
	}
	registry := &a.scope.registry
	return a.record.Update(ctx, func(r *record.Record) {
		registry.addDeclared(r) // An object that is moving must stay listed somewhere.
		e := registry.entry(r, a.id.Component)
		e.Objects = record.Without(e.Objects, record.Without(stale, terminating.Items))
	})
}

func (a *attempt) stale(ctx context.Context, applied []record.Item) ([]record.Item, error) {
	e, err := a.entry(ctx)
	unapplied := record.Without(e.Objects, applied)
	if err != nil || len(unapplied) == 0 {
		return nil, err
	}
	declared, err := a.component.declaredItems()
	return record.Without(unapplied, declared), err
}

// mentionDeferred adds to a pending status that stale objects are still there, since one of them may hold
// what the component is waiting for.
func (a *attempt) mentionDeferred(err error) error {
	pending, ok := errors.AsType[*component.PendingError](err)
	if !ok || !a.component.progress.pruneDeferred.Load() {
		return err
	}
	seen := pending.Observation
	seen.Message += "; the component's former objects stay until every node is built or, if restarts can be held, ready, so delete any that is in the way"
	return &component.PendingError{Observation: seen}
}

// knowsAllWishes reports whether it is known which objects the scope's other components want.
func (s *Scope) knowsAllWishes(ctx context.Context, except *Component) bool {
	return s.allNodesBuilt(ctx) && !slices.ContainsFunc(s.registry.all(), func(c *Component) bool {
		return c.Name() != except.Name() && !c.wishesAreKnown(ctx)
	})
}

func (s *Scope) allNodesBuilt(ctx context.Context) bool {
	if run := runstate.From(ctx); run != nil {
		return run.AllBuilt()
	}
	return s.run.Load().AllBuilt()
}

// wishesAreKnown takes a hook that declares objects at its word. One that declares none must have run.
func (c *Component) wishesAreKnown(ctx context.Context) bool {
	if !c.progress.is(phaseDeclared) {
		return true
	}
	if runstate.IsDryRun(ctx) {
		_, _ = c.load(ctx) // A plan has no later turn. Deploy will load again.
	}
	declared := c.declaration()
	if _, err := c.declaredItems(); err != nil || c.definition.Err != nil || !declared.isComplete(ctx) {
		return false
	}
	return c.definition.Deploy == nil || len(declared.objects)+len(c.definition.Workloads) > 0 || c.progress.applied.Load() != nil
}

// pruneDeferred prunes for the components whose Deploy had to leave stale objects, if that is safe by now.
func (s *Scope) pruneDeferred(ctx context.Context) error {
	var errs []error
	for _, c := range slices.Backward(s.registry.all()) {
		if applied := c.progress.applied.Load(); applied != nil && c.progress.pruneDeferred.Load() {
			errs = append(errs, c.retryVerb(ctx, func(ctx context.Context, a *attempt) error { return a.pruneStale(ctx, *applied) }))
		}
	}
	return apiclient.Worst(errs...)
}

// join makes the scope part of the graph's run that ctx belongs to.
func (s *Scope) join(ctx context.Context) {
	if run := runstate.From(ctx); run != nil {
		run.Join(scopeInRun{s})
		if !runstate.IsDryRun(ctx) {
			s.run.Store(run)
		}
	}
}

// scopeInRun keeps the methods that only a graph needs out of the exported API.
type scopeInRun struct{ *Scope }

func (s scopeInRun) PruneDeferred(ctx context.Context) error { return s.pruneDeferred(ctx) }

func (s scopeInRun) FlushRecord(ctx context.Context) error { return s.flushRecord(ctx) }
