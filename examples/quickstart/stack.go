package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

// backupStack says what should exist to back up the Deployment "shop".
func backupStack(s *kube.Scope, schedule string, opts ...component.GraphOption) *component.Graph {
	repository, account := s.Name("repository"), s.Name("backup")
	backup := corev1.Container{
		Name: "backup", Image: "example.com/backup:1", SecurityContext: sidecar.Restricted(),
		EnvFrom: []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: repository}}}},
	}
	pod := func(args ...string) corev1.PodTemplateSpec {
		container := backup
		container.Args = args
		return corev1.PodTemplateSpec{Spec: corev1.PodSpec{ServiceAccountName: account, Containers: []corev1.Container{container}}}
	}

	g := component.NewGraph(opts...)
	password := g.Add("password", secret.New(s, secret.Values{Name: repository, Generate: []secret.Generator{secret.Password{}}}))
	access := g.Add("rbac", rbac.New(s, rbac.Values{
		Name: account, Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}},
	}))
	entry := g.Add("entry", backupentry.NewExtension(s, backupentry.ExtensionValues{
		Name: "shop", Type: "local", Region: "local", BucketName: "backups", SecretRef: corev1.SecretReference{Namespace: "garden", Name: "storage"},
	}))
	initialized := g.Add("init", job.New(s, job.Values{
		Name: s.Name("init"), Pod: pod("init", "--host={{ .App.metadata.name }}"),
		References: map[string]job.Reference{"App": {Group: "apps", Kind: "Deployment", Name: "shop"}},
	}), password, access, entry)
	g.Add("sidecar", sidecar.New(s, sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: "shop"},
		Ensurer: sidecar.Chain(sidecar.Additions{Containers: []corev1.Container{backup}}, sidecar.Mirror{Into: "backup"}),
	}), initialized)
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: schedule, Pod: pod("trigger")}), initialized)
	return g
}

func password(ctx context.Context, g *component.Graph) ([]byte, error) {
	generated, _ := g.Component("password").(*secret.Secret)
	return generated.Value(ctx, "password")
}
