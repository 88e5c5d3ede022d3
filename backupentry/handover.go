package backupentry

import (
	"context"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// The entry itself says who has left it and who has restored it. A record could not: there may be none, and
// a Destroy that is repeated finds it gone.
const (
	// leftPrefix and a component's id say that it has migrated the entry away.
	leftPrefix = "left.deploykit.io/"
	// restoredAnnotation is "<component id>/<seed>/<state id>" of the Restore since the last Migrate.
	restoredAnnotation = "deploykit.io/restored"
)

func (p *protocol[T]) restorer(h *kube.Handle) string { return h.ID() + "/" + p.seed + "/" }

// restoration is the value of restoredAnnotation for the state that is being restored.
func (p *protocol[T]) restoration(h *kube.Handle) string { return p.restorer(h) + h.StateID() }

// hasLeft reports whether the component is the source of a migration.
func (p *protocol[T]) hasLeft(h *kube.Handle, live T) bool {
	annotations := live.GetAnnotations()
	return annotations[leftPrefix+h.ID()] != "" && !strings.HasPrefix(annotations[restoredAnnotation], p.restorer(h))
}

// handOver marks the entry as left, in the same write as change, which starts the migration.
func (p *protocol[T]) handOver(ctx context.Context, h *kube.Handle, check func(T) error, change func(T)) error {
	if err := h.Forget(ctx); err != nil {
		return err
	}
	live, exists, err := p.get(ctx, h)
	if err != nil || !exists || p.hasLeft(h, live) {
		return err
	}
	if err := check(live); err != nil {
		return err
	}
	p.remember("")
	return h.Patch(ctx, live, func() {
		change(live)
		annotate(live, leftPrefix+h.ID(), "true")
		delete(live.GetAnnotations(), restoredAnnotation)
	})
}

func (p *protocol[T]) migrated(ctx context.Context, h *kube.Handle) error {
	live, exists, err := p.get(ctx, h)
	movedOn := p.hasLeft(h, live) && live.GetAnnotations()[restoredAnnotation] != ""
	if err != nil || !exists || movedOn || p.letGo(live) {
		return err
	}
	if err := h.Healthy(ctx, live); component.IsTerminal(err) {
		return err
	}
	return p.report(live).underWay("Migrating", "the entry has not been migrated yet")
}

// letGo reports whether the source's controller has finished migrating the entry.
func (p *protocol[T]) letGo(live T) bool {
	r := p.report(live)
	return r.operation != nil && r.operation.Type == v1beta1.LastOperationTypeMigrate && r.operation.State == v1beta1.LastOperationStateSucceeded &&
		r.generation == live.GetGeneration() && live.GetAnnotations()[constants.GardenerOperation] == ""
}
