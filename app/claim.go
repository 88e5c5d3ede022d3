package app

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/volume"
)

// Claim describes the one claim that holds the volumes that need a backup. It has the application's simple name.
type Claim struct {
	// Size is by default 5Gi.
	Size resource.Quantity
	// StorageClass is by default the cluster's.
	StorageClass *string
	// Validate, if set, is asked about a claim that exists already, which is adopted if it returns nil.
	// See [ValidateLonghorn].
	Validate func(*corev1.PersistentVolumeClaim) error
	// MigrateVia, such as a restic.Carrier, has a migration carry the claim's files. Its Jobs must run as root if the
	// volumes have several owners.
	MigrateVia kube.Carrier
}

// ValidateLonghorn is Cloudogu's rule for adopting a claim: Longhorn provides it, and it is labelled as the
// application's. The error lists all that is wrong.
func ValidateLonghorn(claim *corev1.PersistentVolumeClaim) error {
	const class, driver = "longhorn", "driver.longhorn.io"
	var problems []error
	switch given := claim.Spec.StorageClassName; {
	case given == nil:
		problems = append(problems, fmt.Errorf("the claim has no storage class, and needs %q", class))
	case *given != class:
		problems = append(problems, fmt.Errorf("the claim's storage class is %q, not %q", *given, class))
	}
	if claim.Labels[stored.AppLabel] != claim.Name {
		problems = append(problems, fmt.Errorf("the claim lacks the label %s=%s", stored.AppLabel, claim.Name))
	}
	for _, annotation := range []string{"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner"} {
		if claim.Annotations[annotation] != driver {
			problems = append(problems, fmt.Errorf("the claim lacks the annotation %s=%s", annotation, driver))
		}
	}
	return errors.Join(problems...)
}

// claimBuilder makes the part with the claim.
type claimBuilder struct {
	scope  *kube.Scope
	layout *layout
	claim  Claim
}

// holdsAll reports whether the claim is from format version 1, which kept every volume there. Such a
// claim goes on doing so, since an emptyDir would hide the data.
func (c *claimBuilder) holdsAll(ctx context.Context, h *kube.Handle) (bool, error) {
	live := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: c.layout.name}}
	presence, err := h.Get(ctx, live)
	return presence == kube.Ours && live.Labels[stored.AppVolumesLabel] == "", err
}

func (c *claimBuilder) build(ctx context.Context, h *kube.Handle, r *release) (component.Deployer, error) {
	if len(r.Volumes) == 0 {
		return nil, nil
	}
	holdsAll, err := c.holdsAll(ctx, h)
	if err != nil || !pod.NeedsClaim(r.Descriptor, r.details, holdsAll) {
		return nil, err
	}
	return c.declare(holdsAll), nil
}

// ifCarried leaves out an application without volumes, whose claim no Restore would make active again.
func (c *claimBuilder) ifCarried(ctx context.Context, bare *volume.Volume) (carried component.Deployer, err error) {
	if c.claim.MigrateVia == nil {
		return nil, nil
	}
	err = bare.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		presence, err := h.Get(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: c.layout.name}})
		if presence == kube.Ours {
			carried = bare
		}
		return err
	})
	return carried, err
}

func (c *claimBuilder) declare(holdsAll bool) *volume.Volume {
	claim, labels := c.claim, c.layout.labels()
	if !holdsAll {
		labels[stored.AppVolumesLabel] = "needs-backup"
	}
	if claim.Size.IsZero() {
		claim.Size = resource.MustParse("5Gi")
	}
	return volume.New(c.scope, volume.Values{
		Name: c.layout.name, Size: claim.Size, StorageClass: claim.StorageClass, Validate: claim.Validate,
		MigrateVia: claim.MigrateVia, Labels: labels, Policy: c.layout.policy,
	})
}
