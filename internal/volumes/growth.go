// Package volumes says how far the request of a PersistentVolumeClaim can come down.
package volumes

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/kube"
)

var requestPath = fieldpath.MakePathOrDie("spec", "resources", "requests", "storage")

// Get is [kube.Handle.Get] that keeps the managedFields, which [Lowered] needs.
func Get(ctx context.Context, h *kube.Handle, claim *corev1.PersistentVolumeClaim) (kube.Presence, error) {
	presence, err := h.Get(ctx, claim)
	if err != nil || presence == kube.Absent {
		return presence, err
	}
	_, live, err := hooks.Get(ctx, (*scope.Handle)(h).Attempt(), claim)
	if live != nil {
		claim.ManagedFields = slices.Clone(live.Managers())
	}
	return presence, err
}

// IsRefused reports whether the storage has answered a claim's growth with an error.
func IsRefused(claim *corev1.PersistentVolumeClaim) bool {
	growth := claim.Status.AllocatedResourceStatuses[corev1.ResourceStorage]
	return growth == corev1.PersistentVolumeClaimControllerResizeInfeasible ||
		slices.ContainsFunc(claim.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool {
			return c.Type == corev1.PersistentVolumeClaimControllerResizeError && c.Status == corev1.ConditionTrue
		})
}

// Above returns the least request that can replace a larger one on a volume of that capacity. The server lets a
// request come down only to above the capacity.
func Above(capacity resource.Quantity) resource.Quantity {
	least := resource.MustParse("1Mi")
	least.Add(capacity)
	return least
}

// Lowered returns the request that takes back the part of an unfinished growth that goes beyond the wanted size.
// It returns false if there is no such part, or if someone else has asked for the growth, such as an autoscaler.
func Lowered(claim *corev1.PersistentVolumeClaim, wanted resource.Quantity) (resource.Quantity, bool) {
	capacity, request := claim.Status.Capacity.Storage(), claim.Spec.Resources.Requests.Storage()
	if wanted.Cmp(*capacity) <= 0 {
		wanted = Above(*capacity)
	}
	if claim.Status.Phase != corev1.ClaimBound || capacity.IsZero() || wanted.Cmp(*request) >= 0 {
		return wanted, false
	}
	return wanted, !fields.Managers(claim.ManagedFields).Without(ownership.IsEngine).Fields(fields.Anyone).Has(requestPath)
}
