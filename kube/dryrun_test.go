package kube_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAPlanWritesNothingAtAnyDepth(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(named(e.Scope(), "old", kube.Policy{}, fixture.ConfigMap("old")))
	s, g := e.Scope(), component.NewGraph()
	writeNote := func(ctx context.Context, h *kube.Handle) error { return h.SetNote(ctx, "k", "v") }
	nested := named(s, "nested", kube.Policy{}, fixture.ConfigMap("nested"))
	outer := s.Declare(kube.Definition{Name: "outer", Ready: writeNote, Deploy: func(ctx context.Context, _ *kube.Handle) error {
		return errors.Join(nested.Deploy(ctx), nested.Do(ctx, writeNote), nested.Migrate(ctx))
	}})
	g.AddLazy("lazy", func(ctx context.Context) (component.Deployer, error) {
		_, err := e.Scope().Destroy(ctx)
		return nil, errors.Join(err, nested.Deploy(ctx))
	}, g.Add("outer", outer))

	e.Tap.Reset()
	plan, err := g.Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, e.Tap.Writes())
	assert.Equal(t, component.Plan{{Component: "nested", Object: configMapIn(e, "nested"), Action: component.Created}}, plan)
}

func TestAPlanAsksTheServerThroughAnyClientAndWritesNothingOnTheFake(t *testing.T) {
	e := fixture.New(t, cp)
	for name, c := range map[string]client.Client{"real": cp.Client(), "fake": clientfake.NewFakeClient()} {
		cluster := fake.NewCluster(t, c)
		settings := func(pairs ...string) *kube.Component {
			return set(cluster.Scope(e.Namespace, "owner"), fixture.ConfigMap("settings", pairs...))
		}
		e.Deploy(settings("a", "1", "b", "2"))
		plan, err := settings("a", "3").Plan(t.Context())
		require.NoError(t, err)
		assert.Contains(t, plan.String(), `~ data.a: "1" -> "3"`, name)
		live := &corev1.ConfigMap{}
		require.NoError(t, c.Get(t.Context(), client.ObjectKey{Namespace: e.Namespace, Name: "settings"}, live))
		assert.Equal(t, map[string]string{"a": "1", "b": "2"}, live.Data, name)

		if name == "real" {
			assert.Contains(t, plan.String(), "- data.b")
			_, err = settings("not a key", "1").Plan(t.Context())
			assert.ErrorContains(t, err, "not a key")
		}
	}
}

func TestAPlanShowsWhatAnAdoptionWouldRemove(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.ConfigMap("c", "a", "1", "b", "2"), client.FieldOwner("old-operator"))
	plan, err := setWith(e.Scope(), kube.Policy{AdoptFrom: []string{"old-operator"}}, fixture.ConfigMap("c", "a", "1")).Plan(t.Context())
	require.NoError(t, err)
	require.Len(t, plan, 1)
	assert.Equal(t, "- data.b: \"2\"\n", plan[0].Diff)
	assert.Empty(t, e.Tap.Writes())
}
