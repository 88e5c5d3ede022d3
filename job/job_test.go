package job_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
)

func once(image string) job.Values { return job.Values{Name: "once", Pod: fixture.Pod(image)} }

func live(e *fixture.Env) *batchv1.Job { return fixture.Get(e, "once", &batchv1.Job{}) }

// start deploys a Job that keeps running.
func start(t *testing.T, e *fixture.Env, v job.Values) *job.Job {
	t.Helper()
	cp.Script(e.Namespace, "once", deploytest.Behavior{Running: true})
	j := job.New(e.Scope(), v)
	require.NoError(t, j.Deploy(t.Context()))
	e.Until(j, component.Ready, "still running: app")
	return j
}

func finish(e *fixture.Env) { cp.Script(e.Namespace, "once", deploytest.Behavior{}) }

func TestAJobWaitsForTheQueueThatHasSuspendedIt(t *testing.T) {
	e := fixture.New(t, cp)
	e.QueueJobs()
	j := job.New(e.Scope(), once("x:1"))
	require.NoError(t, j.Deploy(t.Context()))
	e.Until(j, component.Ready, "suspended")
	require.NoError(t, j.Deploy(t.Context()))
	require.True(t, *live(e).Spec.Suspend)

	fixture.Edit(e, "once", &batchv1.Job{}, func(j *batchv1.Job) { j.Spec.Suspend = new(false) })
	e.Deploy(j)
	assert.Equal(t, 1, cp.Runs(e.Namespace, "once"))
}

func TestARunningJobFinishesUnlessReplacementIsAskedFor(t *testing.T) {
	e := fixture.New(t, cp)
	start(t, e, once("x:1"))
	first := live(e).UID
	require.NoError(t, job.New(e.Scope(), once("x:2")).Deploy(t.Context()))
	assert.Equal(t, first, live(e).UID)

	replacing := once("x:2")
	replacing.Policy.Replace = true
	j := start(t, e, replacing)
	second := live(e)
	assert.Equal(t, "x:2", second.Spec.Template.Spec.Containers[0].Image)
	require.NoError(t, j.Deploy(t.Context()))
	assert.Equal(t, second.UID, live(e).UID)

	e.Destroy(j)
	e.Eventually("no pod is orphaned", func() bool {
		var pods corev1.PodList
		return cp.Client().List(t.Context(), &pods, client.InNamespace(e.Namespace)) == nil && len(pods.Items) == 0
	})
}

func TestAFinishedJobDoesNotRunAgainAfterItsTTL(t *testing.T) {
	e := fixture.New(t, cp)
	v := once("x:1")
	v.TTL, v.Policy.Replace = new(time.Duration(0)), true
	j := start(t, e, v)
	assert.Nil(t, live(e).Spec.TTLSecondsAfterFinished, "the outcome is not recorded yet")
	cp.Script(e.Namespace, "once", deploytest.Behavior{ExitCode: 7, Message: "disk full"})
	first := j.Wait(t.Context())
	e.Eventually("the TTL removes it", func() bool { return !e.Exists("once", &batchv1.Job{}) })

	e.Restart()
	v.Pod = fixture.Pod("x:2")
	j = job.New(e.Scope(), v)
	require.NoError(t, j.Deploy(t.Context()))
	for _, err := range []error{first, j.Wait(t.Context())} {
		var failure *job.RunError
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, job.Outcome{Phase: job.Failed, Reason: "BackoffLimitExceeded", Container: "app", ExitCode: 7, Message: "disk full"}, failure.Outcome)
		assert.True(t, component.IsTerminal(err))
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestAStartedJobThatVanishesHasAnUnknownOutcome(t *testing.T) {
	e := fixture.New(t, cp)
	start(t, e, once("x:1"))
	e.Delete("once", &batchv1.Job{})
	e.Restart()
	j := job.New(e.Scope(), once("x:1"))
	require.NoError(t, j.Deploy(t.Context()))
	err := j.Wait(t.Context())
	assert.ErrorContains(t, err, "outcome unknown")
	assert.True(t, component.IsTerminal(err))
	assert.False(t, e.Exists("once", &batchv1.Job{}))
}

func TestANewRunKeyWaitsForTheRunBefore(t *testing.T) {
	e := fixture.New(t, cp)
	start(t, e, once("x:1"))
	next := once("x:1")
	next.RunKey = "second"
	var pending *component.PendingError
	require.ErrorAs(t, job.New(e.Scope(), next).Deploy(component.NonBlocking(t.Context())), &pending)

	cp.Script(e.Namespace, "once", deploytest.Behavior{Message: "snapshot 42"})
	e.Deploy(job.New(e.Scope(), next))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "once"))
	outcome, err := job.New(e.Scope(), once("x:1")).Outcome(t.Context())
	require.NoError(t, err)
	assert.Equal(t, job.Outcome{Phase: job.Succeeded, Container: "app", Message: "snapshot 42"}, outcome)
}

