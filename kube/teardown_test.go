package kube_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestPruneRemovesAComponentThatHasLeftButNotOneWithBadValues(t *testing.T) {
	e := fixture.New(t, cp)
	s := e.Scope()
	for _, name := range []string{"stays", "broken", "leaves"} {
		e.Deploy(named(s, name, kube.Policy{}, fixture.ConfigMap(name)))
	}
	s = e.Scope()
	named(s, "stays", kube.Policy{}, fixture.ConfigMap("stays"))
	s.Declare(kube.Definition{Name: "broken", Err: errors.New("bad value")})

	plan, err := s.PlanPrune(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Plan{{Component: "leaves", Object: configMapIn(e, "leaves"), Action: component.Deleted}}, plan)
	settle(t, e, s.Prune)
	for name, exists := range map[string]bool{"stays": true, "broken": true, "leaves": false} {
		assert.Equal(t, exists, e.Exists(name, &corev1.ConfigMap{}), name)
	}
}

func TestAnObjectThatMovesBetweenComponentsIsNeverDeleted(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(named(e.Scope(), "a", kube.Policy{}, fixture.ConfigMap("c")))
	uid := fixture.Get(e, "c", &corev1.ConfigMap{}).UID

	s := e.Scope()
	a, b := named(s, "a", kube.Policy{}), named(s, "b", kube.Policy{}, fixture.ConfigMap("c"))
	e.Deploy(a)
	e.Deploy(b)
	s = e.Scope()
	e.Deploy(named(s, "renamed", kube.Policy{}, fixture.ConfigMap("c")))
	settle(t, e, s.Prune)
	assert.Equal(t, uid, fixture.Get(e, "c", &corev1.ConfigMap{}).UID)

	settle(t, e, e.Scope().Destroy)
	assert.False(t, e.Exists("c", &corev1.ConfigMap{}))
}

func TestASwitchedOffNodeIsIdleToo(t *testing.T) {
	e := fixture.New(t, cp)
	graph := func(on bool) *component.Graph {
		s, g := e.Scope(), component.NewGraph()
		g.Add("always", named(s, "always", kube.Policy{}, fixture.ConfigMap("always")))
		g.Add("option", component.When(on, set(s, fixture.ConfigMap("option"))))
		return g
	}
	e.Deploy(graph(true))
	e.Deploy(graph(false))
	assert.False(t, e.Exists("option", &corev1.ConfigMap{}))
	e.Tap.Reset()
	e.Deploy(graph(false))
	assert.Empty(t, e.Tap.Requests())
}

func TestTeardownGoesInReverseAndWaitsWithoutBlocking(t *testing.T) {
	e := fixture.New(t, cp)
	s := e.Scope(fixture.WithRecordFinalizer)
	first, last := named(s, "first", kube.Policy{}, fixture.ConfigMap("first")), named(s, "last", kube.Policy{}, fixture.ConfigMap("last"))
	e.Deploy(last)
	e.Deploy(first)
	fixture.Edit(e, "last", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = []string{"example.com/hold"} })
	require.NoError(t, cp.Client().Delete(t.Context(), &e.Records()[0]))

	e.Restart()
	seen, err := e.Scope().Destroy(t.Context())
	require.NoError(t, err)
	assert.Contains(t, seen.Message, "example.com/hold")
	assert.True(t, e.Exists("first", &corev1.ConfigMap{}))

	fixture.Edit(e, "last", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = nil })
	settle(t, e, e.Scope().Destroy)
	assert.False(t, e.Exists("first", &corev1.ConfigMap{}))
	assert.Empty(t, e.Records())
}

func TestDestroyFinishesAfterTheKindIsGone(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(named(e.Cluster.Scope(e.Namespace, "installer", kube.WithoutRecord()), "crd", kube.Policy{}, crd))
	e.Eventually("the kind is served", func() bool { return set(e.Scope(fixture.WithRecordFinalizer), widget).Deploy(t.Context()) == nil })
	warm := e.Cluster.Scope(e.Namespace, "warm")
	other := widget.DeepCopy()
	other.SetName("two")
	e.Deploy(set(warm, other))
	e.Delete(crd.GetName(), &apiextensionsv1.CustomResourceDefinition{})
	e.Eventually("the CRD is gone", func() bool { return !e.Exists(crd.GetName(), &apiextensionsv1.CustomResourceDefinition{}) })

	e.Destroy(set(warm, other))
	e.Restart()
	settle(t, e, e.Scope().Destroy)
	assert.Empty(t, e.Records())
}

func TestTeardownLetsATerminatingNamespaceGo(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(fixture.WithRecordFinalizer), fixture.ConfigMap("c"), web(nil)))
	e.Delete(e.Namespace, &corev1.Namespace{})
	settle(t, e, e.Scope(fixture.WithRecordFinalizer).Destroy)
	e.Eventually("the namespace goes", func() bool { return !e.Exists(e.Namespace, &corev1.Namespace{}) })
	settle(t, e, e.Scope(fixture.WithRecordFinalizer).Destroy)
	assert.Empty(t, e.Move(set(e.Scope(), fixture.ConfigMap("c"))).Names(), "Migrate, too, finds nothing to do")
}

