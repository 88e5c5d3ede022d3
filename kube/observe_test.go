package kube_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestObserveLeavesAHooksWritesToAStepOrAWait(t *testing.T) {
	e := fixture.New(t, cp)
	var progressed atomic.Int32
	marking := func(value string) *kube.Component {
		return e.Scope().Declare(kube.Definition{
			Name: "marking", Objects: kube.Policy{}.For(fixture.ConfigMap("c")),
			Progress: func(context.Context, *kube.Handle) error { progressed.Add(1); return nil },
			Ready: func(ctx context.Context, h *kube.Handle) error {
				c := fixture.ConfigMap("c")
				if _, err := h.Get(ctx, c); err != nil {
					return err
				}
				return errors.Join(h.SetNote(ctx, "seen", value), h.Patch(ctx, c, func() { c.Data = map[string]string{"seen": value} }))
			},
		})
	}
	require.NoError(t, marking("first").Deploy(t.Context()))
	e.Tap.Reset()
	seen, err := marking("first").Observe(t.Context(), component.Ready)
	require.NoError(t, err)
	assert.False(t, seen.Done)
	assert.Empty(t, e.Tap.Writes())
	assert.EqualValues(t, 1, progressed.Load(), "only Deploy has called it")

	require.NoError(t, marking("first").Wait(t.Context()))
	assert.Equal(t, "first", fixture.Get(e, "c", &corev1.ConfigMap{}).Data["seen"])
	assert.EqualValues(t, 2, progressed.Load())

	g := component.NewGraph()
	g.Add("marking", marking("second"))
	report, err := g.Step(t.Context())
	require.NoError(t, err)
	assert.True(t, report.Done)
	assert.Equal(t, "second", fixture.Get(e, "c", &corev1.ConfigMap{}).Data["seen"])
}

func TestAPlanReadsWhatEarlierNodesWouldHaveWritten(t *testing.T) {
	e := fixture.New(t, cp)
	build := func(level string) *component.Graph {
		s, g := e.Scope(), component.NewGraph()
		reader := web(func(_ *appsv1.Deployment, c *corev1.Container) {
			c.EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "settings"}}}}
		})
		settings := g.Add("settings", named(s, "settings", kube.Policy{}, fixture.ConfigMap("settings", "level", level)))
		g.Add("web", named(s, "web", kube.Policy{RestartOnConfigChange: true}, reader), settings)
		return g
	}
	e.Deploy(build("info"))
	g := build("debug")
	for range 2 { // One plan leaves nothing behind for the next.
		plan, err := g.Plan(t.Context())
		require.NoError(t, err)
		assert.Regexp(t, `ConfigMap \S+ configured\n.*Deployment \S+ configured\n2 configured`, plan.Summary())
	}
}

func TestAStepGoesByWhatAHookFindsOnceItMayWrite(t *testing.T) {
	e := fixture.New(t, cp)
	g := component.NewGraph()
	g.Add("invalid", e.Scope().Declare(kube.Definition{Name: "invalid", Ready: func(ctx context.Context, h *kube.Handle) error {
		return h.Apply(ctx, kube.Desired{Object: fixture.ConfigMap("c", "bad key", "x")})
	}}))
	_, err := g.Step(t.Context())
	assert.ErrorContains(t, err, "bad key")
}

func TestATeardownEndsAlthoughTheGoneHookKeepsANote(t *testing.T) {
	e := fixture.New(t, cp)
	build := func() *component.Graph {
		g := component.NewGraph()
		g.Add("noting", e.Scope().Declare(kube.Definition{
			Name: "noting", Objects: kube.Policy{}.For(fixture.ConfigMap("c")),
			Gone: func(ctx context.Context, h *kube.Handle) error { return h.SetNote(ctx, "seen", "true") },
		}))
		return g
	}
	e.Deploy(build())
	settle(t, e, func(ctx context.Context) (component.Observation, error) {
		report, err := build().StepDestroy(ctx)
		return report.Observation, err
	})
	assert.False(t, e.Exists("c", &corev1.ConfigMap{}))
}

func TestWhatTheProgressHookAppliesIsNotPruned(t *testing.T) {
	e := fixture.New(t, cp)
	deploy := func() {
		e.Deploy(e.Scope().Declare(kube.Definition{Name: "late", Progress: func(ctx context.Context, h *kube.Handle) error {
			return h.Apply(ctx, kube.Desired{Object: fixture.ConfigMap("late")})
		}}))
	}
	deploy()
	e.Tap.Reset()
	deploy()
	assert.Empty(t, e.Tap.Writes())
}
