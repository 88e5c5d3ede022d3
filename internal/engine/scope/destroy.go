package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Destroy removes the component's objects, except those that are kept, shared with others or someone else's.
func (c *Component) Destroy(ctx context.Context) error {
	if runstate.IsDryRun(ctx) {
		return c.perform(ctx, component.Gone, destroy)
	}
	c.progress.phase.Store(phaseDestroying)
	c.progress.deployed.Store(nil)
	err := c.perform(ctx, component.Gone, destroy)
	if err == nil {
		c.progress.phase.Store(phaseDestroyed)
	}
	return err
}

func destroy(ctx context.Context, a *Attempt) error {
	definition := &a.Component.definition
	isOrphaning, err := confirmTeardown(ctx, a.Scope)
	if err == nil {
		err = a.Scope.factory.plugins.Targets.Prepare(ctx, a, component.Gone)
	}
	if err == nil {
		err = a.Resume(ctx)
	}
	if err != nil {
		return err
	}
	e, err := a.Entry().Get(ctx)
	if err == nil {
		err = noteSwitchedOff(ctx, a, e)
	}
	if err != nil {
		return err
	}
	hasEffects := !IsHandedOver(ctx, a.Scope, e) && (e.External || !a.HasRecord())
	if definition.Destroy != nil && (!definition.External || hasEffects) && !skipsExternalHook(a) && !isOrphaning {
		if err := definition.Destroy(ctx, a); err != nil {
			return err
		}
	}
	left, err := removeAll(ctx, a)
	if err != nil {
		return err
	}
	if err := noteRemaining(ctx, a, left); err != nil || runstate.From(ctx) != nil {
		return err
	}
	return left.InUseStatus
}

func removeAll(ctx context.Context, a *Attempt) (prune.Remaining, error) {
	items, err := declaredAndRecorded(ctx, a)
	if err != nil {
		return prune.Remaining{}, err
	}
	return Remove(ctx, a, Removal{Items: items, Why: gate.Destroyed})
}

func noteRemaining(ctx context.Context, a *Attempt, left prune.Remaining) error {
	if !a.IsDryRun() {
		a.Component.progress.inUse.Store(&left.InUse)
	}
	if len(left.Terminating)+len(left.InUse) == 0 {
		return a.Entry().Drop(ctx)
	}
	return a.Entry().Update(ctx, func(e *record.Entry) { e.External = false })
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
