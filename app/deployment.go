package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	appLabel     = "dogu"
	versionLabel = "app.kubernetes.io/version"

	privatePath = "/private"
	configPath  = "/etc/app-config"

	// startupSeconds is how long an application may take to report its state as ready.
	startupSeconds     = 30 * 60
	probePeriodSeconds = 3
	// livenessDelaySeconds spares an application that is slow to open its port, and has no startup probe.
	livenessDelaySeconds = 5 * 60
)

func (a *App) labels() map[string]string { return map[string]string{appLabel: a.name} }

func deploymentNamed(name string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// deployment merges the image's Deployment with the generated one, as kubectl patch would: containers,
// env and volumes by name. Where both set a field, the generated one wins.
func (a *App) deployment(r *release, config []corev1.VolumeProjection, resources corev1.ResourceRequirements) (*appsv1.Deployment, error) {
	generated := deploymentNamed(a.name)
	generated.Labels = a.labels()
	generated.Spec.Template = a.pod(r, config, resources)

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
		return nil, fmt.Errorf("merging its Deployment: %w", err)
	}

	spec := &merged.Spec
	merged.Namespace, spec.Selector = "", &metav1.LabelSelector{MatchLabels: a.labels()}
	// Two versions must never use the volumes at once.
	spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	// Always set, so that a Restore undoes what Migrate did.
	spec.Replicas = cmp.Or(spec.Replicas, new(int32(1)))
	spec.ProgressDeadlineSeconds = cmp.Or(spec.ProgressDeadlineSeconds, new(int32(startupSeconds)))
	a.fillDefaults(r, &spec.Template.Spec)
	return merged, nil
}

func (a *App) pod(r *release, config []corev1.VolumeProjection, resources corev1.ResourceRequirements) corev1.PodTemplateSpec {
	fromField := func(name, field string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
	}
	container := corev1.Container{
		Name: a.name, Image: a.values.reference(r.Descriptor), Resources: resources,
		Env: []corev1.EnvVar{fromField("POD_NAME", "metadata.name"), fromField("POD_NAMESPACE", "metadata.namespace")},
		VolumeMounts: []corev1.VolumeMount{
			{Name: "app-private", MountPath: privatePath, ReadOnly: true},
			{Name: "app-config", MountPath: configPath, ReadOnly: true},
		},
	}
	spec := corev1.PodSpec{Hostname: a.name, Volumes: []corev1.Volume{
		{Name: "app-private", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: a.keysName()}}},
		{Name: "app-config", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: config}}},
	}}
	if len(r.Volumes) > 0 {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: a.name}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "app-data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
	}
	for _, volume := range r.Volumes {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: "app-data", MountPath: path.Clean(volume.Path), SubPath: volume.Name})
		if group, err := strconv.ParseInt(volume.Group, 10, 64); err == nil && spec.SecurityContext == nil {
			spec.SecurityContext = &corev1.PodSecurityContext{FSGroup: &group, FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch)}
		}
	}
	for _, name := range a.values.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	spec.Containers = []corev1.Container{container}

	labels := a.labels()
	labels[versionLabel] = r.Version.String()
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
}

// fillDefaults sets what the image's Deployment may set for itself. Merged, a probe would have two handlers.
func (a *App) fillDefaults(r *release, pod *corev1.PodSpec) {
	if len(r.accounts(kubernetesAccount)) > 0 && slices.ContainsFunc(r.manifests, func(o client.Object) bool {
		return o.GetObjectKind().GroupVersionKind().Kind == "ServiceAccount" && o.GetName() == a.name
	}) {
		pod.ServiceAccountName = cmp.Or(pod.ServiceAccountName, a.name)
	}

	c := &pod.Containers[slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == a.name })]
	probe := func(handler corev1.ProbeHandler, failures int32) *corev1.Probe {
		return &corev1.Probe{ProbeHandler: handler, PeriodSeconds: probePeriodSeconds, TimeoutSeconds: probePeriodSeconds, FailureThreshold: failures}
	}
	if r.healthCheck("state") != nil {
		ready := &corev1.ExecAction{Command: []string{"sh", "-c", `[ "$(doguctl state)" = ready ]`}}
		c.StartupProbe = cmp.Or(c.StartupProbe, probe(corev1.ProbeHandler{Exec: ready}, startupSeconds/probePeriodSeconds))
	}
	if check := r.healthCheck("http"); check != nil {
		get := &corev1.HTTPGetAction{Port: intstr.FromInt32(check.Port), Path: cmp.Or(check.Path, "/")}
		c.ReadinessProbe = cmp.Or(c.ReadinessProbe, probe(corev1.ProbeHandler{HTTPGet: get}, 3))
	}
	if check := r.healthCheck("tcp"); check != nil {
		open := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(check.Port)}}
		liveness := probe(open, 10)
		if c.StartupProbe == nil {
			liveness.InitialDelaySeconds = livenessDelaySeconds
		}
		// Without a readiness probe, "installed" would only mean "started".
		c.LivenessProbe, c.ReadinessProbe = cmp.Or(c.LivenessProbe, liveness), cmp.Or(c.ReadinessProbe, probe(open, 3))
	}
}
