package docs_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

func TestTheReadmesGraphBecomesReady(t *testing.T) {
	cp, err := deploytest.Start(t.Context(), deploytest.Options{ControllerManager: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cp.Stop()) })
	e := fixture.NewSerial(t, cp)
	ctx, cluster, owner := t.Context(), e.Cluster, fixture.Deployment("", "shop")
	e.Create(owner)
	rules, pod := []rbacv1.PolicyRule{fixture.Rule("", "pods", "list")}, fixture.Pod("backup:1")
	backup := sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}}

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		s, g := cluster.ScopeFor(owner), component.NewGraph()
		password := g.Add("password", secret.New(s, secret.Values{Name: s.Name("repo"), Generate: []secret.Generator{secret.Password{}}}))
		access := g.Add("rbac", rbac.New(s, rbac.Values{Name: s.Name("backup"), Rules: rules}))
		g.Add("sidecar", sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "shop"}, Ensurer: backup}), password)
		g.Add("schedule", cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "0 2 * * *", Pod: pod}), access)

		report, err := g.Step(ctx) // Does all that can be done now. Or block: g.Deploy(ctx), then g.Wait(ctx).

		assert.NoError(t, err)
		assert.True(c, report.Done, "waits for: %s", report.Observation)
	}, time.Minute, 50*time.Millisecond)

	assert.NotEmpty(t, fixture.Get(e, "shop-repo", &corev1.Secret{}).Data)
	assert.Equal(t, rules, fixture.Get(e, "shop-backup", &rbacv1.Role{}).Rules)
	assert.Equal(t, "0 2 * * *", fixture.Get(e, "shop-backup", &batchv1.CronJob{}).Spec.Schedule)
	assert.EqualValues(t, 1, fixture.Get(e, "shop", &appsv1.Deployment{}).Status.AvailableReplicas)
	var pods corev1.PodList
	require.NoError(t, cp.Client().List(ctx, &pods, client.InNamespace(e.Namespace), client.MatchingLabels(owner.Spec.Template.Labels)))
	var containers []string
	for _, pod := range pods.Items {
		for _, status := range pod.Status.ContainerStatuses {
			if pod.DeletionTimestamp == nil && status.Ready {
				containers = append(containers, status.Name)
			}
		}
	}
	assert.ElementsMatch(t, []string{"app", "backup"}, containers)
}
