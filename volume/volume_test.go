package volume_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/volume"
)

func sized(size string) volume.Values {
	return volume.Values{Name: "data", Size: resource.MustParse(size)}
}

func live(e *fixture.Env) *corev1.PersistentVolumeClaim {
	return fixture.Get(e, "data", &corev1.PersistentVolumeClaim{})
}

func TestAClaimGrowsButNeverShrinks(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&storagev1.StorageClass{ObjectMeta: fixture.Meta("", e.Namespace), Provisioner: "example.com/test", AllowVolumeExpansion: new(true)})
	v := sized("1Gi")
	v.StorageClass = new(e.Namespace)
	e.Deploy(volume.New(e.Scope(), v))
	e.Eventually("admission knows the class", func() bool { return volume.New(e.Scope(), sized("2Gi")).Deploy(t.Context()) == nil })
	e.Tap.Reset()
	require.NoError(t, volume.New(e.Scope(), sized("1Gi")).Deploy(t.Context()))
	assert.Empty(t, e.Tap.Writes())
	assert.Equal(t, "2Gi", live(e).Spec.Resources.Requests.Storage().String())
	assert.Equal(t, e.Namespace, *live(e).Spec.StorageClassName)
}

func TestAClaimGrowsOnceItIsBound(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&storagev1.StorageClass{
		ObjectMeta: fixture.Meta("", e.Namespace), Provisioner: "example.com/test", AllowVolumeExpansion: new(true),
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	})
	v := sized("1Gi")
	v.StorageClass = new(e.Namespace)
	e.Deploy(volume.New(e.Scope(), v))
	e.Tap.Reset()
	e.Deploy(volume.New(e.Scope(), sized("2Gi")))
	assert.Empty(t, e.Tap.Writes())

	consumer := fixture.Deployment("", "consumer")
	consumer.Spec.Template.Spec.Volumes[0].VolumeSource = corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}
	e.Create(consumer)
	e.Eventually("the claim has grown", func() bool {
		return volume.New(e.Scope(), sized("2Gi")).Deploy(t.Context()) == nil && live(e).Spec.Resources.Requests.Storage().String() == "2Gi"
	})
}

func TestAnExistingClaimIsAdoptedOnlyIfValidAndThenKept(t *testing.T) {
	e := fixture.New(t, cp)
	old := fixture.Claim("data")
	old.Spec.VolumeName, old.Spec.AccessModes = "pv-1", []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	e.Create(old, client.FieldOwner("old-operator"))
	v := sized("500Mi")
	assert.ErrorIs(t, volume.New(e.Scope(), v).Deploy(t.Context()), component.ErrNotOurs)

	wrongClass := errors.New("wrong class")
	v.Validate = func(*corev1.PersistentVolumeClaim) error { return wrongClass }
	assert.ErrorIs(t, volume.New(e.Scope(), v).Deploy(t.Context()), wrongClass)
	assert.Empty(t, e.Tap.Writes())

	v.Validate, v.Policy.AdoptFrom = func(*corev1.PersistentVolumeClaim) error { return nil }, []string{"old-operator"}
	require.NoError(t, volume.New(e.Scope(), v).Deploy(t.Context()))
	e.Destroy(volume.New(e.Scope(), v))
	assert.Equal(t, old.Spec, live(e).Spec)

	v.Policy.Keep = kube.KeepNever
	e.Destroy(volume.New(e.Scope(), v))
	assert.False(t, e.Exists("data", &corev1.PersistentVolumeClaim{}))
}

func TestAGrowthThatTheStorageRefusesCanBeCorrected(t *testing.T) {
	e := fixture.New(t, cp)
	deploy := func(size string) string {
		require.NoError(t, volume.New(e.Scope(), sized(size)).Deploy(t.Context()))
		return live(e).Spec.Resources.Requests.Storage().String()
	}
	e.Deploy(volume.New(e.Scope(), sized("1Gi")))
	e.LimitCapacity("data")
	assert.Equal(t, []string{"2000Gi", "200Gi", "200Gi"}, []string{deploy("2000Gi"), deploy("200Gi"), deploy("1Gi")})

	refused := client.RawPatch(types.MergePatchType, []byte(`{"status": {"allocatedResourceStatuses": {"storage": "ControllerResizeInfeasible"}}}`))
	require.NoError(t, cp.Client().Status().Patch(t.Context(), live(e), refused))
	e.Until(volume.New(e.Scope(), sized("200Gi")), component.Ready, "ask for less")
	assert.Equal(t, []string{"1025Mi", "1025Mi"}, []string{deploy("1Gi"), deploy("1Gi")})

	fixture.Edit(e, "data", &corev1.PersistentVolumeClaim{}, func(c *corev1.PersistentVolumeClaim) {
		c.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse("300Gi")
	})
	e.Restart()
	for range 2 {
		assert.Equal(t, "300Gi", deploy("1Gi"), "someone else's growth stays")
	}
}
