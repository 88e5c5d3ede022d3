package app

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/volume"
)

// Claim describes the one claim that holds an application's volumes. It has the application's simple name.
type Claim struct {
	// Size is by default 5Gi.
	Size resource.Quantity
	// StorageClass is by default the cluster's.
	StorageClass *string
	// Validate, if set, is asked about a claim that exists already, which is adopted if it returns nil.
	// See [ValidateLonghorn].
	Validate func(*corev1.PersistentVolumeClaim) error
}

// ValidateLonghorn is Cloudogu's rule for adopting a claim: Longhorn provides it, and it is labelled as the
// application's. The error lists all that is wrong.
func ValidateLonghorn(claim *corev1.PersistentVolumeClaim) error {
	const class, driver = "longhorn", "driver.longhorn.io"
	var problems []error
	switch given := claim.Spec.StorageClassName; {
	case given == nil:
		problems = append(problems, fmt.Errorf("it has no storage class, and needs %q", class))
	case *given != class:
		problems = append(problems, fmt.Errorf("its storage class is %q, not %q", *given, class))
	}
	if claim.Labels[appLabel] != claim.Name {
		problems = append(problems, fmt.Errorf("it lacks the label %s=%s", appLabel, claim.Name))
	}
	for _, annotation := range []string{"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner"} {
		if claim.Annotations[annotation] != driver {
			problems = append(problems, fmt.Errorf("it lacks the annotation %s=%s", annotation, driver))
		}
	}
	return errors.Join(problems...)
}

func (a *App) declareClaim() *volume.Volume {
	claim := a.values.Claim
	if claim.Size.IsZero() {
		claim.Size = resource.MustParse("5Gi")
	}
	return volume.New(a.scope, volume.Values{
		Name: a.name, Size: claim.Size, StorageClass: claim.StorageClass, Validate: claim.Validate,
		Labels: a.labels(), Policy: a.values.Policy,
	})
}
