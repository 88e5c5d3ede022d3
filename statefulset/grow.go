package statefulset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/internal/volumes"
	"github.com/deploykit/deploykit/kube"
)

// allClaims stands in the note of a growth until the claims have been listed.
const allClaims = "*"

// checkShrinking refuses a smaller template, unless it takes back a growth that one of its claims has not made.
// The claims that have made the growth stay as large as they are.
func (c *StatefulSet) checkShrinking(live *appsv1.StatefulSet, all []claim) error {
	anyInUse := slices.ContainsFunc(all, func(k claim) bool { return k.inUse })
	for i := range live.Spec.VolumeClaimTemplates {
		current := &live.Spec.VolumeClaimTemplates[i]
		wanted, least := c.resizable(current.Name), request(current)
		if wanted == nil {
			continue
		}
		for _, k := range all {
			if size := k.leastSize(request(current)); k.template == current.Name && k.inUse == anyInUse && size.Cmp(*least) < 0 {
				least = size
			}
		}
		if request(wanted).Cmp(*least) < 0 {
			return component.Terminal(fmt.Errorf("the claim template %s cannot shrink from %s to %s: ask for %s again, or move the data to a new StatefulSet",
				current.Name, request(current), request(wanted), least))
		}
	}
	return nil
}

// resize changes the claims first: if the server refuses one, the set is still as it was.
func (c *StatefulSet) resize(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet, presence kube.Presence) error {
	claims, err := c.listClaims(ctx, h, live)
	if err != nil {
		return err
	}
	if err := c.checkShrinking(live, claims); err != nil && c.members == nil { // Members get smaller claims when they are rebuilt.
		return err
	}
	claims = slices.DeleteFunc(claims, func(k claim) bool { _, changes := k.nextRequest(); return !changes })
	if presence == kube.Absent && len(claims) == 0 {
		return nil
	}
	if err := checkClasses(ctx, h, claims); err != nil {
		return err
	}
	if !h.Recording() {
		return component.Invalid("scope", "growing a StatefulSet's claims needs the record: do not use kube.WithoutRecord")
	}
	if presence == kube.Foreign { // The policy adopts the set, or its claims are not ours to change.
		if err := c.apply(ctx, h, live); err != nil {
			return err
		}
	}
	if err := h.SetNote(ctx, stored.GrowthNote, allClaims); err != nil {
		return err
	}
	for _, k := range claims {
		if err := resizeClaim(ctx, h, k); err != nil {
			return err
		}
	}
	if presence == kube.Absent || isHeldByPartition(live) {
		return nil
	}
	return h.Recreate(ctx, c.blank(), c.setTemplates)
}

// isHeldByPartition holds during a staged rollout. A new set would not know which revision the other pods are to keep.
func isHeldByPartition(set *appsv1.StatefulSet) bool {
	return partition(set) > 0 && set.Status.CurrentRevision != set.Status.UpdateRevision
}

func partition(set *appsv1.StatefulSet) int32 {
	return ptr.Deref(ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0)
}

// checkClasses leaves it to the server if StorageClasses may not be read.
func checkClasses(ctx context.Context, h *kube.Handle, claims []claim) error {
	checked := map[string]bool{}
	for _, k := range claims {
		class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: ptr.Deref(k.Spec.StorageClassName, "")}}
		if checked[class.Name] || !k.isTooSmall() {
			continue
		}
		checked[class.Name] = true
		cause := "the claim has no StorageClass"
		if class.Name != "" {
			switch err := h.Fetch(ctx, class); {
			case apierrors.IsForbidden(err), ptr.Deref(class.AllowVolumeExpansion, false):
				continue
			case client.IgnoreNotFound(err) != nil:
				return err
			}
			cause = "its StorageClass " + class.Name + " does not allow expansion"
		}
		return component.Terminal(fmt.Errorf("the claim %s cannot grow to %s, since %s: set allowVolumeExpansion on the class if its driver supports that, or ask for %s again",
			k.Name, k.size, cause, request(k.PersistentVolumeClaim)))
	}
	return nil
}

// resizeClaim passes over a claim that is not bound, whose size the server does not let change.
func resizeClaim(ctx context.Context, h *kube.Handle, k claim) error {
	presence, err := volumes.Get(ctx, h, k.PersistentVolumeClaim)
	size, changes := k.nextRequest()
	if presence == kube.Absent || !changes || k.Status.Phase != corev1.ClaimBound {
		return err
	}
	return h.Patch(ctx, k.PersistentVolumeClaim, func() { k.Spec.Resources.Requests[corev1.ResourceStorage] = size })
}

// growingClaims returns the claims of a growth that is under way, and the live set. The set is nil if there is none.
func (c *StatefulSet) growingClaims(ctx context.Context, h *kube.Handle) ([]claim, *appsv1.StatefulSet, error) {
	note, err := h.Note(ctx, stored.GrowthNote)
	if err != nil || note == "" {
		return nil, nil, err
	}
	live := c.blank()
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return nil, nil, err
	}
	claims, err := c.notedClaims(ctx, h, note, live)
	return claims, live, err
}

// followClaims resizes the claims that were made or bound since the growth began.
func (c *StatefulSet) followClaims(ctx context.Context, h *kube.Handle) error {
	claims, live, err := c.growingClaims(ctx, h)
	if err != nil || live == nil {
		return err
	}
	var unfinished []string
	for _, k := range claims {
		if err := resizeClaim(ctx, h, k); err != nil {
			return err
		}
		if k.isAwaited() || k.isTooSmall() {
			unfinished = append(unfinished, k.Name)
		}
	}
	if c.hasOtherTemplates(live) {
		return nil // The set can still make claims of the former size.
	}
	return h.SetNote(ctx, stored.GrowthNote, strings.Join(unfinished, " "))
}

// awaitClaims returns the status of a claim that a pod is waiting for, if there is one.
func (c *StatefulSet) awaitClaims(ctx context.Context, h *kube.Handle) error {
	claims, _, err := c.growingClaims(ctx, h)
	if i := slices.IndexFunc(claims, claim.isAwaited); err == nil && i >= 0 {
		return growthStatus(claims[i])
	}
	return err
}

func (c *StatefulSet) notedClaims(ctx context.Context, h *kube.Handle, note string, live *appsv1.StatefulSet) (claims []claim, err error) {
	if note == allClaims {
		return c.listClaims(ctx, h, live)
	}
	for name := range strings.FieldsSeq(note) {
		found := &corev1.PersistentVolumeClaim{ObjectMeta: c.metadata(name)}
		if _, isOurs := c.asClaim(found, live); !isOurs {
			continue // A tenant can edit the note, which must not make the operator read another claim.
		}
		presence, err := h.Get(ctx, found)
		if err != nil {
			return nil, err
		}
		if k, isOurs := c.asClaim(found, live); isOurs && presence != kube.Absent {
			claims = append(claims, k)
		}
	}
	return claims, nil
}