func TestHelpersAreNativeSidecarsAndATimeoutNamesWhatStillRuns(t *testing.T) {
	e := fixture.New(t, cp)
	v := once("x:1")
	v.Helpers = []corev1.Container{{Name: "proxy", Image: "proxy:1"}}
	j := start(t, e, v)
	assert.Equal(t, corev1.ContainerRestartPolicyAlways, *live(e).Spec.Template.Spec.InitContainers[0].RestartPolicy)
	assert.ErrorContains(t, j.Wait(e.Soon()), "containers still running: app")
}

func TestAJobThatKeepsRetryingNamesThePodsTrouble(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "once", deploytest.Behavior{Running: true, ExitCode: 2})
	j := job.New(e.Scope(), once("x:1"))
	require.NoError(t, j.Deploy(t.Context()))
	assert.Equal(t, "CrashLoopBackOff", e.Until(j, component.Ready, "exit code 2").Reason)
}

func TestAJobWhosePodsCannotBeCreatedSaysWhy(t *testing.T) {
	e := fixture.New(t, cp)
	fixture.Edit(e, e.Namespace, &corev1.Namespace{}, func(n *corev1.Namespace) { n.Labels["pod-security.kubernetes.io/enforce"] = "restricted" })
	e.Eventually("the server enforces it", func() bool {
		return cp.Client().Create(t.Context(), &corev1.Pod{ObjectMeta: fixture.Meta(e.Namespace, "p"), Spec: fixture.Pod("x").Spec}, client.DryRunAll) != nil
	})
	j := job.New(e.Scope(), once("x:1"))
	require.NoError(t, j.Deploy(t.Context()))
	e.Until(j, component.Ready, "violates PodSecurity")
}

func TestADeadlineFailsTheRun(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "once", deploytest.Behavior{Running: true})
	v := once("x:1")
	v.Deadline, v.Retries = time.Millisecond, 4
	j := job.New(e.Scope(), v)
	require.NoError(t, j.Deploy(t.Context()))
	var failure *job.RunError
	require.ErrorAs(t, j.Wait(t.Context()), &failure)
	assert.Equal(t, "DeadlineExceeded", failure.Reason)
	assert.EqualValues(t, 4, *live(e).Spec.BackoffLimit)
}

func TestMigrateLetsARunFinish(t *testing.T) {
	e := fixture.New(t, cp)
	j := start(t, e, once("x:1"))
	require.NoError(t, j.Migrate(t.Context()))
	assert.ErrorIs(t, j.WaitMigrate(e.Soon()), context.DeadlineExceeded)
	finish(e)
	there := fixture.NewSerial(t, cp)
	moved := job.New(there.Scope(), once("x:1"))
	require.NoError(t, moved.Restore(t.Context(), e.Move(j)))
	require.NoError(t, moved.Wait(t.Context()))
	assert.Zero(t, cp.Runs(there.Namespace, "once"))
}

