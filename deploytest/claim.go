package deploytest

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const claimProtection = "kubernetes.io/pvc-protection"

func (s *standIns) syncClaim(ctx context.Context, key types.NamespacedName) error {
	s.unboundClaims.remove(key)
	claim := &corev1.PersistentVolumeClaim{}
	if err := s.client.Get(ctx, key, claim); err != nil {
		return client.IgnoreNotFound(err)
	}
	if claim.DeletionTimestamp != nil {
		if !controllerutil.RemoveFinalizer(claim, claimProtection) {
			return nil
		}
		return s.client.Update(ctx, claim)
	}
	if claim.Status.Phase == corev1.ClaimPending {
		s.unboundClaims.add(key)
		if ok, err := s.canBind(ctx, claim); !ok {
			return err
		}
	}
	status := claim.Status
	if status.Phase == corev1.ClaimPending {
		status.Phase = corev1.ClaimBound
	}
	status.AccessModes = claim.Spec.AccessModes
	status.Capacity = claim.Spec.Resources.Requests
	return setStatus(ctx, s.client, claim, &claim.Status, status)
}

// canBind reports whether a claim would get a volume, and if not says why in an Event.
func (s *standIns) canBind(ctx context.Context, claim *corev1.PersistentVolumeClaim) (bool, error) {
	className := ptr.Deref(claim.Spec.StorageClassName, "")
	if className == "" || claim.Spec.VolumeName != "" {
		return true, nil
	}
	class := &storagev1.StorageClass{}
	if err := s.client.Get(ctx, types.NamespacedName{Name: className}, class); apierrors.IsNotFound(err) {
		// The real controller reads from a lister, whose errors have the singular name.
		missing := apierrors.NewNotFound(storagev1.Resource("storageclass"), className)
		return false, s.recordEvent(ctx, claim, corev1.EventTypeWarning, "ProvisioningFailed", missing.Error())
	} else if err != nil {
		return false, err
	}
	if ptr.Deref(class.VolumeBindingMode, "") != storagev1.VolumeBindingWaitForFirstConsumer {
		return true, nil
	}
	volumes, err := s.volumesInUse(ctx, claim.Namespace)
	if err != nil {
		return false, err
	}
	consumed := slices.ContainsFunc(volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
	})
	if consumed {
		return true, nil
	}
	return false, s.recordEvent(ctx, claim, corev1.EventTypeNormal, "WaitForFirstConsumer", "waiting for first consumer to be created before binding")
}

// volumesInUse includes those of workloads, as a healthy one has no Pod here.
func (s *standIns) volumesInUse(ctx context.Context, namespace string) ([]corev1.Volume, error) {
	var (
		pods         corev1.PodList
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
		daemonSets   appsv1.DaemonSetList
	)
	for _, list := range []client.ObjectList{&pods, &deployments, &statefulSets, &daemonSets} {
		if err := s.client.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
	}
	var volumes []corev1.Volume
	for _, pod := range pods.Items {
		volumes = append(volumes, pod.Spec.Volumes...)
	}
	for _, d := range deployments.Items {
		if *d.Spec.Replicas > 0 {
			volumes = append(volumes, d.Spec.Template.Spec.Volumes...)
		}
	}
	for _, set := range statefulSets.Items {
		if *set.Spec.Replicas > 0 {
			volumes = append(volumes, firstReplica(&set).Spec.Volumes...)
		}
	}
	for _, set := range daemonSets.Items {
		volumes = append(volumes, set.Spec.Template.Spec.Volumes...)
	}
	return volumes, nil
}
