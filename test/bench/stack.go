package main

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// stack returns the six objects of one scope, built anew as a reconcile would.
func stack(namespace, name, setting string) []client.Object {
	metadata, pod := fixture.Meta(namespace, name), fixture.Pod("backup:1")
	pod.Spec.RestartPolicy, pod.Spec.ServiceAccountName = corev1.RestartPolicyNever, name
	deployment := fixture.Deployment(namespace, name)
	app := &deployment.Spec.Template.Spec.Containers[0]
	app.Env = []corev1.EnvVar{{Name: "NAME", Value: name}, {Name: "LOG_LEVEL", Value: "info"}}
	app.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi")}
	return []client.Object{
		&corev1.ServiceAccount{ObjectMeta: metadata},
		&rbacv1.Role{ObjectMeta: metadata, Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get", "list")}},
		&rbacv1.RoleBinding{
			ObjectMeta: metadata, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: name},
			Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: name}},
		},
		&corev1.ConfigMap{ObjectMeta: metadata, Data: map[string]string{"setting": setting}},
		&batchv1.CronJob{ObjectMeta: metadata, Spec: batchv1.CronJobSpec{Schedule: "@daily", JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Template: pod}}}},
		deployment,
	}
}

// overwrite is how most controllers fill an object for CreateOrUpdate. It drops the server's defaults,
// and so writes every time.
func overwrite(live, desired client.Object) {
	switch live := live.(type) {
	case *rbacv1.Role:
		live.Rules = desired.(*rbacv1.Role).Rules
	case *rbacv1.RoleBinding:
		live.RoleRef, live.Subjects = desired.(*rbacv1.RoleBinding).RoleRef, desired.(*rbacv1.RoleBinding).Subjects
	case *corev1.ConfigMap:
		live.Data = desired.(*corev1.ConfigMap).Data
	case *batchv1.CronJob:
		live.Spec = desired.(*batchv1.CronJob).Spec
	case *appsv1.Deployment:
		live.Spec = desired.(*appsv1.Deployment).Spec
	}
}

// setFields is overwrite that leaves the server's defaults alone.
func setFields(live, desired client.Object) {
	switch live := live.(type) {
	case *batchv1.CronJob:
		want := &desired.(*batchv1.CronJob).Spec
		live.Spec.Schedule, live.Spec.JobTemplate.Spec.Template.Spec.RestartPolicy = want.Schedule, want.JobTemplate.Spec.Template.Spec.RestartPolicy
		setPod(&live.Spec.JobTemplate.Spec.Template, &want.JobTemplate.Spec.Template)
	case *appsv1.Deployment:
		want := &desired.(*appsv1.Deployment).Spec
		live.Spec.Selector = want.Selector
		setPod(&live.Spec.Template, &want.Template)
	default:
		overwrite(live, desired)
	}
}

func setPod(live, want *corev1.PodTemplateSpec) {
	live.Labels, live.Spec.ServiceAccountName, live.Spec.Volumes = want.Labels, want.Spec.ServiceAccountName, want.Spec.Volumes
	if len(live.Spec.Containers) == 0 {
		live.Spec.Containers = make([]corev1.Container, 1)
	}
	c, w := &live.Spec.Containers[0], &want.Spec.Containers[0]
	c.Name, c.Image, c.Env, c.Resources, c.VolumeMounts = w.Name, w.Image, w.Env, w.Resources, w.VolumeMounts
}
