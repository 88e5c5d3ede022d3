package kube

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Component has all seven verbs and every optional interface of package component. The built-in
// components embed it, and so can yours: see [Scope.Declare].
type Component scope.Component

func (c *Component) engine() *scope.Component { return (*scope.Component)(c) }

// Name returns the component's name in the record and in a state.
func (c *Component) Name() string { return c.engine().Name() }

// Identity is equal for two components that would undo each other's work, which a graph refuses.
func (c *Component) Identity() string { return c.engine().Identity() }

// Deploy creates or updates the component's objects, and then prunes those that it no longer has. It sends no
// request if nothing has changed. It blocks only for a step that must finish before the next can start,
// such as a CRD being established.
func (c *Component) Deploy(ctx context.Context) error { return c.engine().Deploy(ctx) }

// Destroy removes the component's objects, except those that are kept, shared with others or someone else's. What
// pods still use goes when they have gone: Destroy waits for that, and in a graph leaves it to the end of the run.
func (c *Component) Destroy(ctx context.Context) error { return c.engine().Destroy(ctx) }

// Migrate makes the component passive. From then on Deploy returns [component.ErrMigrated], until a Restore.
func (c *Component) Migrate(ctx context.Context) error { return c.engine().Migrate(ctx) }

// Restore deploys with the notes and data in state. Once that has succeeded, repeating it is a Deploy.
func (c *Component) Restore(ctx context.Context, state *component.State) error {
	return c.engine().Restore(ctx, state)
}

// Wait blocks until the component is ready, or can no longer become so. If someone undoes what this
// component's Deploy has done, Wait returns a retryable error, since only another Deploy would help.
func (c *Component) Wait(ctx context.Context) error { return c.engine().Wait(ctx, component.Ready) }

// WaitCleanup blocks until the component's objects are gone.
func (c *Component) WaitCleanup(ctx context.Context) error {
	return c.engine().Wait(ctx, component.Gone)
}

// WaitMigrate blocks until the component is passive. That includes the end of a Job among its objects.
func (c *Component) WaitMigrate(ctx context.Context) error {
	return c.engine().Wait(ctx, component.Migrated)
}

// Observe checks once whether the component has reached goal, and if not, why. It changes nothing.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	return c.engine().Observe(ctx, goal)
}

// Export adds the component's notes and data to state. It fails unless the component is passive.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	return c.engine().Export(ctx, state)
}

// CheckRestore returns the error for which Restore would refuse state. It writes nothing.
func (c *Component) CheckRestore(ctx context.Context, state *component.State) error {
	return c.engine().CheckRestore(ctx, state)
}

// Plan returns what Deploy would change. It writes nothing.
func (c *Component) Plan(ctx context.Context) (component.Plan, error) { return c.engine().Plan(ctx) }

// PlanDestroy returns what Destroy would change. It writes nothing.
func (c *Component) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return c.engine().PlanDestroy(ctx)
}

// Permissions lists the rules that the component needs, and those for what its scope has read so far.
func (c *Component) Permissions(ctx context.Context) (component.Permissions, error) {
	return c.engine().Permissions(ctx)
}

// Deployed reports whether the component has been deployed before, and not been destroyed or migrated since.
// A graph asks in order to pass over a dependency made by [component.Node.Initially].
func (c *Component) Deployed(ctx context.Context) (deployed bool, err error) {
	return c.engine().Deployed(ctx)
}

// Do runs a hook outside the verbs, for a component's own methods.
func (c *Component) Do(ctx context.Context, hook Hook) error {
	return c.engine().Call().Try(ctx, hook.engine())
}