func TestTheRecordOfAnOwnerElsewhereLetsItsNamespaceGo(t *testing.T) {
	e := fixture.New(t, cp)
	records := fixture.NewSerial(t, cp)
	deploy := func() error {
		return set(e.Scope(fixture.WithRecordFinalizer, kube.WithRecordNamespace(records.Namespace)), fixture.ConfigMap("c")).Deploy(t.Context())
	}
	require.NoError(t, deploy())
	e.Delete(records.Namespace, &corev1.Namespace{})
	e.Eventually("the namespace goes", func() bool { return deploy() != nil && !e.Exists(records.Namespace, &corev1.Namespace{}) })
	assert.True(t, e.Exists("c", &corev1.ConfigMap{}))
}

func TestEffectsOutsideKubernetesStopTeardownUnlessUndoneOrAbandoned(t *testing.T) {
	e := fixture.New(t, cp)
	var removed []string
	bucket := func(s *kube.Scope) *kube.Component {
		return s.Declare(kube.Definition{
			Name: "bucket", External: true,
			Deploy: func(ctx context.Context, h *kube.Handle) error { return h.SetNote(ctx, "name", "bucket-1") },
			Destroy: func(ctx context.Context, h *kube.Handle) error {
				name, err := h.Note(ctx, "name")
				removed = append(removed, name)
				return err
			},
		})
	}
	e.Deploy(bucket(e.Scope()))
	_, err := e.Scope().Destroy(t.Context())
	assert.ErrorIs(t, err, kube.ErrExternal)
	_, err = e.Scope().Prune(t.Context())
	assert.ErrorIs(t, err, kube.ErrExternal)

	s := e.Scope()
	bucket(s)
	settle(t, e, s.Destroy)
	assert.Equal(t, []string{"bucket-1"}, removed)

	e.Deploy(bucket(e.Scope()))
	settle(t, e, e.Scope(kube.AbandonExternal()).Destroy)
	e.Deploy(bucket(e.Scope()))
	e.Move(bucket(e.Scope()))
	e.Destroy(bucket(e.Scope()))
	e.Destroy(bucket(e.Scope()))
	assert.Len(t, removed, 1, "neither abandoning nor the source of a migration removes it")
	assert.Empty(t, e.Records())
}

func TestADamagedNewerOrDeletedRecordCausesNoDeletion(t *testing.T) {
	for text, says := range map[string]string{
		`{"version":1,"components":[{"name":"set","objects":[{"kind":"ConfigMap"`:                                                  "damaged",
		`{"version":1,"components":[{"name":"set","objects":[{"version":"v1","kind":"ConfigMap","name":"c","removal":"shred"}]}]}`: "damaged",
		`{"version":3,"components":"elsewhere"}`:                                                                                   "format version 3",
		"deleted":                                                                                                                  "",
	} {
		t.Run(says, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
			name := e.Records()[0].Name
			if says == "" {
				e.Delete(name, &corev1.ConfigMap{})
			} else {
				fixture.Edit(e, name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["record.json"] = text })
			}

			e.Restart()
			_, pruneErr := e.Scope().Prune(t.Context())
			_, destroyErr := e.Scope().Destroy(t.Context())
			for _, err := range []error{pruneErr, destroyErr, set(e.Scope()).Deploy(t.Context())} {
				assert.Equal(t, says != "", component.IsTerminal(err))
				assert.Contains(t, fmt.Sprint(err), says)
			}
			assert.Empty(t, e.Tap.Writes())
		})
	}
}

func TestARecordPastItsLimitIsRefusedBeforeAnyWrite(t *testing.T) {
	e := fixture.New(t, cp)
	err := e.Scope().Declare(kube.Definition{Name: "big", Deploy: func(ctx context.Context, h *kube.Handle) error {
		return h.SetNote(ctx, "note", strings.Repeat("x", 1<<20))
	}}).Deploy(t.Context())
	assert.ErrorContains(t, err, "limit")
	assert.True(t, component.IsTerminal(err))
	assert.Empty(t, e.Tap.Writes())
}

func TestAScopesNotesOutlastItsComponentsInATeardown(t *testing.T) {
	e := fixture.New(t, cp)
	held := fixture.ConfigMap("held")
	held.Finalizers = []string{"example.com/hold"}
	e.Deploy(set(e.Scope(), held))
	require.NoError(t, e.Scope().SetNote(t.Context(), "version", "1"))

	seen, err := e.Scope().Destroy(t.Context())
	require.NoError(t, err)
	require.False(t, seen.Done)
	note, err := e.Scope().Note(t.Context(), "version")
	require.NoError(t, err)
	assert.Equal(t, "1", note)

	fixture.Edit(e, "held", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = nil })
	settle(t, e, e.Scope().Destroy)
	assert.Empty(t, e.Records())
}
