package resources_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func fromYAML(s *kube.Scope, policy kube.Policy, documents ...string) *resources.Resources {
	return resources.New(s, resources.Values{Name: "all", YAML: []byte(strings.Join(documents, "\n---\n")), Policy: policy})
}

func jobYAML(metadata, spec, image string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {%s}, spec: {%s backoffLimit: 0, "+
		"template: {spec: {restartPolicy: Never, containers: [{name: c, image: %q}]}}}}", metadata, spec, image)
}

func TestAJobWithATTLRunsOncePerSpecAndItsOutcomeOutlivesIt(t *testing.T) {
	e := fixture.New(t, cp)
	setup := func(image string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "ttlSecondsAfterFinished: 0,", image))
	}
	awaitTTL := func() {
		e.Eventually("the TTL removes the Job", func() bool { return !e.Exists("setup", &batchv1.Job{}) })
		e.Restart()
	}
	e.Deploy(setup("v1"))
	awaitTTL()
	e.Deploy(setup("v1"))
	assert.Empty(t, e.Tap.Writes())

	cp.Script(e.Namespace, "setup", deploytest.Behavior{ExitCode: 3})
	for range 2 {
		failing := setup("v2")
		require.NoError(t, failing.Deploy(t.Context()))
		err := failing.Wait(t.Context())
		assert.ErrorContains(t, err, "exit code 3")
		assert.True(t, component.IsTerminal(err))
		e.Eventually("the Job is noted and removed", func() bool { _ = failing.Wait(t.Context()); return !e.Exists("setup", &batchv1.Job{}) })
		e.Restart()
	}
	assert.Equal(t, 2, cp.Runs(e.Namespace, "setup"))
}

func TestAChangedJobWaitsForAnEarlierRunOnlyIfThatIsAtWork(t *testing.T) {
	e := fixture.New(t, cp)
	setup := func(image string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup, labels: {release: "+image+"}", "", strings.TrimSuffix(image, "-relabelled")))
	}
	step := func(image string) error { return setup(image).Deploy(component.NonBlocking(t.Context())) }
	cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
	require.NoError(t, step("v1"))
	e.Until(setup("v1"), component.Ready, "1 active")
	assert.ErrorContains(t, step("v2"), "EarlierRun")
	e.Until(setup("v2"), component.Ready, "EarlierRun")

	cp.Script(e.Namespace, "setup", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	e.Eventually("the stuck run is replaced", func() bool { return step("v2") == nil })
	cp.Script(e.Namespace, "setup", deploytest.Behavior{})
	e.Deploy(setup("v2"))
	e.Deploy(setup("v2-relabelled"))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "setup"), "a change of labels is no new run")
}

func TestAJobThatIsDeletedBeforeItsEndWasSeenDoesNotRunAgain(t *testing.T) {
	e := fixture.New(t, cp)
	setup := func(image string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "", image))
	}
	require.NoError(t, setup("v1").Deploy(t.Context()))
	e.Eventually("the Job completes", func() bool { return fixture.Get(e, "setup", &batchv1.Job{}).Status.CompletionTime != nil })
	e.Delete("setup", &batchv1.Job{})
	e.Restart()
	require.NoError(t, setup("v1").Deploy(t.Context()))
	assert.ErrorContains(t, setup("v1").Wait(t.Context()), "deleted before its end was seen")

	e.Deploy(setup("v2"))
	assert.True(t, component.IsTerminal(setup("").Deploy(t.Context())), "an image is required")
	e.Deploy(setup("v2"))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "setup"), "going back from a typo is no new run")
}

