package deploytest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest"
)

func newJob(namespace string) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: named(namespace, "task"), Spec: batchv1.JobSpec{Template: podTemplate()}}
	job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return job
}

func awaitCondition(t *testing.T, job *batchv1.Job, want batchv1.JobConditionType) batchv1.JobCondition {
	t.Helper()
	var i int
	await(t, job, func() bool {
		i = slices.IndexFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Type == want && c.Status == corev1.ConditionTrue
		})
		return i >= 0
	})
	return job.Status.Conditions[i]
}

func onlyPod(t *testing.T, job *batchv1.Job) *corev1.Pod {
	t.Helper()
	found := pods(t, job.Namespace, job.Spec.Selector)
	require.Len(t, found, 1)
	assert.True(t, metav1.IsControlledBy(&found[0], job))
	return &found[0]
}

func TestJobCompletesByDefault(t *testing.T) {
	job := newJob(cp.Namespace(t))
	job.Spec.Completions, job.Spec.CompletionMode = new(int32(3)), new(batchv1.IndexedCompletion)
	awaitCondition(t, create(t, job), batchv1.JobComplete)

	assert.EqualValues(t, 3, job.Status.Succeeded)
	assert.Equal(t, corev1.PodSucceeded, onlyPod(t, job).Status.Phase)
	assert.Equal(t, 1, cp.Runs(job.Namespace, job.Name))
}

func TestJobFollowsAChangingScript(t *testing.T) {
	ns := cp.Namespace(t)
	cp.Script(ns, "task", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	job := create(t, newJob(ns))
	await(t, job, func() bool { return job.Status.Active == 1 })
	pod := onlyPod(t, job)
	assert.Equal(t, "ImagePullBackOff", pod.Status.ContainerStatuses[0].State.Waiting.Reason)

	cp.Script(ns, "task", deploytest.Behavior{Running: true})
	await(t, job, func() bool { return *job.Status.Ready == 1 })

	cp.Script(ns, "task", deploytest.Behavior{Running: true, ExitCode: 2})
	await(t, job, func() bool { return *job.Status.Ready == 0 })
	assert.EqualValues(t, 2, onlyPod(t, job).Status.ContainerStatuses[0].LastTerminationState.Terminated.ExitCode)

	cp.Script(ns, "task", deploytest.Behavior{ExitCode: 3, Message: "disk full"})
	assert.Equal(t, batchv1.JobReasonBackoffLimitExceeded, awaitCondition(t, job, batchv1.JobFailed).Reason)
	ended := onlyPod(t, job).Status.ContainerStatuses[0].State.Terminated
	assert.EqualValues(t, 3, ended.ExitCode)
	assert.Equal(t, "disk full", ended.Message)
	assert.Equal(t, 1, cp.Runs(ns, "task"))
}

func TestSuspendedJobHasNoPod(t *testing.T) {
	ns := cp.Namespace(t)
	cp.Script(ns, "task", deploytest.Behavior{Running: true})
	job := newJob(ns)
	job.Spec.Suspend = new(true)
	awaitCondition(t, create(t, job), batchv1.JobSuspended)
	assert.Empty(t, pods(t, ns, job.Spec.Selector))
	assert.Zero(t, cp.Runs(ns, "task"))

	patch(t, job, `{"spec":{"suspend":false}}`)
	await(t, job, func() bool { return job.Status.Active == 1 })
	patch(t, job, `{"spec":{"suspend":true}}`)
	awaitCondition(t, job, batchv1.JobSuspended)
	assert.Empty(t, pods(t, ns, job.Spec.Selector))

	cp.Script(ns, "task", deploytest.Behavior{})
	patch(t, job, `{"spec":{"suspend":false}}`)
	awaitCondition(t, job, batchv1.JobComplete)
	assert.Equal(t, 1, cp.Runs(ns, "task"))
}

func TestJobGoesAfterItsTTLAndANamesakeIsAnotherRun(t *testing.T) {
	ns := cp.Namespace(t)
	for ttl := range int32(2) {
		job := newJob(ns)
		job.Spec.TTLSecondsAfterFinished = &ttl
		selector := create(t, job).Spec.Selector
		awaitGone(t, job)
		assert.Empty(t, pods(t, ns, selector))
	}
	assert.Equal(t, 2, cp.Runs(ns, "task"))
}

func TestJobFailsAtItsDeadline(t *testing.T) {
	job := newJob(cp.Namespace(t))
	cp.Script(job.Namespace, job.Name, deploytest.Behavior{Running: true})
	job.Spec.ActiveDeadlineSeconds = new(int64(1))
	assert.Equal(t, batchv1.JobReasonDeadlineExceeded, awaitCondition(t, create(t, job), batchv1.JobFailed).Reason)
	assert.Empty(t, pods(t, job.Namespace, job.Spec.Selector))
}

func TestJobSaysWhyItsPodWasRefused(t *testing.T) {
	ns := create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "restricted-",
		Labels:       map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})
	job := create(t, newJob(ns.Name))
	event := awaitEvent(t, job, "FailedCreate")
	assert.Contains(t, event.Message, "violates PodSecurity")
	assert.Equal(t, "Job", event.InvolvedObject.Kind)
	assert.Zero(t, cp.Runs(ns.Name, job.Name))

	patch(t, ns, `{"metadata":{"labels":null}}`)
	awaitCondition(t, job, batchv1.JobComplete)
}
