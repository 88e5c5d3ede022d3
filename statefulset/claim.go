package statefulset

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/volumes"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset/internal/members"
)

// claim is one of the set's claims.
type claim struct {
	*corev1.PersistentVolumeClaim
	// size is that of the template of that name.
	template string
	size     *resource.Quantity
	// inUse is false for a claim that a scale-down has left.
	inUse bool
}

func (k claim) isTooSmall() bool { return request(k.PersistentVolumeClaim).Cmp(*k.size) < 0 }

// nextRequest returns false if the claim's request is to stay.
func (k claim) nextRequest() (resource.Quantity, bool) {
	if k.isTooSmall() {
		return *k.size, true
	}
	return volumes.Lowered(k.PersistentVolumeClaim, *k.size)
}

// leastSize returns the smallest template that the claim fits, given the size in the live set's template.
func (k claim) leastSize(former *resource.Quantity) *resource.Quantity {
	// The request of a claim that has been corrected already decides, since the storage may have rounded it up.
	corrected := volumes.Above(*k.size)
	if asked := request(k.PersistentVolumeClaim); asked.Cmp(*former) < 0 && asked.Cmp(corrected) <= 0 {
		return k.size
	}
	return k.Status.Capacity.Storage()
}

func (k claim) isAwaited() bool { return k.inUse && k.Status.Capacity.Storage().Cmp(*k.size) < 0 }

// asClaim returns false for a claim that is not the set's. The name tells, as the controller goes by that too.
func (c *StatefulSet) asClaim(found *corev1.PersistentVolumeClaim, live *appsv1.StatefulSet) (claim, bool) {
	for i := range c.desired.Spec.VolumeClaimTemplates {
		template := &c.desired.Spec.VolumeClaimTemplates[i]
		suffix, hasPrefix := strings.CutPrefix(found.Name, template.Name+"-"+c.desired.Name+"-")
		if ordinal, err := strconv.ParseUint(suffix, 10, 31); hasPrefix && err == nil && strconv.FormatUint(ordinal, 10) == suffix && found.DeletionTimestamp == nil {
			if c.members != nil && (members.HasOtherClass(found, template) || members.IsFormer(found)) {
				return claim{}, false // It is to be replaced, not grown.
			}
			if current := templateNamed(live, template.Name); current != nil && isCreateOnly(c.policy, template, sizePath) {
				template = current
			}
			position := int64(ordinal) - int64(members.FirstOrdinal(live))
			return claim{found, template.Name, request(template), position >= 0 && position < int64(ptr.Deref(live.Spec.Replicas, 1))}, true
		}
	}
	return claim{}, false
}

func (c *StatefulSet) listClaims(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) (claims []claim, err error) {
	var all corev1.PersistentVolumeClaimList
	err = h.List(ctx, &all, client.InNamespace(c.desired.Namespace))
	for i := range all.Items {
		if k, isOurs := c.asClaim(&all.Items[i], live); isOurs {
			claims = append(claims, k)
		}
	}
	return claims, err
}

func growthStatus(k claim) *component.PendingError {
	seen := component.Observation{Reason: "Resizing", Message: fmt.Sprintf("the claim %s has %s of %s", k.Name, k.Status.Capacity.Storage(), k.size)}
	for _, condition := range k.Status.Conditions {
		if condition.Status != corev1.ConditionTrue || strings.HasSuffix(seen.Reason, "Error") {
			continue
		}
		seen.Reason, seen.Message = string(condition.Type), strings.TrimSuffix(seen.Message+"; "+condition.Message, "; ")
		if condition.Type == corev1.PersistentVolumeClaimFileSystemResizePending {
			seen.Message += "; if the driver cannot resize a mounted volume, delete the pod"
		}
	}
	if growth := k.Status.AllocatedResourceStatuses[corev1.ResourceStorage]; strings.HasSuffix(string(growth), "Infeasible") {
		seen.Reason, seen.Message, seen.Warning = string(growth), seen.Message+"; the storage has refused the growth: ask for less", true
	}
	return &component.PendingError{Observation: seen}
}
