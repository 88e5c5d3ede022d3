package etcdbackup

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/sidecar"
)

// container returns what every etcd gets.
func (e *Ensurer) container(pod layout, image, storePrefix string) corev1.Container {
	c := corev1.Container{
		Name:  e.Names.Container,
		Image: image,
		Command: []string{
			"/etcdbrctl", "server",
			"--schedule=" + cmp.Or(e.Schedule, defaultSchedule),
			storePrefixFlag + "=" + pods.Literal(storePrefix),
			"--data-dir=" + dataDir + "/new.etcd",
			"--snapstore-temp-directory=" + dataDir + "/temp",
			"--endpoints=https://" + pod.host + ":2379",
			"--cacert=" + caDir + "/" + pods.Literal(pod.caFile),
			"--cert=" + clientDir + "/tls.crt",
			"--key=" + clientDir + "/tls.key",
			"--insecure-transport=false",
			"--insecure-skip-tls-verify=false",
			"--delta-snapshot-memory-limit=104857600",
		},
		Ports: []corev1.ContainerPort{{Name: "server", ContainerPort: 8080, Protocol: corev1.ProtocolTCP}},
		Resources: *cmp.Or(e.Resources, &corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi"),
		}}),
		VolumeMounts:    slices.Clone(pod.mounts),
		SecurityContext: cmp.Or(e.SecurityContext.DeepCopy(), sidecar.Restricted()),
	}
	if e.Legacy {
		c.Command[0] = "etcdbrctl"
		c.Command = append(c.Command, "--delta-snapshot-period-seconds=300", "--garbage-collection-period-seconds=43200", "--etcd-connection-timeout=300")
		return c
	}
	c.Command = append(c.Command, "--delta-snapshot-period=5m", "--garbage-collection-period=12h", "--etcd-connection-timeout=5m",
		// The default is below the working directory, where the image's user cannot write.
		"--restoration-temp-snapshots-dir="+dataDir+"/restoration.temp")
	c.Env = []corev1.EnvVar{fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")}
	return c
}

func fromField(variable, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}
