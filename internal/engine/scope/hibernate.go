package scope

import "context"

// Hibernate stops the component's workloads and schedules.
func (c *Component) Hibernate(ctx context.Context) error {
	c.scope.registry.Register(member{c})
	err := retryVerb(ctx, c.Call(), Hibernate)
	c.progress.isHibernated.Store(err == nil)
	return err
}

// IsHibernated reports whether Hibernate has succeeded in this reconcile.
func (c *Component) IsHibernated() bool { return c.progress.isHibernated.Load() }

// Hibernate is the work of that verb. It is also for a component of which only the record knows.
func Hibernate(ctx context.Context, a *Attempt) error {
	if err := a.Resume(ctx); err != nil {
		return err
	}
	if err := keepAnchored(ctx, a); err != nil {
		return err
	}
	if c := a.Component; c != nil && c.definition.Hibernate != nil && !skipsExternalHook(a) {
		if err := c.definition.Hibernate(ctx, a); err != nil {
			return err
		}
	}
	return a.Scope.factory.plugins.Stopper.Hibernate(ctx, a)
}
