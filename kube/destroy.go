package kube

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
)

func destroy(ctx context.Context, a *attempt) error {
	definition := &a.component.definition
	if err := a.finishRecreation(ctx); err != nil {
		return err
	}
	e, err := a.entry(ctx)
	if err != nil {
		return err
	}
	hasEffects := !e.Migrated && (e.External || a.scope.options.withoutRecord)
	if definition.Destroy != nil && (!definition.External || hasEffects) && !a.skipsExternalHook() {
		if err := definition.Destroy(ctx, &Handle{attempt: a}); err != nil {
			return err
		}
	}

	items, err := a.declaredAndRecorded(ctx)
	if err != nil {
		return err
	}
	if err := a.checkUnused(ctx, items); err != nil {
		return err
	}
	terminating, err := a.remove(ctx, items, a.wantedElsewhere)
	if err != nil {
		return err
	}
	if len(terminating.Items) > 0 {
		return a.updateEntry(ctx, func(e *record.Entry) { e.External = false })
	}
	return a.dropEntry(ctx)
}

// declaredAndRecorded returns all that the component may have deployed.
func (a *attempt) declaredAndRecorded(ctx context.Context) ([]record.Item, error) {
	_, _ = a.component.load(ctx) // What cannot be loaded any more is in the record.
	declared, err := a.component.declaredItems()
	if err != nil {
		return nil, err
	}
	e, err := a.entry(ctx)
	return record.Distinct(slices.Concat(declared, e.Objects)), err
}

// remove prunes the items, except those for which the result of elsewhere holds.
func (a *attempt) remove(ctx context.Context, items []record.Item, elsewhere func(*record.Record) prune.Elsewhere) (prune.Terminating, error) {
	r, err := a.record.Get(ctx)
	if err != nil {
		return prune.Terminating{}, err
	}
	var recorded record.Index
	if e := r.Entry(a.id.Component); a.scope.options.withoutRecord {
		recorded = record.NewIndex(items)
	} else if e != nil {
		recorded = record.NewIndex(e.Objects)
	}
	targets := make([]prune.Target, len(items))
	for i := range items {
		targets[i].Item = items[i]
		if it := recorded.Find(items[i].ID()); it != nil {
			targets[i].Recorded = it.Removal
		}
	}
	return a.pruner().Run(ctx, targets, elsewhere(r))
}

// movedAway holds for an object that another component of the scope has applied since, and still answers for.
func (a *attempt) movedAway(r *record.Record) prune.Elsewhere {
	return func(id object.ID, live *object.Live) bool {
		name, registry := live.Annotation(ownership.ComponentAnnotation), &a.scope.registry
		if name == a.id.Component {
			return false
		}
		other, e := registry.get(name), r.Entry(name)
		return other != nil && other.declares(id) || registry.hasApplied(name, id) || e != nil && record.Contains(e.Objects, id)
	}
}

// wantedElsewhere also holds for an object that is about to move, as only another component declares it.
func (a *attempt) wantedElsewhere(r *record.Record) prune.Elsewhere {
	movedAway := a.movedAway(r)
	wanted := sync.OnceValue(func() func(object.ID) bool { return a.scope.registry.wantedByOthers(a.id.Component) })
	return func(id object.ID, live *object.Live) bool {
		return movedAway(id, live) || (a.component == nil || !a.component.declares(id)) && wanted()(id)
	}
}
