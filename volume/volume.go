// Package volume keeps a PersistentVolumeClaim.
//
// The claim grows when [Values.Size] does, and never shrinks. It outlives its owner by default, and an owner of the same
// name finds it again. A new claim can be filled from a VolumeSnapshot.
package volume

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes a PersistentVolumeClaim.
type Values struct {
	// Namespace is by default the scope's.
	Name, Namespace string
	// Size is the minimum size. A smaller claim grows, if its StorageClass allows that; a larger one stays.
	// A claim that is not bound cannot grow yet, and does so in the first Deploy after it is bound.
	Size resource.Quantity
	// StorageClass, AccessModes and VolumeMode describe a new claim; an existing one cannot change them.
	// The defaults are the cluster's default class, ReadWriteOnce and Filesystem.
	StorageClass *string
	AccessModes  []corev1.PersistentVolumeAccessMode
	VolumeMode   corev1.PersistentVolumeMode
	// FromSnapshot names a VolumeSnapshot in the claim's namespace that a new claim is filled from. Deploy waits
	// until it is ready to use, and makes the claim large enough for it. An existing claim stays as it is.
	FromSnapshot string
	// Validate, if set, is asked about a claim of that name that the scope does not own yet. If it returns nil, the
	// claim is adopted as under [kube.AdoptUnowned].
	Validate            func(*corev1.PersistentVolumeClaim) error
	Labels, Annotations map[string]string
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy keeps the claim by default.
	Policy kube.Policy
}

// Volume keeps a claim. It is ready when the claim is bound, or waits for its first consumer.
// A migration leaves it at the source, and makes an empty one at the destination.
type Volume struct {
	*kube.Component
	scope  *kube.Scope
	values Values
}

// New returns the component.
func New(s *kube.Scope, v Values) *Volume {
	if v.Validate != nil {
		v.Policy.Adopt = cmp.Or(v.Policy.Adopt, kube.AdoptUnowned)
	}
	// Leaving the source out of a later apply would be a change, which the server refuses.
	v.Policy.CreateOnlyFields = append(slices.Clip(v.Policy.CreateOnlyFields), "spec.dataSourceRef")
	var needs component.Permissions
	if v.FromSnapshot != "" {
		needs = append(needs, component.Allow(cmp.Or(v.Namespace, s.Namespace()), snapshots.Kind.Group, "volumesnapshots", "get", "list", "watch"))
	}
	c := &Volume{scope: s, values: v}
	c.Component = s.Declare(kube.Definition{
		Name:        names.Component("volume", s.Namespace(), v.Namespace, v.Name),
		Objects:     v.Policy.For(c.blank()),
		Patches:     v.Patches,
		Err:         v.check(),
		Permissions: needs,
		Deploy:      c.deploy,
	})
	return c
}

func (v *Values) check() error {
	if v.Size.Sign() <= 0 {
		return component.Invalid("Size", "must be above zero")
	}
	return check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength)
}

func (c *Volume) blank() *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.values.Name}}
}

func (c *Volume) deploy(ctx context.Context, h *kube.Handle) error {
	v, live := &c.values, c.blank()
	presence, err := h.Get(ctx, live)
	if err != nil {
		return err
	}
	if presence == kube.Foreign && v.Validate != nil {
		if err := v.Validate(live.DeepCopy()); err != nil {
			// Not terminal, whatever err is: fixing the claim helps.
			return fmt.Errorf("claim %s exists, and is %w to use: %w", v.Name, component.ErrNotOurs, err)
		}
	}
	if presence == kube.Absent {
		live.Spec = corev1.PersistentVolumeClaimSpec{
			StorageClassName: v.StorageClass, AccessModes: v.AccessModes, VolumeMode: new(cmp.Or(v.VolumeMode, corev1.PersistentVolumeFilesystem)),
		}
		if len(v.AccessModes) == 0 {
			live.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
		}
		if err := c.readSnapshot(ctx, live); err != nil {
			return err
		}
		if err := c.apply(ctx, h, live); err != nil {
			return err
		}
		// The server may have filled in its default class, and the next reconcile should find nothing to do.
		if presence, err = h.Get(ctx, live); presence == kube.Absent {
			return err
		}
	}
	return c.apply(ctx, h, live)
}

// readSnapshot makes a new claim at least as large as its source.
func (c *Volume) readSnapshot(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	name := c.values.FromSnapshot
	if name == "" {
		return nil
	}
	source := snapshots.Blank(claim.Namespace, name)
	if err := c.scope.Get(ctx, client.ObjectKeyFromObject(source), source); apierrors.IsNotFound(err) {
		return component.Pending("SnapshotNotFound", "VolumeSnapshot "+name+" does not exist")
	} else if err != nil {
		return err
	}
	if status := health.Check(source); status.State != health.Healthy {
		return component.Pending(status.Reason, "VolumeSnapshot "+name+": "+status.Message)
	}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: snapshots.RestoreSize(source)}
	return nil
}

// apply repeats what cannot change from like, since leaving out a field that the component has set would unset it.
func (c *Volume) apply(ctx context.Context, h *kube.Handle, like *corev1.PersistentVolumeClaim) error {
	v, claim := &c.values, c.blank()
	size := v.Size
	// The server refuses a new size for a claim that is not bound.
	unbound := like.Status.Phase == corev1.ClaimPending || like.Status.Phase == corev1.ClaimLost
	if current := like.Spec.Resources.Requests.Storage(); unbound || current.Cmp(size) > 0 {
		size = *current
	}
	claim.Labels, claim.Annotations = v.Labels, v.Annotations
	claim.Spec = corev1.PersistentVolumeClaimSpec{
		StorageClassName: like.Spec.StorageClassName, AccessModes: like.Spec.AccessModes, VolumeMode: like.Spec.VolumeMode,
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: size}},
	}
	if v.FromSnapshot != "" {
		claim.Spec.DataSourceRef = &corev1.TypedObjectReference{APIGroup: new(snapshots.Kind.Group), Kind: snapshots.Kind.Kind, Name: v.FromSnapshot}
	}
	return h.Apply(ctx, kube.Desired{Object: claim, Policy: v.Policy, Partial: true})
}
