package etcdbackup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/sidecar"
)

const (
	dataDir   = "/var/etcd/data"
	caDir     = "/var/etcd/ssl/ca"
	clientDir = "/var/etcd/ssl/client"
	configDir = "/var/etcd/config"
)

// container returns what every etcd gets.
func (e *Ensurer) container(etcd, image, storePrefix string) corev1.Container {
	c := corev1.Container{
		Name:  "backup-restore",
		Image: image,
		Command: []string{
			"/etcdbrctl", "server",
			"--schedule=" + cmp.Or(e.Schedule, defaultSchedule),
			"--store-prefix=" + storePrefix,
			"--data-dir=" + dataDir + "/new.etcd",
			"--snapstore-temp-directory=" + dataDir + "/temp",
			"--endpoints=https://" + etcd + "-0:2379",
			"--cacert=" + caDir + "/ca.crt",
			"--cert=" + clientDir + "/tls.crt",
			"--key=" + clientDir + "/tls.key",
			"--insecure-transport=false",
			"--insecure-skip-tls-verify=false",
			"--delta-snapshot-memory-limit=104857600",
		},
		Ports: []corev1.ContainerPort{{Name: "server", ContainerPort: 8080, Protocol: corev1.ProtocolTCP}},
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi"),
		}},
		VolumeMounts: []corev1.VolumeMount{
			{Name: etcd, MountPath: dataDir},
			{Name: "ca-etcd", MountPath: caDir, ReadOnly: true},
			{Name: "etcd-client-tls", MountPath: clientDir, ReadOnly: true},
		},
		SecurityContext: cmp.Or(e.SecurityContext, sidecar.Restricted()),
	}
	if e.Legacy {
		c.Command[0] = "etcdbrctl"
		c.Command = append(c.Command, "--delta-snapshot-period-seconds=300", "--garbage-collection-period-seconds=43200", "--etcd-connection-timeout=300")
		return c
	}
	c.Command = append(c.Command, "--delta-snapshot-period=5m", "--garbage-collection-period=12h", "--etcd-connection-timeout=5m")
	c.Env = []corev1.EnvVar{fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")}
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "etcd-config-file", MountPath: configDir, ReadOnly: true})
	return c
}

func fromField(variable, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}
