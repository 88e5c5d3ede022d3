package conformance_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/volume"
)

// build returns a builder for a constructor and its values.
func build[V any, C component.DeployMigrateWaiter](construct func(*kube.Scope, V) C, values V) conformance.Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter { return construct(s, values) }
}

func app(namespace string) []client.Object {
	return []client.Object{fixture.Deployment(namespace, "app")}
}

var (
	readPods = []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}
	target   = sidecar.Workload{Kind: "Deployment", Name: "app"}
	backup   = sidecar.Chain(
		sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}, ShareProcessNamespace: true},
		sidecar.Mirror{Into: "backup"},
		sidecar.Extension{Env: []corev1.EnvVar{{Name: "BACKUP", Value: "on"}}},
	)
)

func TestResourcesConform(t *testing.T) {
	claim := fixture.Claim("data")
	service := &corev1.Service{ObjectMeta: fixture.Meta("", "web"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	values := func(objects ...client.Object) resources.Values {
		return resources.Values{Name: "web", Objects: objects}
	}
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(resources.New, values(fixture.ConfigMap("web", "a", "1", "b", "2"), claim, fixture.Deployment("", "web"), service)),
		Changed: build(resources.New, values(fixture.ConfigMap("web", "a", "3"), claim)),
		Invalid: build(resources.New, values(fixture.ConfigMap("web"), fixture.ConfigMap(""))), InvalidField: "metadata.name",
	})
}

func TestRBACConforms(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(rbac.New, rbac.Values{Name: "backup", Rules: readPods}),
		Changed: build(rbac.New, rbac.Values{Name: "backup", RoleName: "other", Rules: readPods}),
		Invalid: build(rbac.New, rbac.Values{Name: "backup", Rules: []rbacv1.PolicyRule{{}}}), InvalidField: "Rules[0].Verbs",
	})
}

func TestSharedClusterWideRBACConforms(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{Build: func(s *kube.Scope) component.DeployMigrateWaiter {
		return rbac.New(s, rbac.Values{Name: s.ClusterName("backup"), Rules: readPods, ClusterWide: true, Policy: kube.Policy{Shared: true}})
	}})
}

func TestCronJobConforms(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(cronjob.New, cronjob.Values{Name: "backup", Schedule: "@daily", TimeZone: "Asia/Tokyo", Pod: fixture.Pod("backup:1")}),
		Changed: build(cronjob.New, cronjob.Values{Name: "backup", Schedule: "@hourly", Pod: fixture.Pod("backup:2")}),
		Invalid: build(cronjob.New, cronjob.Values{Name: "backup", Schedule: "never", Pod: fixture.Pod("backup:1")}), InvalidField: "Schedule",
	})
}

func TestJobConforms(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(job.New, job.Values{Name: "init", Pod: fixture.Pod("init:{{ .Tag }}"), Data: map[string]any{"Tag": 1}, TTL: new(time.Hour)}),
		Invalid: build(job.New, job.Values{Name: "init", Pod: fixture.Pod("init:{{ .Tag }}"), Data: map[string]any{}}), InvalidField: "containers[0].image",
	})
}

func TestSecretConforms(t *testing.T) {
	generate := []secret.Generator{secret.Password{}, secret.KeyPair{}}
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(secret.New, secret.Values{Name: "keys", Generate: generate, Data: map[string][]byte{"user": []byte("the-backup-user")}}),
		Changed: build(secret.New, secret.Values{Name: "keys", Generate: generate}),
		Invalid: build(secret.New, secret.Values{Name: "keys", Generate: []secret.Generator{secret.Password{Length: 3}}}), InvalidField: "Length",
	})
}

func TestVolumeConforms(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{
		Build:   build(volume.New, volume.Values{Name: "data", Size: resource.MustParse("1Gi")}),
		Invalid: build(volume.New, volume.Values{Name: "data"}), InvalidField: "Size",
	})
}

func TestClaimsThatAreFilledAndCarriedConform(t *testing.T) {
	fixture.Conform(t, cp, conformance.Subject{Build: func(s *kube.Scope) component.DeployMigrateWaiter {
		g := component.NewGraph()
		g.Add("clone", volume.New(s, volume.Values{Name: "clone", Size: resource.MustParse("1Gi"), FromBackup: fixture.Source(), MigrateVia: fixture.Restic()}))
		g.Add("web", resources.New(s, resources.Values{Name: "web", Objects: []client.Object{fixture.Claim("data"), fixture.DeploymentOn("data", "web")}, MigrateVia: fixture.Restic()}))
		return g
	}})
}

func TestSidecarConforms(t *testing.T) {
	plain := sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:2"}}}
	fixture.Conform(t, cp, conformance.Subject{
		Given:   app,
		Build:   build(sidecar.New, sidecar.Values{Target: target, Ensurer: backup}),
		Changed: build(sidecar.New, sidecar.Values{Target: target, Ensurer: plain}),
		Invalid: build(sidecar.New, sidecar.Values{Target: target, Ensurer: sidecar.Chain(plain, sidecar.Mirror{Into: "backup", Paths: []string{"/none"}})}), InvalidField: "Paths",
	})
}

// The graph also runs under -short, so that the race detector sees the suite.
func TestGraphConforms(t *testing.T) {
	t.Parallel()
	subject := conformance.Subject{Given: app, Build: func(s *kube.Scope) component.DeployMigrateWaiter {
		g := component.NewGraph()
		password := secret.New(s, secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}})
		generated := g.Add("password", password)
		g.Add("sidecar", sidecar.New(s, sidecar.Values{Target: target, Ensurer: backup}), generated)
		g.Add("off", component.When(false, resources.New(s, resources.Values{Name: "off", Objects: []client.Object{fixture.ConfigMap("off")}})))
		g.AddLazy("schedule", func(context.Context) (component.Deployer, error) {
			return cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "@daily", Pod: fixture.Pod("backup:1")}), nil
		}, generated)
		return g
	}}
	if testing.Short() {
		subject.Waive = []conformance.Promise{conformance.CrashConverges}
	}
	conformance.Run(t, cp, subject)
}

func TestBackupEntriesConform(t *testing.T) {
	fixture.SkipIfShort(t)
	t.Parallel()
	_, err := backupentrytest.Start(t.Context(), cp.Config())
	require.NoError(t, err)
	// An entry that exists already is taken over, as in Gardener.
	adopts := []conformance.Promise{conformance.OnlyOurs}

	t.Run("core", func(t *testing.T) {
		fixture.Conform(t, cp, conformance.Subject{
			Build: build(backupentry.NewCore, backupentry.CoreValues{
				Name: "shoot", BucketName: "b", SeedName: "one", MigrateTo: "two", Purpose: "testing",
				OwnerReference: &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: "shop", UID: "1"},
			}),
			Invalid: build(backupentry.NewCore, backupentry.CoreValues{Name: "shoot", BucketName: "b"}), InvalidField: "SeedName",
			Waive: adopts,
		})
	})
	t.Run("extension", func(t *testing.T) {
		fixture.Conform(t, cp, conformance.Subject{Waive: adopts, Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return backupentry.NewExtension(s, backupentry.ExtensionValues{
				Name: s.ClusterName("entry"), Type: "local", Region: "here", BucketName: "b", SecretRef: corev1.SecretReference{Namespace: "garden", Name: "s"},
			})
		}})
	})
}
