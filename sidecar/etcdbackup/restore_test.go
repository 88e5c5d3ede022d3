package etcdbackup_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/sidecar"
)

func TestContainerRunsAsEtcdsUser(t *testing.T) {
	user := func(id int64) *int64 { return &id }
	for reason, c := range map[string]struct {
		ofEtcd, ofPod, want *int64
		given               *corev1.SecurityContext
		cause               string
	}{
		"no user is named":             {},
		"the pod's user is inherited":  {ofPod: user(1001)},
		"the image has etcd's user":    {ofEtcd: user(65532)},
		"etcd's own user":              {ofEtcd: user(1001), want: user(1001)},
		"etcd's user is not the pod's": {ofEtcd: user(65532), ofPod: user(1001), want: user(65532)},
		"etcd is root":                 {ofEtcd: user(0), want: user(0)},
		"the pod is root":              {ofPod: user(0)},
		"a context without a user":     {ofEtcd: user(1001), given: &corev1.SecurityContext{}, want: user(1001)},
		"a context with another user":  {ofPod: user(1001), given: &corev1.SecurityContext{RunAsUser: user(0)}, cause: "must be etcd's user"},
		"a context that forbids root":  {ofEtcd: user(0), given: sidecar.Restricted(), cause: "RunAsNonRoot"},
	} {
		e, pod := newEnsurer(t), wrapperPod()
		e.SecurityContext = c.given.DeepCopy()
		pod.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: c.ofPod}
		pod.Spec.Containers[0].SecurityContext = &corev1.SecurityContext{RunAsUser: c.ofEtcd}
		pod.Spec.Containers = append([]corev1.Container{{Name: "proxy", SecurityContext: &corev1.SecurityContext{RunAsUser: user(7)}}}, pod.Spec.Containers...)
		if err := e.Ensure(t.Context(), mainEtcd, pod); c.cause != "" {
			assert.ErrorContains(t, err, c.cause, reason)
		} else if assert.NoError(t, err, reason) {
			got := pod.Spec.Containers[2].SecurityContext
			assert.Equal(t, c.want, got.RunAsUser, reason)
			assert.Equal(t, c.given == nil && *cmp.Or(c.ofEtcd, c.ofPod, user(65532)) != 0, ptr.Deref(got.RunAsNonRoot, false), reason)
		}
		assert.Equal(t, c.given, e.SecurityContext, "the values are not modified")
	}
}

func TestPodThatCannotRestoreIsRefused(t *testing.T) {
	for cause, spoil := range map[string]func(*corev1.Container, *corev1.PodSpec){
		"/initialization/start": func(etcd *corev1.Container, _ *corev1.PodSpec) { etcd.Command = []string{"/usr/local/bin/etcd"} },
		"Names.DataVolume":      func(etcd *corev1.Container, _ *corev1.PodSpec) { etcd.VolumeMounts = etcd.VolumeMounts[1:] },
		"--data-dir in Flags": func(etcd *corev1.Container, _ *corev1.PodSpec) {
			etcd.Env = []corev1.EnvVar{{Name: "ETCD_DATA_DIR", Value: "/var/etcd/data"}}
		},
		"another format": func(etcd *corev1.Container, _ *corev1.PodSpec) {
			etcd.Args = []string{"--config-file", "/etc/etcd/etcd.conf.yaml"}
			etcd.VolumeMounts = append(etcd.VolumeMounts, corev1.VolumeMount{Name: "etcd-config-file", MountPath: "/etc/etcd"})
		},
		"no item etcd.conf.yaml": func(_ *corev1.Container, pod *corev1.PodSpec) {
			pod.Volumes[3].ConfigMap = &corev1.ConfigMapVolumeSource{Items: []corev1.KeyToPath{{Key: "config", Path: "etcd.yaml"}}}
		},
	} {
		e, pod := newEnsurer(t), wrapperPod()
		spoil(&pod.Spec.Containers[0], &pod.Spec)
		assert.ErrorContains(t, e.Ensure(t.Context(), mainEtcd, pod), cause)
		assert.NoError(t, e.Ensure(t.Context(), sidecar.Workload{Kind: "StatefulSet", Name: "etcd-events"}, pod.DeepCopy()), "it has no backups")
		e.SnapshotsOnly = true
		assert.NoError(t, e.Ensure(t.Context(), mainEtcd, pod), cause)
	}
}

func TestDataIsRestoredToEtcdsSubPath(t *testing.T) {
	e, pod := newEnsurer(t), wrapperPod()
	etcd := &pod.Spec.Containers[0]
	etcd.Env = []corev1.EnvVar{{Name: "MEMBER", Value: "a"}, {Name: "ETCD_DATA_DIR", Value: "/data/db"}}
	etcd.VolumeMounts[0].MountPath, etcd.VolumeMounts[0].SubPathExpr = "/data", "$(MEMBER)"
	e.Flags = []string{"--data-dir=/var/etcd/data/db"}
	require.NoError(t, e.Ensure(t.Context(), mainEtcd, pod))
	assert.Equal(t, "$(MEMBER)", pod.Spec.Containers[1].VolumeMounts[0].SubPathExpr)
	assert.Contains(t, variables(pod.Spec.Containers[1]), "MEMBER=a")
}
