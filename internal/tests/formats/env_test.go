package formats_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// epoch is the time at which each test begins, so that no certificate in a sample expires.
var epoch = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

var failing = deploytest.Behavior{ExitCode: 3, Message: "the table is locked"}

// env is a sample's namespace, and a process that works in it.
type env struct {
	*fixture.Env
	t     *testing.T
	clock *clocktesting.FakePassiveClock
	// exported, if set while a sample is produced, is migrated afterwards for the sample's state.
	exported fixture.Movable
	// loaded is what ran when the sample had been loaded.
	loaded map[string]string
}

func newEnv(t *testing.T) *env {
	t.Helper()
	e := &env{Env: fixture.NewSerial(t, cp), t: t, clock: clocktesting.NewFakePassiveClock(epoch)}
	e.Options.Clock = e.clock
	e.Restart()
	return e
}

// builder returns the components of one reconcile.
type builder func(*kube.Scope) *component.Graph

func graphOf(c component.Deployer) *component.Graph {
	g := component.NewGraph()
	g.Add("only", c)
	return g
}

func (e *env) script(name string, b deploytest.Behavior) { cp.Script(e.Namespace, name, b) }

// step is one reconcile, with its pruning.
func (e *env) step(ctx context.Context, build builder) (component.Observation, error) {
	scope := e.Scope()
	report, err := build(scope).Step(ctx)
	if !report.Done {
		return report.Observation, err
	}
	return scope.Prune(ctx)
}

// settle reconciles until a reconcile writes nothing, and has the wanted outcome.
func (e *env) settle(build builder, want outcome) {
	e.t.Helper()
	require.EventuallyWithT(e.t, func(t *assert.CollectT) {
		e.Tap.Reset()
		seen, err := e.step(e.t.Context(), build)
		assert.Equal(t, want, outcomeOf(seen, err), "%v, %v", seen, err)
		assert.Empty(t, e.Tap.Writes())
	}, time.Minute, 10*time.Millisecond)
}

// requireIdle requires that the first reconcile of a new process writes nothing, and has the wanted outcome.
func (e *env) requireIdle(build builder, want outcome) {
	e.t.Helper()
	e.Restart()
	seen, err := e.step(e.t.Context(), build)
	require.Empty(e.t, e.Tap.Writes(), "it opens idle")
	require.Equal(e.t, want, outcomeOf(seen, err), "%v, %v", seen, err)
}

type outcome string

const (
	ready   outcome = "ready"
	waiting outcome = "waiting"
	failed  outcome = "failed for good"
	erring  outcome = "failed for now"
)

func outcomeOf(seen component.Observation, err error) outcome {
	switch {
	case component.IsTerminal(err):
		return failed
	case err != nil:
		return erring
	case seen.Done:
		return ready
	default:
		return waiting
	}
}

// crashAfter reconciles until the process has made its nth write to a resource, and lets it make no other.
func (e *env) crashAfter(n int, resource string, build builder) {
	e.t.Helper()
	e.Restart()
	const mostWrites = 100
	tap := e.Tap
	for i := range mostWrites {
		tap.Before(i+1, func() {
			if len(slices.DeleteFunc(tap.Writes(), func(r deploytest.Request) bool { return !strings.Contains(r.Path, "/"+resource) })) == n {
				tap.CrashBefore(1)
			}
		})
	}
	ctx, cancel := context.WithCancel(e.t.Context())
	defer cancel()
	go func() {
		select {
		case <-tap.Dead():
			cancel()
		case <-ctx.Done():
		}
	}()
	e.Eventually("the process crashes", func() bool {
		_, _ = e.step(ctx, build) // The crash is what counts.
		return tap.Crashed()
	})
}

// restore returns another namespace, in which the sample's state has been restored as far as the wanted outcome.
func (e *env) restore(build builder, want outcome) *env {
	e.t.Helper()
	there, state := newEnv(e.t), e.state()
	there.clock.SetTime(e.clock.Now())
	require.EventuallyWithT(e.t, func(t *assert.CollectT) {
		report, err := build(there.Scope()).StepRestore(e.t.Context(), state)
		assert.Equal(t, want, outcomeOf(report.Observation, err), "%v, %v", report.Observation, err)
	}, time.Minute, 10*time.Millisecond)
	return there
}

// running describes all whose change means a restart, another run or a new generated value, by kind and name.
func (e *env) running() map[string]string {
	e.t.Helper()
	found := map[string]string{}
	for _, u := range e.objects() {
		var essence any
		switch u.GetKind() {
		case "Secret":
			essence = u.Object["data"]
		case "Deployment", "StatefulSet":
			essence, _, _ = unstructured.NestedFieldNoCopy(u.Object, "spec", "template")
		case "Pod", "Job":
			essence = u.GetDeletionTimestamp()
		default:
			continue
		}
		text, err := json.Marshal(essence)
		require.NoError(e.t, err)
		found[u.GetKind()+"/"+u.GetName()] = fmt.Sprintf("%s %s", u.GetUID(), text)
	}
	return found
}

// assertUndisturbed asserts that the sample's pods, workloads, Jobs and Secrets are as they were, but for those named.
func (e *env) assertUndisturbed(except ...string) {
	e.t.Helper()
	now := e.running()
	for name, before := range e.loaded {
		if !slices.Contains(except, name) {
			assert.Equal(e.t, before, now[name], name)
		}
	}
}

func (e *env) secret(name string) map[string][]byte {
	e.t.Helper()
	return fixture.Get(e.Env, name, &corev1.Secret{}).Data
}

func (e *env) template(deployment string) corev1.PodTemplateSpec {
	e.t.Helper()
	return fixture.Get(e.Env, deployment, &appsv1.Deployment{}).Spec.Template
}

// note returns a note as the record has it, from whichever component of the owner's scope.
func (e *env) note(owner, key string) string {
	e.t.Helper()
	for _, stored := range e.Records() {
		var record struct {
			Components []struct{ Notes map[string]string }
		}
		require.NoError(e.t, json.Unmarshal([]byte(stored.Data["record.json"]), &record))
		for _, c := range record.Components {
			if c.Notes[key] != "" && strings.HasSuffix(stored.Annotations["deploykit.io/owner"], "/"+owner+"/") {
				return c.Notes[key]
			}
		}
	}
	return ""
}

func envFromConfigMap(name string) []corev1.EnvFromSource {
	return []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}}
}

func envFromSecret(name string) []corev1.EnvFromSource {
	return []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}}
}

func deployment(name, image string, sources ...corev1.EnvFromSource) *appsv1.Deployment {
	d := fixture.Deployment("", name)
	container := &d.Spec.Template.Spec.Containers[0]
	container.Image, container.EnvFrom = image, sources
	return d
}
