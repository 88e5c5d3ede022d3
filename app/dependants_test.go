package app_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

const needsDB = `"Dependencies": [{"name": "db", "version": "<2"}]`

// finish repeats a step of pruning or teardown until it is done or fails.
func (s *site) finish(step func() (component.Observation, error)) (err error) {
	s.t.Helper()
	s.Eventually("it has ended", func() bool {
		var seen component.Observation
		seen, err = step()
		return seen.Done || err != nil
	})
	return err
}

func TestPruningAndTeardownWaitForDependants(t *testing.T) {
	for name, remove := range map[string]func(*kube.Scope, context.Context) (component.Observation, error){
		"prune": (*kube.Scope).Prune, "teardown": (*kube.Scope).Destroy,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, descriptor("db", "1"), descriptor("wiki", "1", needsDB), descriptor("blog", "1", `"OptionalDependencies": ["db"]`))
			for _, name := range []string{"db", "wiki", "blog"} {
				s.Deploy(s.app(name))
			}
			removeDB := func() (component.Observation, error) { return remove(s.Cluster.Scope(s.Namespace, "db"), t.Context()) }
			s.Tap.Reset()
			err := s.finish(removeDB)
			require.ErrorIs(t, err, app.ErrRequired)
			require.ErrorContains(t, err, "uninstall wiki first, or use kube.AbandonExternal")
			require.ErrorContains(t, s.app("db").Destroy(t.Context()), "uninstall wiki first, or set ForceUninstall")
			assert.Empty(t, s.Tap.Writes())

			s.Destroy(s.app("wiki"))
			require.NoError(t, s.finish(removeDB))
			assert.False(t, s.Exists("db", &appsv1.Deployment{}))
		})
	}
}

func TestDependantsInTheSameScopeBlockOnlyIfTheyStay(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", needsDB), descriptor("blog", "1", consumes))
	pass := func(names ...string) (component.Observation, error) {
		scope, g := s.Cluster.Scope(s.Namespace, "all"), component.NewGraph()
		for _, name := range names {
			g.Add(name, app.New(scope, app.Values{Name: "test/" + name, Source: s.source, Images: s.images, Executor: s.exec, KeyAlgorithm: secret.Ed25519}))
		}
		s.Deploy(g)
		return scope.Prune(t.Context())
	}
	keep := func(names ...string) error {
		return s.finish(func() (component.Observation, error) { return pass(names...) })
	}
	// The provider is last, and so the first to be pruned.
	require.NoError(t, keep("wiki", "db"))
	require.ErrorIs(t, keep("wiki"), app.ErrRequired)
	require.NoError(t, keep())
	assert.False(t, s.Exists("db-config", &corev1.ConfigMap{}))

	require.NoError(t, keep("blog", "db"))
	require.ErrorIs(t, keep(), app.ErrRequired, "blog's account keeps it from being pruned")
	assert.True(t, s.Exists("db-config", &corev1.ConfigMap{}))
}

func TestForceLetsPruningPassDependants(t *testing.T) {
	s := newSite(t, descriptor("db", "1"), descriptor("wiki", "1", needsDB))
	prune := func(opts ...kube.ScopeOption) error {
		return s.finish(func() (component.Observation, error) {
			return s.Cluster.Scope(s.Namespace, "db", opts...).Prune(t.Context())
		})
	}
	s.Deploy(s.app("db"))
	s.Deploy(s.app("wiki"))
	require.NoError(t, prune(kube.AbandonExternal()))
	s.Deploy(s.app("db", func(v *app.Values) { v.ForceUninstall = true }))
	require.NoError(t, prune())
	assert.False(t, s.Exists("db", &appsv1.Deployment{}))
}

func TestUpgradeMustSuitTheDependants(t *testing.T) {
	s := newSite(t, descriptor("db", "1"), descriptor("db", "1.5"), descriptor("db", "2"), descriptor("db", "3"),
		descriptor("wiki", "1", needsDB), descriptor("wiki", "2", `"OptionalDependencies": [{"name": "db", "version": "<3"}]`))
	s.Deploy(s.app("db", at("1")))
	s.Deploy(s.app("wiki", at("1")))
	s.Deploy(s.app("db", at("1.5")))

	s.Tap.Reset()
	err := s.step(s.app("db", at("2")))
	require.ErrorContains(t, err, "wiki needs <2")
	assert.False(t, component.IsTerminal(err))
	assert.Empty(t, s.Tap.Writes())

	s.Deploy(s.app("wiki", at("2")))
	s.Deploy(s.app("db", at("2")))
	require.ErrorContains(t, s.step(s.app("db", at("3"))), "wiki needs <3")
	s.Deploy(s.app("db", at("3"), func(v *app.Values) { v.ForceUpgrade = true }))
}
