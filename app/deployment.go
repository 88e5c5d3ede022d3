package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/deploykit/deploykit/internal/pods"
)

const (
	appLabel     = "dogu"
	versionLabel = "app.kubernetes.io/version"

	privatePath = "/private"
	configPath  = "/etc/app-config"

	timeZoneVariable = "TZ"
)

// podSettings are what the pod takes from the cluster's state.
type podSettings struct {
	config          []corev1.VolumeProjection
	resources       corev1.ResourceRequirements
	claimHoldsAll   bool
	startupFailures int32
}

func (a *App) labels() map[string]string { return map[string]string{appLabel: a.name} }

func deploymentNamed(name string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// deployment merges the image's Deployment with the generated one, as kubectl patch would: containers,
// env and volumes by name. Where both set a field, the generated one wins.
func (a *App) deployment(r *release, settings podSettings) (*appsv1.Deployment, error) {
	generated := deploymentNamed(a.name)
	generated.Labels = a.labels()
	generated.Spec.Template = a.pod(r, settings)

	theirs, err := json.Marshal(r.overlay)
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
	merged.Namespace, spec.Selector = "", &metav1.LabelSelector{MatchLabels: a.labels()}
	// Two versions must never use the volumes at once.
	spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	// Always set, so that a Restore undoes what Migrate did.
	spec.Replicas = cmp.Or(spec.Replicas, new(int32(1)))
	spec.ProgressDeadlineSeconds = cmp.Or(spec.ProgressDeadlineSeconds, new(settings.startupFailures*probePeriodSeconds))
	a.fillDefaults(r, &spec.Template.Spec, settings)
	return merged, nil
}

func (a *App) pod(r *release, settings podSettings) corev1.PodTemplateSpec {
	fromField := func(name, field string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
	}
	container := corev1.Container{
		Name: a.name, Image: a.values.reference(r.Descriptor), Resources: settings.resources,
		Env: []corev1.EnvVar{fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")},
		VolumeMounts: []corev1.VolumeMount{
			{Name: "app-private", MountPath: privatePath, ReadOnly: true},
			{Name: "app-config", MountPath: configPath, ReadOnly: true},
		},
	}
	spec := corev1.PodSpec{Hostname: a.name, Containers: []corev1.Container{container}, Volumes: []corev1.Volume{
		{Name: "app-private", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: a.keysName()}}},
		{Name: "app-config", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: settings.config}}},
	}}
	a.addVolumes(r, &spec, settings.claimHoldsAll)
	a.addDoguctlMounts(r, &spec)
	for _, name := range a.values.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}

	labels := a.labels()
	labels[versionLabel] = r.Version.String()
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
}

// fillDefaults sets what the image's Deployment may set for itself.
func (a *App) fillDefaults(r *release, pod *corev1.PodSpec, settings podSettings) {
	c := &pod.Containers[slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == a.name })]
	// A claim that holds all volumes has its owners already, and its image may have no chown.
	if !settings.claimHoldsAll && !forbidsRoot(pod, c) {
		pod.InitContainers = append(a.chownContainers(r, c), pod.InitContainers...)
	}
	a.secure(r, pod, c)
	addProbes(r, c, settings.startupFailures)
	for _, variable := range []corev1.EnvVar{
		{Name: "ECOSYSTEM_MULTINODE", Value: "true"},
		{Name: timeZoneVariable, Value: pods.Literal(cmp.Or(a.values.TimeZone, r.timeZone, "UTC"))},
	} {
		if !slices.ContainsFunc(c.Env, func(set corev1.EnvVar) bool { return set.Name == variable.Name }) {
			c.Env = append(c.Env, variable)
		}
	}
}
