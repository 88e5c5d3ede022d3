package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Destroy removes the component's objects, except those that are kept, shared with others or someone else's.
func (c *Component) Destroy(ctx context.Context) error {
	if runstate.IsDryRun(ctx) {
		return c.perform(ctx, destroy)
	}
	c.progress.phase.Store(phaseDestroying)
	c.progress.deployed.Store(nil)
	err := c.perform(ctx, destroy)
	if err == nil {
		c.progress.phase.Store(phaseDestroyed)
	}
	return err
}

func destroy(ctx context.Context, a *Attempt) error {
	definition := &a.Component.definition
	if err := a.Resume(ctx); err != nil {
		return err
	}
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	hasEffects := !e.Migrated && (e.External || !a.HasRecord())
	if definition.Destroy != nil && (!definition.External || hasEffects) && !skipsExternalHook(a) {
		if err := definition.Destroy(ctx, a); err != nil {
			return err
		}
	}
	items, err := declaredAndRecorded(ctx, a)
	if err != nil {
		return err
	}
	left, err := Remove(ctx, a, Removal{Items: items, Why: gate.Destroyed})
	if err != nil {
		return err
	}
	if len(left.Terminating) > 0 {
		return a.Entry().Update(ctx, func(e *record.Entry) { e.External = false })
	}
	return a.Entry().Drop(ctx)
}

// declaredAndRecorded returns all that the component may have deployed.
func declaredAndRecorded(ctx context.Context, a *Attempt) ([]record.Item, error) {
	if !a.Component.definition.DestroyFromRecord {
		_, _ = a.Component.objects.Load(ctx) // What cannot be loaded any more is in the record.
	}
	items, _, err := a.Component.objects.Items()
	if err != nil {
		return nil, err
	}
	e, err := a.Entry().Get(ctx)
	return record.Distinct(slices.Concat(items, e.Objects)), err
}

// Removal asks for some of a component's objects to go. Those stay that another component has applied since.
type Removal struct {
	Items []record.Item
	Why   gate.Removal
	// EvenIfDeclared also removes an object that another component declares, but has not applied.
	EvenIfDeclared bool
}

// Remove prunes the items.
func Remove(ctx context.Context, a *Attempt, removal Removal) (prune.Remaining, error) {
	view, err := a.Entry().View(ctx)
	if err != nil {
		return prune.Remaining{}, err
	}
	var recorded record.Index
	if e := view.Record.Entry(view.Component); !a.HasRecord() {
		recorded = record.NewIndex(removal.Items)
	} else if e != nil {
		recorded = record.NewIndex(e.Objects)
	}
	targets := make([]prune.Target, len(removal.Items))
	for i, it := range removal.Items {
		targets[i].Item = it
		if listed := recorded.Find(it.ID()); listed != nil {
			targets[i].Recorded = listed.Removal
		}
	}
	pruner, elsewhere := a.Pruner(), view.Elsewhere()
	if pruner.Removal = removal.Why; removal.EvenIfDeclared {
		elsewhere = view.MovedAway
	}
	if removal.Why == gate.Destroyed {
		if err := pruner.AdmitAll(ctx, targets, elsewhere); err != nil {
			return prune.Remaining{}, err
		}
	}
	return pruner.Run(ctx, targets, elsewhere)
}
