package deploytest

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// storageDriver is the CSI driver of every volume that the stand-in provisions.
	storageDriver = "deploytest.deploykit.io"
	// provisionerAnnotation is how the volume binder asks an external provisioner for a claim's volume.
	provisionerAnnotation = "volume.kubernetes.io/storage-provisioner"
	// provisionedByAnnotation makes the volume binder leave a volume's deletion to its provisioner.
	provisionedByAnnotation = "pv.kubernetes.io/provisioned-by"
)

func createDefaultStorageClass(ctx context.Context, c client.Client) error {
	err := c.Create(ctx, &storagev1.StorageClass{
		ObjectMeta:           metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner:          storageDriver,
		AllowVolumeExpansion: new(true),
	})
	if err != nil {
		return fmt.Errorf("create StorageClass: %w", err)
	}
	return nil
}

// provisionOrExpand does for a claim what a CSI driver would. The real volume binder does the rest.
func (s *standIns) provisionOrExpand(ctx context.Context, key types.NamespacedName) error {
	claim := &corev1.PersistentVolumeClaim{}
	switch active, err := s.getActive(ctx, key, claim); {
	case !active:
		return err
	case claim.Spec.VolumeName == "" && claim.Annotations[provisionerAnnotation] != "":
		return s.provision(ctx, claim)
	case claim.Status.Phase == corev1.ClaimBound && claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) > 0:
		return s.expand(ctx, claim)
	default:
		return nil
	}
}

func (s *standIns) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	class := &storagev1.StorageClass{}
	if err := s.client.Get(ctx, types.NamespacedName{Name: ptr.Deref(claim.Spec.StorageClassName, "")}, class); err != nil {
		return err
	}
	name := "pvc-" + string(claim.UID)
	return client.IgnoreAlreadyExists(s.client.Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{provisionedByAnnotation: class.Provisioner}},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: storageDriver, VolumeHandle: name}},
			ClaimRef:                      &corev1.ObjectReference{APIVersion: "v1", Kind: claimKind.Kind, Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			Capacity:                      claim.Spec.Resources.Requests,
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			VolumeAttributesClassName:     claim.Spec.VolumeAttributesClassName,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy,
		},
	}))
}

func (s *standIns) expand(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	volume := &corev1.PersistentVolume{}
	if err := s.client.Get(ctx, types.NamespacedName{Name: claim.Spec.VolumeName}, volume); err != nil {
		return client.IgnoreNotFound(err)
	}
	volume.Spec.Capacity = claim.Spec.Resources.Requests
	if err := s.client.Update(ctx, volume); err != nil {
		return err
	}
	return setStatus(ctx, s.client, claim, &claim.Status.Capacity, volume.Spec.Capacity)
}

// reclaim deletes a provisioned volume whose claim is gone, unless its policy is to retain it.
func (s *standIns) reclaim(ctx context.Context, key types.NamespacedName) error {
	volume := &corev1.PersistentVolume{}
	if active, err := s.getActive(ctx, key, volume); !active {
		return err
	}
	if volume.Status.Phase != corev1.VolumeReleased || volume.Annotations[provisionedByAnnotation] == "" ||
		volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete {
		return nil
	}
	return client.IgnoreNotFound(s.client.Delete(ctx, volume, client.Preconditions{ResourceVersion: &volume.ResourceVersion}))
}
