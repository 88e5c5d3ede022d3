// Package pod builds an application's Deployment and its pod template. It does no I/O.
package pod

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
)

const (
	// PreUpgradeCopy is where the new image's script is put in the old pod.
	PreUpgradeCopy = "/tmp/deploykit-pre-upgrade"

	// TimeZoneVariable is the variable with the container's time zone.
	TimeZoneVariable = "TZ"
)

// Values are all that the Deployment depends on.
type Values struct {
	// Name is the application's simple name. The Deployment, its container and the claim have it too.
	Name       string
	Descriptor *descriptor.Descriptor
	Details    descriptor.Details

	// Image is the container's. ChownImage is by default the same.
	Image, ChownImage string
	PullSecrets       []string
	// TimeZone is by default UTC.
	TimeZone string
	// Overlay is the Deployment among the image's manifests. It is empty, and not nil, if there is none.
	Overlay *appsv1.Deployment
	// HasServiceAccount says that the image's manifests have a ServiceAccount of the application's name.
	HasServiceAccount bool

	// KeysSecret has the private key, and HealthConfigMap the applications' health. Documents names both the
	// ConfigMap and the Secret with doguctl's documents.
	KeysSecret, HealthConfigMap, Documents string

	State
}

// State is what the pod takes from the cluster's state.
type State struct {
	// Config has the sources of the folder with the configuration.
	Config    []corev1.VolumeProjection
	Resources corev1.ResourceRequirements
	// ClaimHoldsAll says that the claim also has the volumes that need no backup.
	ClaimHoldsAll bool
	// StartupFailures comes from [StartupFailures].
	StartupFailures int32
}

// Labels returns the labels of an application's objects, which also select its pods.
func Labels(name string) map[string]string { return map[string]string{stored.AppLabel: name} }

// Deployment merges the image's Deployment with the generated one, as kubectl patch would: containers,
// env and volumes by name. Where both set a field, the generated one wins.
func Deployment(v Values) (*appsv1.Deployment, error) {
	generated := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: v.Name, Labels: Labels(v.Name)}}
	generated.Spec.Template = v.template()

	theirs, err := json.Marshal(v.Overlay)
	if err != nil {
		return nil, err
	}
	ours, err := json.Marshal(generated)
	if err != nil {
		return nil, err
	}
	merged := &appsv1.Deployment{}
	both, err := strategicpatch.StrategicMergePatch(theirs, ours, merged)
	if err == nil {
		err = json.Unmarshal(both, merged)
	}
	if err != nil {
		return nil, fmt.Errorf("merging the image's Deployment: %w", err)
	}

	spec := &merged.Spec
	merged.Namespace, spec.Selector = "", &metav1.LabelSelector{MatchLabels: Labels(v.Name)}
	// Two versions must never use the volumes at once.
	spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	// Always set, so that a Restore undoes what Migrate did.
	spec.Replicas = cmp.Or(spec.Replicas, new(int32(1)))
	spec.ProgressDeadlineSeconds = cmp.Or(spec.ProgressDeadlineSeconds, new(v.StartupFailures*probePeriodSeconds))
	v.fillDefaults(&spec.Template.Spec)
	return merged, nil
}

func (v *Values) template() corev1.PodTemplateSpec {
	fromField := func(name, field string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
	}
	container := corev1.Container{
		Name: v.Name, Image: v.Image, Resources: v.Resources,
		Env: []corev1.EnvVar{fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")},
		VolumeMounts: []corev1.VolumeMount{
			{Name: "app-private", MountPath: descriptor.PrivatePath, ReadOnly: true},
			{Name: "app-config", MountPath: descriptor.ConfigPath, ReadOnly: true},
		},
	}
	spec := corev1.PodSpec{Hostname: v.Name, Containers: []corev1.Container{container}, Volumes: []corev1.Volume{
		{Name: "app-private", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: v.KeysSecret}}},
		{Name: "app-config", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: v.Config}}},
	}}
	v.addVolumes(&spec)
	v.addDoguctlMounts(&spec)
	for _, name := range v.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}

	labels := Labels(v.Name)
	labels[stored.AppVersionLabel] = v.Descriptor.Version.String()
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
}

// fillDefaults sets what the image's Deployment may set for itself.
func (v *Values) fillDefaults(pod *corev1.PodSpec) {
	c := &pod.Containers[slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == v.Name })]
	// A claim that holds all volumes has its owners already, and its image may have no chown.
	if !v.ClaimHoldsAll && !forbidsRoot(pod, c) {
		pod.InitContainers = append(v.chownContainers(c), pod.InitContainers...)
	}
	v.secure(pod, c)
	v.addProbes(c)
	for _, variable := range []corev1.EnvVar{
		{Name: "ECOSYSTEM_MULTINODE", Value: "true"},
		{Name: TimeZoneVariable, Value: pods.Literal(cmp.Or(v.TimeZone, "UTC"))},
	} {
		if !slices.ContainsFunc(c.Env, func(set corev1.EnvVar) bool { return set.Name == variable.Name }) {
			c.Env = append(c.Env, variable)
		}
	}
}
