package backupentry

import (
	"context"
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

func shootOwner(entry *v1beta1.BackupEntry) *metav1.OwnerReference {
	if i := slices.IndexFunc(entry.OwnerReferences, func(r metav1.OwnerReference) bool { return r.Kind == "Shoot" }); i >= 0 {
		return &entry.OwnerReferences[i]
	}
	return nil
}

// keepShootOwner keeps an apply from removing the reference that the source has set, which a restore needs.
func keepShootOwner(desired, live *v1beta1.BackupEntry) {
	if owner := shootOwner(live); owner != nil && shootOwner(desired) == nil {
		desired.OwnerReferences = append(desired.OwnerReferences, *owner)
	}
}

// checkRestorable refuses a restore that the gardenlet would leave at Processing for ever, with no lastError.
func checkRestorable(ctx context.Context, h *kube.Handle, entry *v1beta1.BackupEntry) error {
	owner := shootOwner(entry)
	if owner == nil {
		return component.Invalid("OwnerReference", "must name the Shoot, since the gardenlet restores an entry from the ShootState of that name")
	}
	shootState := &unstructured.Unstructured{}
	shootState.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind("ShootState"))
	shootState.SetNamespace(entry.Namespace)
	shootState.SetName(owner.Name)
	switch err := h.Fetch(ctx, shootState); {
	case apierrors.IsForbidden(err), meta.IsNoMatchError(err):
		return nil // A deployer needs rights on BackupEntries only, and a test's cluster may lack the kind.
	case err != nil:
		return fmt.Errorf("the gardenlet needs ShootState %s to restore the entry: %w", owner.Name, err)
	default:
		return nil
	}
}
