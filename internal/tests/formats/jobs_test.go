package formats_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func jobComponent(s *kube.Scope, name string, ttl *int32) component.Deployer {
	v := job.Values{Name: name, RunKey: "first", Pod: fixture.Pod("task:1")}
	if ttl != nil {
		v.TTL = new(time.Duration(*ttl) * time.Second)
	}
	return job.New(s, v)
}

func jobInResources(s *kube.Scope, name string, ttl *int32) component.Deployer {
	task := &batchv1.Job{ObjectMeta: fixture.Meta("", name), Spec: batchv1.JobSpec{
		Template: fixture.Pod("task:1"), BackoffLimit: new(int32(0)), TTLSecondsAfterFinished: ttl,
	}}
	task.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return resources.New(s, resources.Values{Name: name, Objects: []client.Object{task}})
}

var jobRunners = map[string]func(s *kube.Scope, name string, ttl *int32) component.Deployer{"job": jobComponent, "resources-job": jobInResources}

func (e *env) deleteJob(name string) {
	e.t.Helper()
	e.Delete(name, &batchv1.Job{})
	e.Eventually("the Job is gone", func() bool { return !e.Exists(name, &batchv1.Job{}) })
}

func (e *env) awaitActive(name string) {
	e.t.Helper()
	e.Eventually("the Job runs", func() bool {
		live := &batchv1.Job{}
		return e.Exists(name, live) && live.Status.Active > 0
	})
}

func TestAJobThatHasEndedDoesNotRunAgain(t *testing.T) {
	t.Parallel()
	for runner, newJob := range jobRunners {
		for name, c := range map[string]struct {
			behavior deploytest.Behavior
			ttl      *int32
			want     outcome
		}{
			"succeeded":      {want: ready},
			"failed":         {behavior: failing, want: failed},
			"expired":        {ttl: new(int32(0)), want: ready},
			"failed-expired": {behavior: failing, ttl: new(int32(0)), want: failed},
		} {
			t.Run(runner+"-"+name, func(t *testing.T) {
				build := func(s *kube.Scope) *component.Graph { return graphOf(newJob(s, "task", c.ttl)) }
				e := open(t, runner+"-"+name, func(e *env) {
					e.script("task", c.behavior)
					e.settle(build, c.want)
					e.Eventually("the TTL removes the Job", func() bool { return c.ttl == nil || !e.Exists("task", &batchv1.Job{}) })
					e.settle(build, c.want)
					e.exported = build(e.Scope())
				})
				runs := cp.Runs(e.Namespace, "task")
				e.requireIdle(build, c.want)
				if c.ttl == nil {
					e.deleteJob("task")
					e.requireIdle(build, c.want)
				}
				if _, err := e.step(t.Context(), build); c.want == failed {
					require.ErrorContains(t, err, failing.Message)
				}
				assert.Equal(t, runs, cp.Runs(e.Namespace, "task"))

				there := e.restore(build, c.want)
				assert.False(t, there.Exists("task", &batchv1.Job{}))
				assert.Zero(t, cp.Runs(there.Namespace, "task"))
			})
		}
	}
}

func TestARunningJobGoesOn(t *testing.T) {
	t.Parallel()
	for runner, newJob := range jobRunners {
		t.Run(runner, func(t *testing.T) {
			const day = 24 * 60 * 60
			build := func(s *kube.Scope) *component.Graph { return graphOf(newJob(s, "task", new(int32(day)))) }
			e := open(t, runner+"-running", func(e *env) {
				e.script("task", deploytest.Behavior{Running: true})
				e.settle(build, waiting)
				e.awaitActive("task")
			})
			e.requireIdle(build, waiting)
			e.script("task", deploytest.Behavior{})
			e.settle(build, ready)
			e.assertUndisturbed()
			assert.Equal(t, new(int32(day)), fixture.Get(e.Env, "task", &batchv1.Job{}).Spec.TTLSecondsAfterFinished)

			e.deleteJob("task")
			e.requireIdle(build, ready)
			assert.Equal(t, 1, cp.Runs(e.Namespace, "task"))
		})
	}
}

func TestAJobThatWasDeletedWhileItRanDoesNotRunAgain(t *testing.T) {
	t.Parallel()
	for runner, newJob := range jobRunners {
		t.Run(runner, func(t *testing.T) {
			build := func(s *kube.Scope) *component.Graph { return graphOf(newJob(s, "task", nil)) }
			e := open(t, runner+"-lost", func(e *env) {
				e.script("task", deploytest.Behavior{Running: true})
				e.settle(build, waiting)
				e.deleteJob("task")
				e.settle(build, failed)
			})
			e.requireIdle(build, failed)
		})
	}
}

func TestAJobThatWasCreatedButNotReleasedRunsOnce(t *testing.T) {
	build := func(s *kube.Scope) *component.Graph { return graphOf(jobComponent(s, "task", nil)) }
	e := open(t, "job-created", func(e *env) { e.crashAfter(1, "jobs", build) })
	require.Zero(t, cp.Runs(e.Namespace, "task"))
	e.script("task", deploytest.Behavior{})
	e.settle(build, ready)
	e.assertUndisturbed()
	assert.Equal(t, 1, cp.Runs(e.Namespace, "task"))
}
