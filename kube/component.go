package kube

import (
	"context"
	"fmt"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/runstate"
)

// Component has all seven verbs and every optional interface of package component. The built-in
// components embed it, and so can yours: see [Scope.Declare].
type Component struct {
	scope      *Scope
	definition Definition
	loader     loader
	progress   progress
	// healthRules has the health.Func of each object.ID whose policy has one.
	healthRules sync.Map
	// awaited is the object of [Scope.WaitFor].
	awaited client.Object
}

// Name returns the component's name in the record and in a state.
func (c *Component) Name() string { return c.definition.Name }

// Identity is equal for two components that would undo each other's work, which a graph refuses.
func (c *Component) Identity() string {
	if c.awaited != nil {
		return fmt.Sprintf("%p", c) // Waiting undoes nothing.
	}
	return fmt.Sprintf("%p %s %s", c.scope.cluster, c.scope.id.Key, c.definition.Name)
}

// Deploy creates or updates the component's objects, and then prunes those that it no longer has. It sends no
// request if nothing has changed. It blocks only for a step that must finish before the next can start,
// such as a CRD being established.
func (c *Component) Deploy(ctx context.Context) error { return c.performDeploy(ctx, deploy) }

// Destroy removes the component's objects, except those that are kept, shared with others or someone else's.
func (c *Component) Destroy(ctx context.Context) error {
	if runstate.IsDryRun(ctx) {
		return c.perform(ctx, destroy)
	}
	c.progress.set(phaseDestroying)
	c.progress.applied.Store(nil)
	err := c.perform(ctx, destroy)
	if err == nil {
		c.progress.set(phaseDestroyed)
	}
	return err
}

// Do runs a hook outside the verbs, for a component's own methods.
func (c *Component) Do(ctx context.Context, hook Hook) error {
	return c.call().try(ctx, func(ctx context.Context, a *attempt) error { return hook(ctx, &Handle{attempt: a}) })
}

func (c *Component) call() call { return call{scope: c.scope, name: c.definition.Name, component: c} }

// perform runs a verb that writes.
func (c *Component) perform(ctx context.Context, verb step) error {
	c.scope.registry.register(c)
	return c.retryVerb(ctx, verb)
}

// performDeploy also does the pruning that was waiting for this component. A graph does that at its end.
func (c *Component) performDeploy(ctx context.Context, verb step) error {
	if err := c.perform(ctx, verb); err != nil || runstate.From(ctx) != nil {
		return err
	}
	return c.scope.pruneDeferred(ctx)
}
