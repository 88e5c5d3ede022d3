package deploytest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func newClaim(namespace, class string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: named(namespace, "data"), Spec: corev1.PersistentVolumeClaimSpec{
		StorageClassName: &class,
		AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
}

func TestClaimIsBoundAndCanBeDeleted(t *testing.T) {
	claim := create(t, newClaim(cp.Namespace(t), ""))
	await(t, claim, func() bool { return claim.Status.Phase == corev1.ClaimBound })
	require.NotEmpty(t, claim.Finalizers)
	require.NoError(t, cp.Client().Delete(t.Context(), claim))
	awaitGone(t, claim)
}

func TestClaimWaitsForItsClassAndThenForAConsumer(t *testing.T) {
	ns := cp.Namespace(t)
	claim := create(t, newClaim(ns, ns))
	assert.Equal(t, `storageclass.storage.k8s.io "`+ns+`" not found`, awaitEvent(t, claim, "ProvisioningFailed").Message)

	create(t, &storagev1.StorageClass{ObjectMeta: named("", ns), Provisioner: "test", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer)})
	awaitEvent(t, claim, "WaitForFirstConsumer")
	require.True(t, exists(t, claim))
	assert.Equal(t, corev1.ClaimPending, claim.Status.Phase)

	consumer := newDeployment(ns)
	consumer.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
	}}}
	create(t, consumer)
	await(t, claim, func() bool { return claim.Status.Phase == corev1.ClaimBound })
}

func TestADeletedVolumeIsNotProtectedForEver(t *testing.T) {
	t.Parallel()
	volume := &corev1.PersistentVolume{ObjectMeta: named("", cp.Namespace(t)), Spec: corev1.PersistentVolumeSpec{
		AccessModes:            []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Capacity:               corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
		PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/data"}},
	}}
	require.NoError(t, cp.Client().Create(t.Context(), volume))
	require.NotEmpty(t, volume.Finalizers)
	require.NoError(t, cp.Client().Delete(t.Context(), volume))
	require.Eventually(t, func() bool {
		return apierrors.IsNotFound(cp.Client().Get(t.Context(), client.ObjectKeyFromObject(volume), volume))
	}, time.Minute, 10*time.Millisecond)
}
