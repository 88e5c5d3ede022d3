package etcdbackup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/etcdbackup"
)

// wrapperPod has the names of a shoot's etcd-main under Gardener v1.155, without the backup container.
func wrapperPod() *corev1.PodTemplateSpec {
	return &corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		HostAliases: []corev1.HostAlias{{IP: "127.0.0.1", Hostnames: []string{"etcd-main-local"}}},
		Containers: []corev1.Container{{Name: "etcd", Image: "etcd-wrapper:1", VolumeMounts: []corev1.VolumeMount{
			{Name: "main-etcd", MountPath: "/var/etcd/data/"},
			{Name: "etcd-ca", MountPath: "/var/etcd/ssl/ca"},
			{Name: "etcd-client-tls", MountPath: "/var/etcd/ssl/client"},
		}}},
		Volumes: []corev1.Volume{{Name: "etcd-ca"}, {Name: "etcd-server-tls"}, {Name: "etcd-client-tls"}, {Name: "etcd-config-file"}},
	}}
}

func TestLayoutIsReadFromThePod(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*corev1.PodSpec)
		flag   string
		data   corev1.VolumeMount
	}{
		"today's Gardener": {change: func(*corev1.PodSpec) {}, flag: "--cacert=/var/etcd/ssl/ca/bundle.crt"},
		"host alias":       {change: func(*corev1.PodSpec) {}, flag: "--endpoints=https://etcd-main-local:2379"},
		"alias of another host": {
			change: func(pod *corev1.PodSpec) { pod.HostAliases[0].IP = "10.0.0.1" },
			flag:   "--endpoints=https://$(POD_NAME):2379",
		},
		"CA in etcd's flags": {
			change: func(pod *corev1.PodSpec) {
				pod.Containers[0].Args = []string{"--etcd-ca-cert-path=/var/etcd/ssl/ca/ca.crt"}
			},
			flag: "--cacert=/var/etcd/ssl/ca/ca.crt",
		},
		"CA in the volume's items": {
			change: func(pod *corev1.PodSpec) {
				pod.Volumes[0].Secret = &corev1.SecretVolumeSource{Items: []corev1.KeyToPath{{Key: "ca", Path: "root.pem"}}}
			},
			flag: "--cacert=/var/etcd/ssl/ca/root.pem",
		},
		"data in a subdirectory": {
			change: func(pod *corev1.PodSpec) { pod.Containers[0].VolumeMounts[0].SubPath = "etcd" },
			flag:   "server",
			data:   corev1.VolumeMount{SubPath: "etcd"},
		},
		"data mounted elsewhere": {
			change: func(pod *corev1.PodSpec) { pod.Containers[0].VolumeMounts[0].MountPath = "/data" },
			flag:   "server",
		},
	} {
		pod := wrapperPod()
		c.change(&pod.Spec)
		require.NoError(t, newEnsurer(t).Ensure(t.Context(), mainEtcd, pod), name)
		c.data.Name, c.data.MountPath = "main-etcd", "/var/etcd/data"
		assert.Equal(t, c.data, pod.Spec.Containers[1].VolumeMounts[0], name)
		assert.Contains(t, pod.Spec.Containers[1].Command, c.flag, name)
	}
}

func TestFlagsResourcesAndNamesCanBeSet(t *testing.T) {
	e := newEnsurer(t)
	e.Flags = []string{"--delta-snapshot-period=1m", "--use-etcd-wrapper=true"}
	e.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}}
	e.Names = etcdbackup.Names{Container: "backup", Secret: "store", MainEtcd: "db", DataVolume: "disk", CAVolume: "etcd-client-tls"}
	pod, container := ensure(t, e, sidecar.Workload{Kind: "StatefulSet", Name: "db"})

	assert.Equal(t, "backup", container.Name)
	assert.Subset(t, container.Command, append(e.Flags, "--storage-provider=S3"))
	assert.NotContains(t, container.Command, "--delta-snapshot-period=5m")
	assert.Equal(t, *e.Resources, container.Resources)
	assert.Equal(t, "disk", container.VolumeMounts[0].Name)
	assert.Equal(t, "etcd-client-tls", container.VolumeMounts[1].Name)
	assert.Equal(t, "store", pod.Spec.Volumes[3].Secret.SecretName)
}

func TestContainerOfEtcdDruidIsLeftAlone(t *testing.T) {
	for name, mark := range map[string]func(*corev1.PodTemplateSpec){
		"by its volumes": func(*corev1.PodTemplateSpec) {},
		"by its flags": func(pod *corev1.PodTemplateSpec) {
			pod.Spec.Volumes, pod.Spec.Containers[1].Args = nil, []string{"server", "--use-etcd-wrapper=true"}
		},
		"by its label": func(pod *corev1.PodTemplateSpec) {
			pod.Spec.Volumes, pod.Labels = nil, map[string]string{"app.kubernetes.io/managed-by": "etcd-druid"}
		},
	} {
		pod := wrapperPod()
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "backup-restore", Image: "etcdbrctl:v0.43.0"})
		mark(pod)
		before := pod.DeepCopy()
		// Nothing is read or checked, so nothing can refuse the write.
		require.NoError(t, etcdbackup.Ensurer{}.Ensure(t.Context(), mainEtcd, pod), name)
		assert.Equal(t, before, pod, name)
	}
}

func TestOwnContainerIsUpdatedInAPodLikeEtcdDruids(t *testing.T) {
	e, pod := newEnsurer(t), wrapperPod()
	e.Flags = []string{"--use-etcd-wrapper=true"}
	require.NoError(t, e.Ensure(t.Context(), mainEtcd, pod))
	e.Schedule = "1 2 * * *"
	require.NoError(t, e.Ensure(t.Context(), mainEtcd, pod))
	assert.Contains(t, pod.Spec.Containers[1].Command, "--schedule=1 2 * * *")
}
