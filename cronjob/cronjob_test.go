package cronjob_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func nightly() cronjob.Values {
	return cronjob.Values{Name: "backup", Schedule: "0 2 * * *", Pod: fixture.Pod("backup:1")}
}

func TestSchedulesAndZonesAreJudgedAsTheServerDoes(t *testing.T) {
	e := fixture.New(t, cp)
	for _, c := range []struct{ schedule, zone, refusal string }{
		{"15 8-18 * * *", "", ""},
		{"@daily", "Asia/Tokyo", ""},
		{"*/5 * ? JAN MON", "Etc/GMT+3", ""},
		{"CRON_TZ=Asia/Tokyo 0 2 * * *", "", "use the TimeZone field"},
		{"TZ=UTC", "", "use the TimeZone field"},
		{"0 0 2 * * *", "", "Schedule"},
		{"61 * * * *", "", "Schedule"},
		{"", "", "Schedule"},
		{"@daily", "Local", "TimeZone"},
		{"@daily", "Mars/Olympus", "TimeZone"},
		{"@daily", "Asia//Tokyo", "TimeZone"},
	} {
		v := nightly()
		v.Schedule, v.TimeZone = c.schedule, c.zone
		e.Tap.Reset()
		err := cronjob.New(e.Scope(), v).Deploy(t.Context())
		if c.refusal == "" {
			assert.NoError(t, err, c)
			continue
		}
		assert.ErrorContains(t, err, c.refusal, c)
		assert.Empty(t, e.Tap.Writes(), c)

		raw := fixture.Get(e, "backup", &batchv1.CronJob{})
		raw.ObjectMeta, raw.Spec.Schedule, raw.Spec.TimeZone = fixture.Meta(e.Namespace, "raw"), c.schedule, new(cmp.Or(c.zone, "UTC"))
		assert.Error(t, cp.Client().Create(t.Context(), raw, client.DryRunAll), "the server accepts %v", c)
	}
}

func TestLongOwnerNamesGiveDistinctCronJobs(t *testing.T) {
	e := fixture.New(t, cp)
	for _, last := range []string{"1", "2"} {
		s, v := e.Cluster.Scope(e.Namespace, strings.Repeat("n", 59)+last), nightly()
		v.Name = s.Name("backup")
		v.Labels, v.Pod.Spec.Containers[0].Name = map[string]string{"name": v.Name}, v.Name
		c := cronjob.New(s, v)
		e.Deploy(c)
		e.Deploy(c.RunNow("now"))
	}
	var list batchv1.CronJobList
	require.NoError(t, cp.Client().List(t.Context(), &list, client.InNamespace(e.Namespace)))
	assert.Len(t, list.Items, 2)
}

func TestEveryValueConvergesAndTheDefaultsAreSafe(t *testing.T) {
	e := fixture.New(t, cp)
	v := nightly()
	e.Deploy(cronjob.New(e.Scope(), v))
	v.Pod.Spec.Containers[0].Image, v.Pod.Spec.Containers[0].Args, v.Suspend = "backup:2", []string{"--full"}, true
	e.Deploy(cronjob.New(e.Scope(), v))

	spec := fixture.Get(e, "backup", &batchv1.CronJob{}).Spec
	container := spec.JobTemplate.Spec.Template.Spec.Containers[0]
	assert.Equal(t, "backup:2", container.Image)
	assert.Equal(t, []string{"--full"}, container.Args)
	assert.True(t, *spec.Suspend)
	assert.Equal(t, batchv1.ForbidConcurrent, spec.ConcurrencyPolicy)
	assert.EqualValues(t, 3, *spec.FailedJobsHistoryLimit)
}

func TestRunNowRunsOncePerToken(t *testing.T) {
	e := fixture.New(t, cp)
	for _, token := range []string{"a", "a", "b", "b", "a"} {
		e.Deploy(cronjob.New(e.Scope(), nightly()).RunNow(token))
	}
	assert.Equal(t, 2, cp.Runs(e.Namespace, "backup-now"))
}

func TestMigrateWaitsForTheLastRunAndRestoreIsTheWayBack(t *testing.T) {
	e := fixture.New(t, cp)
	setActive := func(jobs ...corev1.ObjectReference) {
		live := fixture.Get(e, "backup", &batchv1.CronJob{})
		live.Status.Active = jobs
		require.NoError(t, cp.Client().Status().Update(t.Context(), live))
	}
	c := cronjob.New(e.Scope(), nightly())
	e.Deploy(c)
	setActive(corev1.ObjectReference{Name: "backup-1"})
	require.NoError(t, c.Migrate(t.Context()))
	e.Until(c, component.Migrated, "backup-1 is still running")
	assert.Error(t, c.Export(t.Context(), &component.State{}))

	setActive()
	require.NoError(t, c.Restore(t.Context(), e.Move(c)))
	assert.False(t, *fixture.Get(e, "backup", &batchv1.CronJob{}).Spec.Suspend)
	e.Deploy(c)
}

func TestTheWayBackResumesACreateOnlyCronJob(t *testing.T) {
	e, v := fixture.New(t, cp), nightly()
	v.Policy.CreateOnly = true
	c := cronjob.New(e.Scope(), v)
	e.Deploy(c)
	require.NoError(t, c.Restore(t.Context(), e.Move(c)))
	assert.False(t, *fixture.Get(e, "backup", &batchv1.CronJob{}).Spec.Suspend)
}

func TestAnEarlierOperatorsCronJobIsAdoptedInPlace(t *testing.T) {
	e := fixture.New(t, cp)
	v := nightly()
	old := &batchv1.CronJob{ObjectMeta: fixture.Meta("", "backup"), Spec: batchv1.CronJobSpec{Schedule: v.Schedule}}
	old.Spec.JobTemplate.Spec.Template = fixture.Pod("backup:1")
	old.Spec.JobTemplate.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
	old.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Name = "old-name"
	e.Create(old, client.FieldOwner("old-operator"))

	v.Policy.AdoptFrom = []string{"old-operator"}
	e.Deploy(cronjob.New(e.Scope(), v))
	live := fixture.Get(e, "backup", &batchv1.CronJob{})
	assert.Equal(t, old.UID, live.UID)
	assert.Len(t, live.Spec.JobTemplate.Spec.Template.Spec.Containers, 1)
}
