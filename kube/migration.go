package kube

import (
	"context"

	"github.com/deploykit/deploykit/component"
)

// CheckMigrate returns the error for which Migrate would refuse: the component has data outside the namespace of an
// owner whose state a reconciler keeps in that namespace, or [Definition.CheckMigrate] refuses. It writes nothing.
func (c *Component) CheckMigrate(ctx context.Context) error { return c.engine().CheckMigrate(ctx) }

// ExportKept is Export for a component that is switched off. It adds nothing unless a Secret of the component has been kept.
func (c *Component) ExportKept(ctx context.Context, state *component.State) error {
	return c.engine().ExportKept(ctx, state)
}
