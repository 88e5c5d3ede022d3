package helm_test

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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

// start returns once the Job runs. It goes on until the test scripts its end.
func start(e *fixture.Env, c component.Deployer) {
	cp.Script(e.Namespace, "work", deploytest.Behavior{Running: true})
	e.Eventually("the Job runs", func() bool {
		_ = c.Deploy(component.NonBlocking(context.Background())) // It is pending.
		return cp.Runs(e.Namespace, "work") == 1
	})
}

func TestARetryCoversAFailureThatNoStepHasSeen(t *testing.T) {
	eachRunner(t, func(t *testing.T, e *fixture.Env, build func(*kube.Scope) fixture.Movable) {
		start(e, build(e.Scope()))
		cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1})
		e.Eventually("it has failed", func() bool {
			return slices.ContainsFunc(fixture.Get(e, "work", &batchv1.Job{}).Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == batchv1.JobFailed })
		})
		cp.Script(e.Namespace, "work", deploytest.Behavior{})
		e.Restart()
		require.NoError(t, e.Scope().Retry(t.Context()))
		e.Deploy(build(e.Scope()))
		assert.Equal(t, 2, cp.Runs(e.Namespace, "work"))
	})
}

func TestAFailureThatWasMigratedIsRetriedAtTheDestination(t *testing.T) {
	eachRunner(t, func(t *testing.T, e *fixture.Env, build func(*kube.Scope) fixture.Movable) {
		cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1})
		c := build(e.Scope())
		require.True(t, component.IsTerminal(cmp.Or(c.Deploy(t.Context()), c.Wait(t.Context()))))
		state, there := e.Move(c), fixture.NewSerial(t, cp)
		c = build(there.Scope())
		require.True(t, component.IsTerminal(cmp.Or(c.Restore(t.Context(), state), c.Wait(t.Context()))))

		require.NoError(t, there.Scope().Retry(t.Context()))
		c = build(there.Scope())
		require.NoError(t, cmp.Or(c.Restore(t.Context(), state), c.Wait(t.Context())))
		assert.Equal(t, 1, cp.Runs(there.Namespace, "work"))
	})
}

func TestAMutatorsTTLWaitsUntilTheOutcomeIsRecorded(t *testing.T) {
	expiring := kube.WithMutator(func(_ context.Context, u *unstructured.Unstructured) error {
		if u.GetKind() != "Job" {
			return nil
		}
		return unstructured.SetNestedField(u.Object, int64(3600), "spec", "ttlSecondsAfterFinished")
	})
	eachRunner(t, func(t *testing.T, e *fixture.Env, build func(*kube.Scope) fixture.Movable) {
		start(e, build(e.Scope(expiring)))
		assert.Nil(t, fixture.Get(e, "work", &batchv1.Job{}).Spec.TTLSecondsAfterFinished)
	})
}

func TestAHookFindsTheObjectsOfEarlierHooksAfterAMigration(t *testing.T) {
	e, there := fixture.New(t, cp), fixture.NewSerial(t, cp)
	build := func(e *fixture.Env) *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "work", Chart: chartOf(
			"templates/account.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: hooks, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'}}}",
			"templates/first.yaml", workJob("helm.sh/hook: pre-install"),
			"templates/second.yaml", strings.Replace(workJob("helm.sh/hook: pre-install, helm.sh/hook-weight: '1'"), "name: work", "name: second", 1),
		)})
	}
	start(e, build(e))
	cp.Script(e.Namespace, "work", deploytest.Behavior{})
	restored := build(there)
	require.NoError(t, cmp.Or(restored.Restore(t.Context(), e.Move(build(e))), restored.Wait(t.Context())))
	assert.Equal(t, []int{0, 1}, []int{cp.Runs(there.Namespace, "work"), cp.Runs(there.Namespace, "second")})
	assert.True(t, there.Exists("hooks", &corev1.ServiceAccount{}))
}
