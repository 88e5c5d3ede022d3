package kube

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
)

// maxAttempts bounds how often a verb starts over because an object changed under it. Adopting takes a
// fresh start for each rank of kinds.
const maxAttempts = 12

// Component has all seven verbs and every optional interface of package component. The built-in
// components embed it, and so can yours: see [Scope.Declare].
type Component struct {
	scope      *Scope
	definition Definition

	loaded sync.Once
	items  atomic.Pointer[[]item]
	// destroyed says that Destroy was the last verb, and removed that it has succeeded.
	destroyed, removed atomic.Bool
}

// Name returns the component's name in the record and in a state.
func (c *Component) Name() string { return c.definition.Name }

// Identity is equal for two components that would undo each other's work, which a graph refuses.
func (c *Component) Identity() string {
	return fmt.Sprintf("%p %s %s", c.scope.cluster, c.scope.stamp, c.definition.Name)
}

// Deploy brings the component's objects about, and then removes those that it no longer has. It sends no
// request if nothing has changed. It blocks only for a step that must finish before the next can start,
// such as a CRD being established.
func (c *Component) Deploy(ctx context.Context) error {
	return c.perform(ctx, func(ctx context.Context, h *Handle) error { return h.deploy(ctx, c.definition.Deploy) })
}

// Destroy removes the component's objects, except those that are kept, shared with others or not ours.
func (c *Component) Destroy(ctx context.Context) error {
	c.destroyed.Store(true)
	err := c.perform(ctx, func(ctx context.Context, h *Handle) error { return h.destroy(ctx) })
	c.removed.Store(err == nil)
	return err
}

// Plan returns what Deploy would change. It writes nothing.
func (c *Component) Plan(ctx context.Context) (component.Plan, error) {
	return c.plan(ctx, func(ctx context.Context, h *Handle) error { return h.deploy(ctx, c.definition.Deploy) })
}

// PlanDestroy returns what Destroy would change. It writes nothing.
func (c *Component) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return c.plan(ctx, func(ctx context.Context, h *Handle) error { return h.destroy(ctx) })
}

// Do runs a hook outside the verbs, for a component's own methods.
func (c *Component) Do(ctx context.Context, hook Hook) error { return c.named(c.attempt(ctx, hook)) }

// perform runs a verb that writes.
func (c *Component) perform(ctx context.Context, verb Hook) error {
	c.scope.enlist(c)
	return c.repeat(ctx, verb, false)
}

// attempt runs do once, or again from the start while objects change under it.
func (c *Component) attempt(ctx context.Context, do Hook) error {
	c.load()
	var err error
	for range maxAttempts {
		if err = do(ctx, &Handle{scope: c.scope, component: c}); !errors.Is(err, errOutdated) {
			break
		}
	}
	return c.scope.RedactError(err)
}

func (c *Component) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.definition.Name, err)
}

func (h *Handle) deploy(ctx context.Context, hook Hook) error {
	definition := &h.component.definition
	if definition.Err != nil {
		return definition.Err
	}
	e, err := h.entry(ctx)
	if err != nil {
		return err
	}
	if e.Migrated {
		return component.ErrMigrated
	}
	if !h.planning {
		h.component.destroyed.Store(false)
		h.component.removed.Store(false)
	}
	if definition.External {
		if err := h.MarkExternal(ctx); err != nil {
			return err
		}
	}

	switch {
	case hook == nil:
		err = h.Apply(ctx, definition.Objects...)
	case definition.External && h.planning:
		// Without the hook there is no telling what is stale, either.
		h.planned(component.Change{Action: component.Unknown})
		return nil
	default:
		err = hook(ctx, h)
	}
	if err != nil {
		return err
	}
	return h.removeStale(ctx)
}

func (h *Handle) destroy(ctx context.Context) error {
	definition := &h.component.definition
	e, err := h.entry(ctx)
	if err != nil {
		return err
	}
	hasEffects := !e.Migrated && (e.External || h.scope.recordless)
	switch {
	case definition.Destroy == nil, definition.External && !hasEffects:
	case definition.External && h.planning:
		h.planned(component.Change{Action: component.Unknown})
	default:
		if err := definition.Destroy(ctx, h); err != nil {
			return err
		}
	}

	items, err := h.everything(ctx)
	if err != nil {
		return err
	}
	lingering, err := h.removeAll(ctx, items)
	if err != nil {
		return err
	}
	if len(lingering) > 0 {
		return h.updateEntry(ctx, func(e *entry) { e.External = false })
	}
	return h.dropEntry(ctx)
}
