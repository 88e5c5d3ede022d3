package pod

import (
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app/internal/settings"
)

const (
	// GlobalConfigName is the ConfigMap with the settings of all applications.
	GlobalConfigName = "global-config"
	// CurrentVersionKey has, in the ConfigMap of [SpecName], the version. That is also the key of the descriptor.
	CurrentVersionKey = "current"
)

// SpecName returns the name of the ConfigMap in which doguctl finds an application's descriptor.
func SpecName(app string) string { return "dogu-spec-" + app }

// addDoguctlMounts leaves a path to a volume of the descriptor that has it.
func (v *Values) addDoguctlMounts(pod *corev1.PodSpec) {
	add := func(name, at string, source corev1.VolumeSource) {
		addMount(pod, corev1.Volume{Name: name, VolumeSource: source}, corev1.VolumeMount{MountPath: at, ReadOnly: source.EmptyDir == nil})
	}
	document := corev1.KeyToPath{Key: settings.DocumentKey, Path: settings.DocumentKey}
	add("ces-normal", "/etc/ces/config/normal", configMapSource(v.Documents, nil, document))
	add("ces-sensitive", "/etc/ces/config/sensitive", corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: v.Documents, Items: []corev1.KeyToPath{document}},
	})
	add("ces-global", "/etc/ces/config/global", configMapSource(GlobalConfigName, new(true)))
	add("ces-health", "/etc/ces/health", configMapSource(v.HealthConfigMap, nil))
	add("ces-state", "/var/ces/state", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	for _, name := range append([]string{v.Name}, v.Descriptor.Related()...) {
		add("ces-spec-"+name, path.Join("/etc/ces/dogu_json", name), configMapSource(SpecName(name), new(true)))
	}
}
