package formats_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/volume"
)

const basicSample = "formats"

func stack(s *kube.Scope) *component.Graph { return stackOf(s, nil) }

// stackOf gives the BackupEntry an owner, which its restore needs.
func stackOf(s *kube.Scope, shoot *metav1.OwnerReference) *component.Graph {
	g := component.NewGraph()
	g.Add("settings", resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap(s.Name("Needs.A.Digest"), "a", "b")}}))
	g.Add("password", secret.New(s, secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}}))
	g.Add("volume", volume.New(s, volume.Values{Name: "data", Size: resource.MustParse("1Gi")}))
	g.Add("rbac", rbac.New(s, rbac.Values{Name: s.ClusterName("shared"), Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}, Policy: kube.Policy{Shared: true}}))
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "@daily", Pod: fixture.Pod("backup:1")}))
	g.Add("init", job.New(s, job.Values{Name: "init", RunKey: "first", Pod: fixture.Pod("init:1"), TTL: new(time.Duration(0))}))
	g.Add("entry", backupentry.NewCore(s, backupentry.CoreValues{Name: "entry", BucketName: s.Namespace(), SeedName: "one", MigrateTo: "two", OwnerReference: shoot}))
	g.Add("sidecar", sidecar.New(s, sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: "app"},
		Ensurer: sidecar.Chain(sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}}, sidecar.Mirror{Into: "backup"}),
	}))
	return g
}

func TestTheBasicComponentsOpenPruneAndRestore(t *testing.T) {
	e := openSerial(t, basicSample, func(e *env) {
		gardener(t)
		e.Create(fixture.Deployment("", "app"))
		e.Deploy(stack(e.Scope()))
		e.Eventually("the TTL removes the Job", func() bool { return !e.Exists("init", &batchv1.Job{}) })
		e.exported = stack(e.Scope())
	})
	t.Parallel()
	gardener(t)
	password := e.secret("repo")
	e.Deploy(stack(e.Scope()))
	assert.Empty(t, e.Tap.Writes(), "it deploys idle")

	e.Eventually("it is pruned", func() bool {
		seen, err := e.Scope().Prune(t.Context())
		return !assert.NoError(t, err) || seen.Done
	})
	var left []string
	for _, u := range e.objects() {
		left = append(left, u.GetKind())
	}
	assert.Equal(t, []string{"Secret", "PersistentVolumeClaim", "Deployment", "BackupEntry"}, left)
	assert.Len(t, e.template("app").Spec.Containers, 1)

	there := newEnv(t)
	there.Create(fixture.Deployment("", "app"))
	restored := stackOf(there.Scope(), shoot)
	require.NoError(t, errors.Join(restored.Restore(t.Context(), e.state()), restored.Wait(t.Context())))
	assert.Equal(t, password, there.secret("repo"))
	assert.Equal(t, basicSample, fixture.Get(there.Env, "entry", &backupentry.CoreEntry{}).Spec.BucketName)
	assert.Zero(t, cp.Runs(there.Namespace, "init"))
}
