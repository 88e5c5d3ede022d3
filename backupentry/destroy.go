package backupentry

import (
	"context"

	"github.com/deploykit/deploykit/kube"
)

// spared reports whether Destroy must leave the entry.
func (p *protocol[T]) spared(h *kube.Handle, live T) bool {
	if p.hasLeft(h, live) {
		return !p.husk || live.GetAnnotations()[restoredAnnotation] != ""
	}
	keep := p.options.Policy.Keep
	return keep == kube.KeepAlways || h.TearingDown() && keep != kube.KeepNever
}

func (p *protocol[T]) destroy(ctx context.Context, h *kube.Handle) error {
	live, exists, err := p.get(ctx, h)
	switch {
	case err != nil || !exists || p.spared(h, live):
		return err
	case p.hasLeft(h, live) && !p.letGo(live):
		return p.report(live).underWay("Migrating", "deleting the entry before its migration has succeeded could delete the backups")
	default:
		return h.Delete(ctx, p.desired(live))
	}
}

func (p *protocol[T]) gone(ctx context.Context, h *kube.Handle) error {
	live, exists, err := p.get(ctx, h)
	if err != nil || !exists || p.spared(h, live) {
		return err
	}
	return p.report(live).underWay("Deleting", "the entry still exists")
}