func TestReferencesBecomeTemplateDataUntilTheRunHasStarted(t *testing.T) {
	e := fixture.New(t, cp)
	v := once("x:{{ .Spec.replicas }}")
	v.Pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "ZONE", Value: "{{ .Home.metadata.name }}"}, {Name: "ADDR", Value: "$(ZONE).{{ .Text }}"}}
	v.Data = map[string]any{"Text": "{{ .x }}"}
	v.References = map[string]job.Reference{
		"Spec": {Group: "apps", Kind: "Deployment", Name: "app", Field: "spec"},
		"Home": {Kind: "Namespace", Name: e.Namespace},
	}
	err := job.New(e.Scope(), v).Deploy(t.Context())
	assert.True(t, apierrors.IsNotFound(err))
	assert.ErrorContains(t, err, "References[Spec]")
	assert.Empty(t, e.Tap.Writes())

	e.Create(fixture.Deployment("", "app"))
	e.Eventually("the reference resolves", func() bool { return job.New(e.Scope(), v).Deploy(t.Context()) == nil })
	container := live(e).Spec.Template.Spec.Containers[0]
	assert.Equal(t, "x:1", container.Image)
	assert.Equal(t, []corev1.EnvVar{{Name: "ZONE", Value: e.Namespace}, {Name: "ADDR", Value: "$(ZONE).{{ .x }}"}}, container.Env)

	e.Delete("app", &appsv1.Deployment{})
	e.Restart()
	e.Deploy(job.New(e.Scope(), v))
}

func TestAnAdoptedJobIsTheRun(t *testing.T) {
	e := fixture.New(t, cp)
	old := &batchv1.Job{ObjectMeta: fixture.Meta("", "once"), Spec: batchv1.JobSpec{Template: fixture.Pod("old:1")}}
	old.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	e.Create(old, client.FieldOwner("old-operator"))
	v := once("x:1")
	v.Policy.AdoptFrom = []string{"old-operator"}
	e.Deploy(job.New(e.Scope(), v))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "once"))
}

func TestAJobRefusesAScopeThatCannotRemember(t *testing.T) {
	e := fixture.New(t, cp)
	assert.ErrorContains(t, job.New(e.Scope(kube.WithoutRecord()), once("x:1")).Deploy(t.Context()), "needs the record")
	assert.Empty(t, e.Tap.Writes())
}

// afterDeploy runs a function between a step's Deploy and its Observe.
type afterDeploy struct {
	component.Wrapper
	then func()
}

func (a afterDeploy) Deploy(ctx context.Context) error {
	defer a.then()
	return a.Wrapper.Deploy(ctx)
}

func TestAStepRecordsAnEndThatOnlyObserveHasSeen(t *testing.T) {
	e := fixture.New(t, cp)
	build := func() *job.Job {
		return job.New(e.Scope(), job.Values{Name: "work", Pod: fixture.Pod("work:1"), TTL: new(time.Hour)})
	}
	ttl := func() *int32 { return fixture.Get(e, "work", &batchv1.Job{}).Spec.TTLSecondsAfterFinished }
	g := component.NewGraph()
	g.Add("work", afterDeploy{component.Wrapper{Inner: build()}, func() {
		e.Until(build(), component.Ready, "done")
		assert.Nil(t, ttl(), "Observe only looks")
	}})
	report, err := g.Step(t.Context())
	require.NoError(t, err)
	assert.True(t, report.Done)
	assert.NotNil(t, ttl())
	assert.Contains(t, e.Records()[0].Data["record.json"], "Succeeded")
}

func TestARunThatCannotStartGivesWayToAChange(t *testing.T) {
	e := fixture.New(t, cp)
	cp.ScriptImage(e.Namespace, "x:typo", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	run := func(key, image string) *job.Job {
		v := once(image)
		v.RunKey = key
		return job.New(e.Scope(), v)
	}
	stick := func(key string) {
		require.NoError(t, run(key, "x:typo").Deploy(t.Context()))
		e.Until(run(key, "x:typo"), component.Ready, "ImagePullBackOff")
		stuck := live(e).UID
		require.NoError(t, run(key, "x:typo").Deploy(t.Context()))
		require.Equal(t, stuck, live(e).UID)
	}
	stick("1")
	e.Deploy(run("1", "x:1"))
	stick("2")
	e.Deploy(run("3", "x:3"))
	assert.Equal(t, "x:3", live(e).Spec.Template.Spec.Containers[0].Image)

	stick("2")
	e.Deploy(run("1", "x:1"))
	assert.False(t, e.Exists("once", &batchv1.Job{}), "the first key has run, and the second is not asked for any more")
	e.Deploy(run("2", "x:2"))
	assert.Equal(t, "x:2", live(e).Spec.Template.Spec.Containers[0].Image)
}
