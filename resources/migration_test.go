package resources_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources"
)

func TestAMigrationStopsWhatMountsAClaimOnceTheJobsHaveEnded(t *testing.T) {
	e, web, agent := fixture.New(t, cp), fixture.DeploymentOn("data", "web"), fixture.DeploymentOn("data", "agent").Spec
	run := batchv1.JobSpec{Template: fixture.Pod("task:1")}
	run.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	build := func() *resources.Resources {
		return resources.New(e.Scope(), resources.Values{Name: "all", Objects: []client.Object{
			fixture.Claim("data"), web, fixture.Deployment("", "stateless"),
			&appsv1.DaemonSet{ObjectMeta: fixture.Meta("", "agent"), Spec: appsv1.DaemonSetSpec{Selector: agent.Selector, Template: agent.Template}},
			&corev1.Pod{ObjectMeta: fixture.Meta("", "single"), Spec: web.Spec.Template.Spec},
			&batchv1.Job{ObjectMeta: fixture.Meta("", "task"), Spec: run},
			&batchv1.CronJob{ObjectMeta: fixture.Meta("", "rare"), Spec: batchv1.CronJobSpec{Schedule: "0 0 29 2 *", JobTemplate: batchv1.JobTemplateSpec{Spec: run}}},
		}})
	}
	running := func() (apps []string) {
		var pods corev1.PodList
		require.NoError(t, cp.Client().List(t.Context(), &pods, client.InNamespace(e.Namespace), client.MatchingFields{"status.phase": "Running"}))
		for _, pod := range pods.Items {
			apps = append(apps, pod.Name[:3])
		}
		return apps
	}
	isSuspended := func() bool { return *fixture.Get(e, "rare", &batchv1.CronJob{}).Spec.Suspend }
	cp.Script(e.Namespace, "task", deploytest.Behavior{Running: true})
	require.NoError(t, build().Deploy(t.Context()))
	e.Eventually("all run", func() bool { return len(running()) == 5 })

	require.ErrorContains(t, build().Migrate(component.NonBlocking(t.Context())), "the migration waits for this run")
	assert.True(t, isSuspended())
	assert.EqualValues(t, 1, *fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Replicas)

	cp.Script(e.Namespace, "task", deploytest.Behavior{})
	state := e.Move(build())
	assert.Equal(t, []string{"sta"}, running())

	require.NoError(t, build().Restore(t.Context(), state))
	e.Deploy(build())
	assert.ElementsMatch(t, []string{"age", "sin", "sta", "web"}, running())
	assert.False(t, isSuspended())
}

func TestAMigrationCarriesTheClaimsAmongTheObjects(t *testing.T) {
	source, destination := fixture.New(t, cp), fixture.NewSerial(t, cp)
	web, db, via := fixture.DeploymentOn("files", "web"), fixture.Deployment("", "db").Spec, fixture.Restic()
	web.Spec.Template.Spec.ServiceAccountName, db.Template.Spec.Volumes, via.SecurityContext = "web", nil, nil
	web.Spec.Template.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(33))}
	db.Template.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(999))}
	build := func(e *fixture.Env) *resources.Resources {
		return resources.New(e.Scope(), resources.Values{
			Name: "all", MigrateVia: via, Patches: []patch.Patch{{Patch: "metadata: {labels: {patched: 'yes'}}"}},
			Objects: []client.Object{
				fixture.Claim("files"), web, &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "web")},
				&appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{
					Selector: db.Selector, Template: db.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("data")},
				}},
			},
		})
	}
	source.Deploy(build(source))
	state := source.Move(build(source))

	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{Running: true})
	require.ErrorContains(t, build(destination).Restore(component.NonBlocking(t.Context()), state), "Filling")
	users := map[string]int64{}
	for _, job := range destination.Jobs() {
		assert.NotContains(t, job.Labels, "patched")
		users[job.Spec.Template.Spec.ServiceAccountName] = *job.Spec.Template.Spec.Containers[0].SecurityContext.RunAsUser
	}
	assert.Equal(t, map[string]int64{"web": 33, "": 999}, users)
	assert.True(t, destination.Exists("web", &corev1.ServiceAccount{}))
	assert.False(t, destination.Exists("web", &appsv1.Deployment{}) || destination.Exists("db", &appsv1.StatefulSet{}))

	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{})
	require.NoError(t, build(destination).Restore(t.Context(), state))
	destination.Deploy(build(destination))
	assert.Empty(t, destination.Jobs())
}
