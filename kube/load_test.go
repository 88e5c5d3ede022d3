package kube_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestLoadRunsOnceAfterTheDependencies(t *testing.T) {
	e := fixture.New(t, cp)
	s, g, loads := e.Scope(), component.NewGraph(), 0
	g.Add("copy", s.Declare(kube.Definition{Name: "copy", LoadContext: func(ctx context.Context) ([]kube.Desired, error) {
		loads++
		var original corev1.ConfigMap
		err := s.Get(ctx, client.ObjectKey{Name: "original"}, &original)
		return kube.Policy{}.For(fixture.ConfigMap("copy", "k", original.Data["k"])), err
	}}), g.Add("original", set(s, fixture.ConfigMap("original", "k", "v"))))
	e.Deploy(g)
	assert.Equal(t, "v", fixture.Get(e, "copy", &corev1.ConfigMap{}).Data["k"])
	assert.Equal(t, 1, loads)
}

func TestAFailedLoadPrunesNothingAndIsTriedAgain(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	fail := func() error { panic("boom") }
	c := e.Scope().Declare(kube.Definition{Name: "set", LoadContext: func(context.Context) ([]kube.Desired, error) {
		return kube.Policy{}.For(fixture.ConfigMap("c")), fail()
	}})
	for range 2 {
		assert.EqualError(t, c.Deploy(t.Context()), "set: panic: boom")
	}
	fail = func() error { _, err := os.ReadFile(filepath.Join(t.TempDir(), "absent")); return err }
	assert.ErrorIs(t, c.Wait(t.Context()), os.ErrNotExist, "a missing file is no outage to wait out")
	assert.True(t, e.Exists("c", &corev1.ConfigMap{}))

	fail = func() error { return nil }
	e.Deploy(c)
}

// takers are the ways in which a later node can come to want an object.
var takers = map[string]func(*kube.Scope, *component.Graph, component.Dependency, client.Object){
	"a lazy node": func(s *kube.Scope, g *component.Graph, after component.Dependency, obj client.Object) {
		g.AddLazy("taker", func(context.Context) (component.Deployer, error) { return named(s, "taker", kube.Policy{}, obj), nil }, after)
	},
	"a lazy node of a nested graph": func(s *kube.Scope, g *component.Graph, after component.Dependency, obj client.Object) {
		inner := component.NewGraph()
		inner.AddLazy("taker", func(context.Context) (component.Deployer, error) { return named(s, "taker", kube.Policy{}, obj), nil })
		g.Add("inner", component.OpWait(inner), after)
	},
	"Load": func(s *kube.Scope, g *component.Graph, after component.Dependency, obj client.Object) {
		g.Add("taker", s.Declare(kube.Definition{Name: "taker", LoadContext: func(context.Context) ([]kube.Desired, error) { return kube.Policy{}.For(obj), nil }}), after)
	},
	"a hook": func(s *kube.Scope, g *component.Graph, after component.Dependency, obj client.Object) {
		g.Add("taker", s.Declare(kube.Definition{Name: "taker", Deploy: func(ctx context.Context, h *kube.Handle) error {
			return h.Apply(ctx, kube.Desired{Object: obj})
		}}), after)
	},
}

func TestPruningWaitsUntilLaterNodesHaveSaidWhatTheyWant(t *testing.T) {
	for name, addTaker := range takers {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), fixture.ConfigMap("moves"), fixture.ConfigMap("stale")))
			uid := fixture.Get(e, "moves", &corev1.ConfigMap{}).UID

			s, g := e.Scope(), component.NewGraph()
			addTaker(s, g, g.Add("set", set(s)), fixture.ConfigMap("moves"))
			plan, err := g.Plan(t.Context())
			require.NoError(t, err)
			assert.NotContains(t, plan.String(), "moves deleted")
			e.Deploy(g)
			assert.Equal(t, uid, fixture.Get(e, "moves", &corev1.ConfigMap{}).UID)
			assert.False(t, e.Exists("stale", &corev1.ConfigMap{}))

			settle(t, e, e.Scope().Destroy)
			assert.False(t, e.Exists("moves", &corev1.ConfigMap{}))
		})
	}
}

func TestNothingIsPrunedBesideAPartThatHasFailed(t *testing.T) {
	broken := errors.New("broken")
	for name, add := range map[string]func(*kube.Scope, *component.Graph){
		"a node that stands for an error": func(_ *kube.Scope, g *component.Graph) { g.AddError("taker", broken) },
		"a Load that fails": func(s *kube.Scope, g *component.Graph) {
			g.Add("taker", s.Declare(kube.Definition{Name: "taker", LoadContext: func(context.Context) ([]kube.Desired, error) { return nil, broken }}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), fixture.ConfigMap("stale")))
			e.Deploy(named(e.Scope(), "left", kube.Policy{}, fixture.ConfigMap("left")))
			s, g := e.Scope(), component.NewGraph()
			g.Add("set", set(s))
			add(s, g)
			_, err := g.Step(t.Context())
			assert.ErrorIs(t, err, broken)
			seen, _ := s.Prune(t.Context())
			assert.False(t, seen.Done)
			assert.True(t, e.Exists("stale", &corev1.ConfigMap{}))
			assert.True(t, e.Exists("left", &corev1.ConfigMap{}))
		})
	}
}

func TestWithoutAGraphTheLastDeployPrunesForTheEarlierOnes(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("stale")))
	s := e.Scope()
	first, last := set(s), s.Declare(kube.Definition{Name: "last", LoadContext: func(context.Context) ([]kube.Desired, error) { return nil, nil }})
	e.Deploy(first)
	assert.True(t, e.Exists("stale", &corev1.ConfigMap{}))
	e.Deploy(last)
	assert.False(t, e.Exists("stale", &corev1.ConfigMap{}))
}
