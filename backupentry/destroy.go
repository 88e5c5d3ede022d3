package backupentry

import (
	"cmp"
	"context"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// toDelete returns the entry and true if it exists and is Destroy's to delete.
func (p *protocol[T]) toDelete(ctx context.Context, h *kube.Handle) (T, bool, error) {
	live, exists, err := p.get(ctx, h)
	if err != nil || !exists {
		return live, false, err
	}
	restored := live.GetAnnotations()[stored.RestoredAnnotation]
	if p.hasLeft(h, live) {
		return live, p.deleteAfterMigration && restored == "", nil
	}
	// An entry that a destination has created anew does not say who has left it.
	if restored != "" && !strings.HasPrefix(restored, p.restorer(h)) {
		if presence, err := h.Get(ctx, p.blank()); err != nil || presence == kube.Foreign || strings.HasPrefix(restored, h.ID()+"/") {
			return live, false, err
		}
	}
	isDirect := !attemptOf(h).Scope.Settings().ForTeardown && !runstate.ModeOf(ctx).SwitchedOff
	return live, p.keep == kube.KeepNever || p.keep == kube.KeepData && isDirect, nil
}

func (p *protocol[T]) destroy(ctx context.Context, h *kube.Handle) error {
	live, mustDelete, err := p.toDelete(ctx, h)
	switch {
	case !mustDelete:
		return err
	case p.hasLeft(h, live) && !p.letGo(live):
		return cmp.Or(
			p.hopeless(live, v1beta1.LastOperationTypeMigrate),
			p.report(live).underWay("Migrating", "deleting the entry before its migration has succeeded could delete the backups"),
		)
	}
	if err := p.checkSourceIsSpare(ctx, h, live); err != nil {
		return err
	}
	entry := p.desired(live)
	entry.Policy.Keep = kube.KeepNever // The author has asked, or the backups stay.
	return p.startOverIfGone(ctx, h, h.Delete(ctx, entry))
}

func (p *protocol[T]) gone(ctx context.Context, h *kube.Handle) error {
	live, mustDelete, err := p.toDelete(ctx, h)
	if !mustDelete {
		return err
	}
	return cmp.Or(p.hopeless(live, v1beta1.LastOperationTypeDelete), p.report(live).underWay("Deleting", "the object still exists"))
}
