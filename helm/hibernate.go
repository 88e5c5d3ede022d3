package helm

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/kube"
)

// Hibernate lets a hook end that is running, and then stops the chart's workloads and CronJobs.
func (c *Chart) Hibernate(ctx context.Context) error {
	if err := c.hooks.Hibernate(ctx); err != nil {
		return err
	}
	return c.Wrapper.Hibernate(ctx)
}

// startObjects ends a hibernation before the first hook, since that of an upgrade may need the workloads.
func (c *Chart) startObjects(ctx context.Context, _ *kube.Handle) error {
	return c.objects.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return stop.Wake(ctx, attemptOf(h)) })
}
