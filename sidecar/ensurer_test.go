package sidecar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar"
)

func TestEnsurersReplaceNamesakesAndAreIdempotent(t *testing.T) {
	pod := fixture.Deployment("", "app").Spec.Template
	pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "proxy", Image: "old"})
	ensurer := sidecar.Chain(nil, backup("backup:1"),
		sidecar.Additions{
			NativeSidecars: []corev1.Container{{Name: "proxy", Image: "new"}},
			InitContainers: []corev1.Container{{Name: "restore", Image: "restore"}},
			Annotations:    map[string]string{"a": "b"},
		},
		sidecar.Extension{Env: []corev1.EnvVar{{Name: "ZONE", Value: "a"}, {Name: "ADDR", Value: "$(ZONE).svc"}}})
	require.NoError(t, ensurer.Ensure(t.Context(), target, &pod))
	first := pod.DeepCopy()
	require.NoError(t, ensurer.Ensure(t.Context(), target, &pod))

	assert.Equal(t, first, &pod)
	assert.Equal(t, []string{"app", "backup"}, namesOf(pod.Spec.Containers))
	assert.Equal(t, []string{"proxy", "restore"}, namesOf(pod.Spec.InitContainers))
	assert.Equal(t, corev1.ContainerRestartPolicyAlways, *pod.Spec.InitContainers[0].RestartPolicy)
	assert.Equal(t, "ZONE", pod.Spec.Containers[0].Env[0].Name)
	assert.Equal(t, "b", pod.Annotations["a"])
}

func TestMirrorChoosesTheMountsThatHoldThePaths(t *testing.T) {
	for _, c := range []struct {
		reason string
		paths  []string
		want   []string
	}{
		{"all by default", nil, []string{"/data", "/data/cache", "/database"}},
		{"a mount with those below it, but not one that only begins alike", []string{"/data/"}, []string{"/data", "/data/cache"}},
		{"the innermost mount that a path lies on", []string{"/data/cache/x"}, []string{"/data/cache"}},
		{"a path on no volume is an error", []string{"/etc"}, nil},
	} {
		pod := fixture.Pod("app:1")
		pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "POD", Value: "p"}, {Name: "PASSWORD", Value: "x"}}
		for _, path := range []string{"/data", "/data/cache", "/database"} {
			pod.Spec.Containers[0].VolumeMounts = append(pod.Spec.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "v", MountPath: path, SubPathExpr: "$(POD)"})
		}
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "backup"})
		err := sidecar.Mirror{Into: "backup", Paths: c.paths}.Ensure(t.Context(), target, &pod)
		if c.want == nil {
			assert.ErrorContains(t, err, "Paths", c.reason)
			continue
		}
		var got []string
		for _, mount := range pod.Spec.Containers[1].VolumeMounts {
			got = append(got, mount.MountPath)
			assert.True(t, mount.ReadOnly, c.reason)
		}
		assert.Equal(t, c.want, got, c.reason)
		assert.Equal(t, []corev1.EnvVar{{Name: "POD", Value: "p"}}, pod.Spec.Containers[1].Env, "only what subPathExpr needs")
	}
}

func TestAClaimIsNotAddedUnderASecondName(t *testing.T) {
	pod := fixture.Pod("app:1")
	add := func(name string) error {
		claim := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}
		return sidecar.Additions{Volumes: []corev1.Volume{{Name: name, VolumeSource: claim}}}.Ensure(t.Context(), target, &pod)
	}
	require.NoError(t, add("first"))
	require.NoError(t, add("first"))
	assert.ErrorContains(t, add("second"), `as volume "first"`)
}
