package scope

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// pruneStale removes what the record lists for the component, but the component has neither declared nor applied.
// While not all that the scope wants is known, such an object may be moving, and so it stays.
func pruneStale(ctx context.Context, a *Attempt, applied []record.Item, why gate.Removal) error {
	stale, err := staleItems(ctx, a, applied)
	if err != nil {
		return err
	}
	isDeferred := len(stale) > 0 && !knowsAllWanted(ctx, a.Component)
	var left prune.Remaining
	if len(stale) > 0 && !isDeferred {
		left, err = removeStale(ctx, a, stale, why)
	}
	if !a.IsDryRun() {
		a.Component.progress.pruneDeferred.Store(isDeferred || len(left.Held)+len(left.InUse) > 0)
	} else if isDeferred {
		for _, it := range stale {
			a.plan.Add(component.Change{Object: a.Identity.Reference(it.Ref()), Action: component.Unknown, Diff: "pruned, unless a component that cannot be planned yet wants it"})
		}
	}
	if err == nil && why == gate.Pruned {
		return left.InUseStatus
	}
	return err
}

func staleItems(ctx context.Context, a *Attempt, applied []record.Item) ([]record.Item, error) {
	e, err := a.Entry().Get(ctx)
	unapplied := record.Without(e.Objects, applied)
	if err != nil || len(unapplied) == 0 {
		return nil, err
	}
	items, _, err := a.Component.objects.Items()
	return record.Without(unapplied, items), err
}

func removeStale(ctx context.Context, a *Attempt, stale []record.Item, why gate.Removal) (prune.Remaining, error) {
	left, err := Remove(ctx, a, Removal{Items: stale, Why: why})
	if err != nil {
		return left, err
	}
	registry, gone := &a.Scope.registry, record.Without(stale, slices.Concat(left.Terminating, left.Held, left.InUse))
	if len(gone) == 0 {
		return left, nil // The update would list a component that is switched off anew, on every step.
	}
	return left, a.Record.Update(ctx, func(r *record.Record) {
		registry.AddDeclared(r) // An object that is moving must stay listed somewhere.
		e := registry.Entry(r, a.Identity.Component)
		e.Objects = record.Without(e.Objects, gone)
	})
}

// PruneDeferred prunes for the components whose Deploy had to leave stale objects, if that is safe by now.
func PruneDeferred(ctx context.Context, s *Scope, why gate.Removal) error {
	var results []error
	for _, c := range slices.Backward(s.Components()) {
		if latest := c.progress.deployed.Load(); latest != nil && c.progress.pruneDeferred.Load() {
			results = append(results, retryVerb(ctx, c.Call(), func(ctx context.Context, a *Attempt) error { return pruneStale(ctx, a, latest.applied, why) }))
		}
	}
	return apiclient.Worst(results...)
}

// mentionDeferred adds to a pending status that stale objects are still there, since one of them may hold
// what the component is waiting for.
func mentionDeferred(c *Component, err error) error {
	pending, ok := component.AsPending(err)
	if !ok || !c.progress.pruneDeferred.Load() {
		return err
	}
	seen := pending.Observation
	seen.Message += "; the component's former objects stay until every node is built, no pod uses them and no restart is held, so delete any that is in the way"
	return &component.PendingError{Observation: seen}
}

// knowsAllWanted reports whether it is known which objects the components beside c want.
func knowsAllWanted(ctx context.Context, c *Component) bool {
	return AllNodesBuilt(ctx, c.scope) && !slices.ContainsFunc(c.scope.Components(), func(other *Component) bool {
		return other.Name() != c.Name() && !IsKnown(ctx, other)
	})
}

// AllNodesBuilt reports whether every node of the graph that the scope takes part in has its component.
func AllNodesBuilt(ctx context.Context, s *Scope) bool {
	return cmp.Or(runstate.From(ctx), s.run.Load()).AllBuilt()
}

// IsKnown reports whether it is known which objects a component wants. It takes a hook that declares objects at its
// word. One that declares none must have run.
func IsKnown(ctx context.Context, c *Component) bool {
	if c.IsLeaving() {
		return true
	}
	if runstate.IsDryRun(ctx) {
		_, _ = c.objects.Load(ctx) // A plan cannot come back later. Deploy will load again.
	}
	known := c.objects.Known()
	if _, _, err := c.objects.Items(); err != nil || c.definition.Err != nil || !known.IsComplete(ctx) {
		return false
	}
	return c.definition.Deploy == nil || len(known.Objects)+len(c.definition.Workloads) > 0 || c.progress.deployed.Load() != nil
}
