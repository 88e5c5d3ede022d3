package backupentry

import (
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// Gardener's API server strips "reconcile" from a core object only in an update that changes no spec, and the gardenlet
// never removes it. An object that still has it is not ready, so the component removes it once it asks for nothing more.
// Only the server's reply shows whether an apply has changed the spec, which is why the request has it in the first place.

func asksForReconcile(live client.Object) bool {
	return live.GetAnnotations()[constants.GardenerOperation] == constants.GardenerOperationReconcile
}

// isReconcileRedundant reports whether "reconcile" is beside a new generation, which is reconciled without it.
// The first generation is left to the update that adds the gardenlet's finalizer.
func (p *protocol[T]) isReconcileRedundant(live T) bool {
	return p.core && asksForReconcile(live) && live.GetGeneration() > max(p.report(live).generation, 1)
}

// isReconcileTakenUp reports whether "reconcile" has stayed although the gardenlet has begun or finished the work.
// That is so after a crash between the two writes, or if another deployer has changed the spec.
func (p *protocol[T]) isReconcileTakenUp(live T) bool {
	last := p.report(live).operation
	return p.core && asksForReconcile(live) && last != nil && last.LastUpdateTime.Unix() >= p.sentAt(live).Unix()
}

func removeReconcile(ctx context.Context, h *kube.Handle, live client.Object) error {
	return h.Patch(ctx, live, func() { delete(live.GetAnnotations(), constants.GardenerOperation) })
}