func TestAJobRunsOnceWhateverTheCrashEvenIfItIsThenDeleted(t *testing.T) {
	// The writes are the record, the Job, its note and its release.
	for writes, wantErr := range map[int]string{1: "", 2: "", 3: "before its end was seen", 4: "before its end was seen"} {
		t.Run(fmt.Sprint(writes), func(t *testing.T) {
			e := fixture.New(t, cp)
			setup := func() *resources.Resources {
				return fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "", "v1"))
			}
			e.Tap.CrashAfter(writes)
			_ = setup().Deploy(t.Context())
			require.True(t, e.Tap.Crashed())
			if job := (&batchv1.Job{}); e.Exists("setup", job) {
				require.True(t, writes == 4 || *job.Spec.Suspend)
				require.NoError(t, cp.Client().Delete(t.Context(), job, client.PropagationPolicy("Background")))
			}
			e.Restart()
			require.NoError(t, setup().Deploy(t.Context()))
			if err := setup().Wait(t.Context()); wantErr != "" {
				assert.ErrorContains(t, err, wantErr)
				assert.False(t, e.Exists("setup", &batchv1.Job{}))
			} else {
				assert.NoError(t, err)
				assert.Equal(t, 1, cp.Runs(e.Namespace, "setup"))
			}
		})
	}
}

func TestAnAdoptedJobIsNotSuspended(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
	job := &batchv1.Job{}
	require.NoError(t, yaml.Unmarshal([]byte(jobYAML("name: setup", "", "v1")), job))
	e.Create(job)
	require.NoError(t, fromYAML(e.Scope(), kube.Policy{Adopt: kube.AdoptUnowned}, jobYAML("name: setup", "", "v1")).Deploy(t.Context()))
	assert.Equal(t, job.Generation, fixture.Get(e, "setup", &batchv1.Job{}).Generation)
}

func TestAJobWithGenerateNameGetsANameForEachSpec(t *testing.T) {
	e := fixture.New(t, cp)
	var names []string
	for _, image := range []string{"v1", "v1", "v2"} {
		job := jobYAML("generateName: migrate-", "", image)
		e.Deploy(fromYAML(e.Scope(), kube.Policy{}, job, job))
		var list batchv1.JobList
		require.NoError(t, cp.Client().List(t.Context(), &list, client.InNamespace(e.Namespace)))
		require.Len(t, list.Items, 1)
		names = append(names, list.Items[0].Name)
	}
	assert.Regexp(t, "^migrate-[0-9a-f]{8}$", names[0])
	assert.Equal(t, names[0], names[1])
	assert.NotEqual(t, names[0], names[2])
}

func TestAJobAsReleaseOneAppliedItIsLeftAloneAndTravelsAsDone(t *testing.T) {
	e := fixture.New(t, cp)
	job := &batchv1.Job{ObjectMeta: fixture.Meta("", "setup"), Spec: batchv1.JobSpec{Template: fixture.Pod("v1")}}
	job.Spec.Template.Spec.RestartPolicy = "Never"
	// A hook's Apply sends a Job as it is.
	e.Deploy(e.Scope().Declare(kube.Definition{Name: "resources/all", Deploy: applying(job)}))
	setup := func(s *kube.Scope) *resources.Resources {
		return resources.New(s, resources.Values{Name: "all", Objects: []client.Object{job}})
	}
	e.Restart()
	e.Deploy(setup(e.Scope()))
	assert.Empty(t, e.Tap.Writes())

	there := fixture.NewSerial(t, cp)
	require.NoError(t, setup(there.Scope()).Restore(t.Context(), e.Move(setup(e.Scope()))))
	require.NoError(t, setup(there.Scope()).Wait(t.Context()))
	assert.False(t, there.Exists("setup", &batchv1.Job{}))
}

func applying(obj client.Object) kube.Hook {
	return func(ctx context.Context, h *kube.Handle) error { return h.Apply(ctx, kube.Desired{Object: obj}) }
}

func TestAJobDoesNotRunAgainBecauseItsValuesAreNowEscaped(t *testing.T) {
	e := fixture.New(t, cp)
	setup := func(argument string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{}, strings.Replace(jobYAML("name: setup", "", "v1"), "name: c,", "name: c, args: ['"+argument+"'],", 1))
	}
	e.Deploy(setup("$(date)"))
	e.Restart()
	e.Deploy(setup("$$(date)"))
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(setup("$$(time)"))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "setup"))
}
