package resources_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// The writes of a first Deploy after which a Job is held. The first is the record, and the fourth the release.
const (
	afterCreation = 2
	afterNote     = 3
)

func setupJob(e *fixture.Env, spec string) *resources.Resources {
	return fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", spec, "v1"))
}

func liveSetup(e *fixture.Env) *batchv1.Job { return fixture.Get(e, "setup", &batchv1.Job{}) }

func resumeSetup(e *fixture.Env) {
	fixture.Edit(e, "setup", &batchv1.Job{}, func(j *batchv1.Job) { j.Spec.Suspend = new(false) })
}

func crashInDeploy(t *testing.T, e *fixture.Env, writes int) {
	t.Helper()
	e.Tap.CrashAfter(writes)
	_ = setupJob(e, "").Deploy(t.Context())
	require.True(t, e.Tap.Crashed())
}

func TestEachRunOfAJobWaitsForTheQueueThatHasSuspendedIt(t *testing.T) {
	e := fixture.New(t, cp)
	e.QueueJobs()
	for earlier, image := range []string{"v1", "v2"} {
		c := fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "", image))
		require.NoError(t, c.Deploy(t.Context()))
		e.Until(c, component.Ready, notAsked)
		require.NoError(t, c.Deploy(t.Context()))
		require.True(t, *liveSetup(e).Spec.Suspend)

		resumeSetup(e)
		e.Deploy(c)
		assert.Equal(t, earlier+1, cp.Runs(e.Namespace, "setup"))
	}
}

func TestAJobComesAfterItsNamespace(t *testing.T) {
	e := fixture.New(t, cp)
	other := e.Namespace + "-jobs"
	e.Deploy(resources.New(e.Scope(), resources.Values{
		Name: "all", Objects: []client.Object{&corev1.Namespace{ObjectMeta: fixture.Meta("", other)}},
		YAML: []byte(jobYAML("name: setup, namespace: "+other, "", "v1")),
	}))
	assert.Equal(t, 1, cp.Runs(other, "setup"))
}

func TestAHeldJobThatSomeoneResumesHasStarted(t *testing.T) {
	for name, goOn := range map[string]func(*testing.T, *fixture.Env){
		"Deploy does not suspend it": func(t *testing.T, e *fixture.Env) {
			before := liveSetup(e).Generation
			require.NoError(t, setupJob(e, "").Deploy(t.Context()))
			assert.Equal(t, before, liveSetup(e).Generation)
		},
		"Migrate waits for it": func(t *testing.T, e *fixture.Env) {
			c := setupJob(e, "")
			require.NoError(t, c.Migrate(t.Context()))
			assert.False(t, e.Until(c, component.Migrated, "the migration waits for this run").Done)
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
			crashInDeploy(t, e, afterCreation)
			resumeSetup(e)
			e.Restart()
			goOn(t, e)
		})
	}
}

func TestAHeldJobThatItsAuthorSuspendsDoesNotStart(t *testing.T) {
	e := fixture.New(t, cp)
	crashInDeploy(t, e, afterNote)
	e.Restart()
	before := liveSetup(e).Generation
	e.Deploy(setupJob(e, "suspend: true,"))
	assert.Equal(t, before, liveSetup(e).Generation)

	e.Deploy(setupJob(e, ""))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "setup"))
}

func TestTheRecordKnowsOfAJobBeforeItsAuthorResumesIt(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(setupJob(e, "suspend: true,"))
	crashInDeploy(t, e, 1)
	assert.True(t, *liveSetup(e).Spec.Suspend)

	e.Restart()
	e.Deploy(setupJob(e, ""))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "setup"))
}

func TestAHeldJobStartsAlthoughItsSuspensionIsCreateOnly(t *testing.T) {
	for _, field := range []string{"spec.suspend", "spec", "metadata.annotations"} {
		t.Run(field, func(t *testing.T) {
			e := fixture.New(t, cp)
			crashInDeploy(t, e, afterCreation)
			e.Restart()
			c := fromYAML(e.Scope(), kube.Policy{CreateOnlyFields: []string{field}}, jobYAML("name: setup", "", "v1"))
			e.Deploy(c)
			assert.Equal(t, 1, cp.Runs(e.Namespace, "setup"))
			e.Tap.Reset()
			e.Deploy(c)
			assert.Empty(t, e.Tap.Writes())
		})
	}
}
