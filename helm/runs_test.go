package helm_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// runners are the three ways to have the Job "work" run once.
var runners = map[string]func(*kube.Scope) fixture.Movable{
	"job": func(s *kube.Scope) fixture.Movable {
		return job.New(s, job.Values{Name: "work", Pod: fixture.Pod("work:1")})
	},
	"resources": func(s *kube.Scope) fixture.Movable {
		return resources.New(s, resources.Values{Name: "work", YAML: []byte(workJob(""))})
	},
	"hook": func(s *kube.Scope) fixture.Movable {
		return helm.New(s, helm.Values{Name: "work", Chart: chartOf("templates/job.yaml", workJob("helm.sh/hook: post-install"))})
	},
}

func workJob(annotation string) string {
	return "{apiVersion: batch/v1, kind: Job, metadata: {name: work, annotations: {" + annotation + "}}, " +
		"spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: work}]}}}}"
}

func eachRunner(t *testing.T, test func(*testing.T, *fixture.Env, func(*kube.Scope) fixture.Movable)) {
	t.Helper()
	t.Parallel()
	for name, build := range runners {
		t.Run(name, func(t *testing.T) { test(t, fixture.New(t, cp), build) })
	}
}

func stateOfWork(t *testing.T, e *fixture.Env) (state health.State) {
	t.Helper()
	all, err := e.Scope().Status(t.Context())
	require.NoError(t, err)
	for _, c := range all {
		for _, obj := range c.Objects {
			if obj.Kind.Kind == "Job" {
				state = obj.State
			}
		}
	}
	return state
}

func TestTheRecordAloneKnowsAFailedRunAndRetriesIt(t *testing.T) {
	eachRunner(t, func(t *testing.T, e *fixture.Env, build func(*kube.Scope) fixture.Movable) {
		fail := func() {
			c := build(e.Scope())
			require.True(t, component.IsTerminal(cmp.Or(c.Deploy(t.Context()), c.Wait(t.Context()))))
		}
		cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1})
		fail()
		require.NoError(t, e.Scope().Retry(t.Context()))
		fail()
		assert.Equal(t, 2, cp.Runs(e.Namespace, "work"))

		e.Delete("work", &batchv1.Job{})
		e.Restart()
		assert.Equal(t, health.Failed, stateOfWork(t, e))
		cp.Script(e.Namespace, "work", deploytest.Behavior{})
		require.NoError(t, e.Scope().Retry(t.Context()))
		e.Deploy(build(e.Scope()))

		e.Delete("work", &batchv1.Job{})
		e.Restart()
		assert.Equal(t, health.Healthy, stateOfWork(t, e))
		require.NoError(t, e.Scope().Retry(t.Context()))
		e.Deploy(build(e.Scope()))
		assert.Equal(t, 3, cp.Runs(e.Namespace, "work"), "a success is not retried")
	})
}

func TestAMigrationWaitsForARunAndCarriesItsOutcome(t *testing.T) {
	eachRunner(t, func(t *testing.T, e *fixture.Env, build func(*kube.Scope) fixture.Movable) {
		graph := func() *component.Graph {
			g := component.NewGraph()
			g.Add("work", build(e.Scope()))
			return g
		}
		isDone := func(report component.Report, err error) bool { return assert.NoError(t, err) && report.Done }
		cp.Script(e.Namespace, "work", deploytest.Behavior{Running: true})
		e.Eventually("the Job runs", func() bool { return !isDone(graph().Step(t.Context())) && cp.Runs(e.Namespace, "work") == 1 })
		require.NoError(t, e.Scope().Retry(t.Context()), "a run that goes on is left alone")
		assert.False(t, isDone(graph().StepMigrate(t.Context())))

		cp.Script(e.Namespace, "work", deploytest.Behavior{})
		e.Eventually("the source is passive", func() bool { return isDone(graph().StepMigrate(t.Context())) })
		state, there := &component.State{}, fixture.NewSerial(t, cp)
		require.NoError(t, graph().Export(t.Context(), state))
		restored := build(there.Scope())
		require.NoError(t, cmp.Or(restored.Restore(t.Context(), state), restored.Wait(t.Context())))
		assert.Equal(t, []int{1, 0}, []int{cp.Runs(e.Namespace, "work"), cp.Runs(there.Namespace, "work")})
	})
}
