package kube_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// journal collects what a gate or a listener has seen, as "<what> <kind> <name>".
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(what string, object component.Reference) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, strings.TrimSpace(what+" "+object.Kind.Kind+" "+object.Key.Name))
}

func (j *journal) take() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	defer func() { j.lines = nil }()
	return slices.Compact(j.lines)
}

func TestEveryKindOfWritePassesTheGates(t *testing.T) {
	t.Parallel()
	deploy := func(objects ...client.Object) func(context.Context, *kube.Scope) error {
		return func(ctx context.Context, s *kube.Scope) error { return set(s, objects...).Deploy(ctx) }
	}
	inHook := func(hook kube.Hook) func(context.Context, *kube.Scope) error {
		return func(ctx context.Context, s *kube.Scope) error { return set(s).Do(ctx, hook) }
	}
	for name, c := range map[string]struct {
		write func(context.Context, *kube.Scope) error
		want  string
	}{
		"a create":       {deploy(fixture.ConfigMap("c"), fixture.ConfigMap("new")), "created ConfigMap new"},
		"an update":      {deploy(fixture.ConfigMap("c", "a", "b")), "configured ConfigMap c"},
		"a stale object": {deploy(), "deleted ConfigMap c"},
		"Destroy":        {func(ctx context.Context, s *kube.Scope) error { return set(s).Destroy(ctx) }, "deleted ConfigMap c"},
		"Prune":          {func(ctx context.Context, s *kube.Scope) error { _, err := s.Prune(ctx); return err }, "deleted ConfigMap c"},
		"a teardown":     {func(ctx context.Context, s *kube.Scope) error { _, err := s.Destroy(ctx); return err }, "deleted ConfigMap c"},
		"a hook's patch": {inHook(func(ctx context.Context, h *kube.Handle) error {
			c := fixture.ConfigMap("c")
			return h.Patch(ctx, c, func() { c.Data["a"] = "b" })
		}), "configured ConfigMap c"},
		"a hook's deletion": {inHook(func(ctx context.Context, h *kube.Handle) error {
			return h.Delete(ctx, kube.Desired{Object: fixture.ConfigMap("c")})
		}), "deleted ConfigMap c"},
		"a recreation": {inHook(func(ctx context.Context, h *kube.Handle) error {
			return h.Recreate(ctx, fixture.ConfigMap("c"), func(*unstructured.Unstructured) {})
		}), "created ConfigMap c"},
		"an injection": {inHook(func(ctx context.Context, h *kube.Handle) error {
			return h.Inject(ctx, kube.Injection{Workload: web(nil), Ensure: func(pod *corev1.PodTemplateSpec) error {
				pod.Annotations = map[string]string{"a": "b"}
				return nil
			}})
		}), "configured Deployment web"},
	} {
		t.Run(name, func(t *testing.T) {
			e, asked, refusal := fixture.New(t, cp), &journal{}, errors.New("frozen")
			e.Create(web(nil))
			e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
			before := fixture.Get(e, "c", &corev1.ConfigMap{})

			err := c.write(t.Context(), e.Scope(kube.WithGate(func(_ context.Context, w kube.Write) error {
				asked.add(string(w.Action), w.Object)
				return refusal
			})))
			assert.ErrorIs(t, err, refusal)
			assert.Equal(t, []string{c.want}, asked.take())
			assert.Equal(t, before, fixture.Get(e, "c", &corev1.ConfigMap{}))
			assert.False(t, e.Exists("new", &corev1.ConfigMap{}))
			assert.Empty(t, fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Annotations)
		})
	}
}

func TestARestartGateHoldsOnlyThePodTemplateAndWhatItsPodsNeed(t *testing.T) {
	e := fixture.New(t, cp)
	release := func(image string, replicas int32) *appsv1.Deployment {
		return web(func(d *appsv1.Deployment, c *corev1.Container) { d.Spec.Replicas, c.Image = &replicas, image })
	}
	live := func() (string, int32) {
		d := fixture.Get(e, "web", &appsv1.Deployment{})
		return d.Spec.Template.Spec.Containers[0].Image, *d.Spec.Replicas
	}
	e.Deploy(set(e.Scope(), release("v1", 1), fixture.ConfigMap("old")))

	holding := kube.WithRestartGate(func(context.Context, kube.Restart) error { return component.Pending("Closed", "not now") })
	pending, isPending := component.AsPending(set(e.Scope(holding), release("v2", 2)).Deploy(component.NonBlocking(t.Context())))
	require.True(t, isPending)
	assert.True(t, pending.Held, "whatever the reason is called")
	image, replicas := live()
	assert.Equal(t, "v1 2", fmt.Sprint(image, " ", replicas))

	err := set(e.Scope(holding)).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
		d := fixture.Get(e, "web", &appsv1.Deployment{})
		return h.Patch(ctx, d, func() { d.Spec.Template.Spec.Containers[0].Image = "v3" })
	})
	assert.ErrorContains(t, err, "not now")

	s := e.Scope(kube.WithRestartGate(func(context.Context, kube.Restart) error { return nil }))
	e.Deploy(set(s, release("v2", 2)))
	image, _ = live()
	assert.Equal(t, "v2", image)
	assert.True(t, e.Exists("old", &corev1.ConfigMap{}))
	settle(t, e, s.Prune)
	assert.False(t, e.Exists("old", &corev1.ConfigMap{}))
}

func TestAListenerHearsWhatIsDoneButNotWhatIsPlanned(t *testing.T) {
	e, heard := fixture.New(t, cp), &journal{}
	listened := func(objects ...client.Object) *kube.Component {
		return set(e.Scope(kube.WithListener(func(event kube.Event) { heard.add(string(event.Type)+event.Manager, event.Object) })), objects...)
	}
	_, err := listened(fixture.ConfigMap("c", "a", "b")).Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, heard.take())

	e.Deploy(listened(fixture.ConfigMap("c", "a", "b")))
	assert.Equal(t, []string{"Written ConfigMap c", "Ready"}, heard.take())

	fixture.EditAs(e, "-by-hand", "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["a"] = "edited" })
	e.Restart()
	e.Deploy(listened(fixture.ConfigMap("c", "a", "b")))
	assert.Equal(t, []string{"Written ConfigMap c", "Repaired-by-hand ConfigMap c", "Ready"}, heard.take())

	e.Deploy(listened())
	assert.Equal(t, []string{"Deleted ConfigMap c", "Pruned ConfigMap c", "Ready"}, heard.take())
}

func TestAMutatorChangesEveryObjectAfterItsPatches(t *testing.T) {
	e := fixture.New(t, cp)
	labelling := kube.WithMutator(func(_ context.Context, u *unstructured.Unstructured) error {
		u.SetLabels(labels.Merge(u.GetLabels(), labels.Set{"team": "shop"}))
		return nil
	})
	deploy := func() {
		s, given := e.Scope(labelling), fixture.ConfigMap("declared")
		e.Deploy(s.Declare(kube.Definition{Name: "a", Objects: kube.Policy{}.For(given), Patches: []patch.Patch{{Patch: "{metadata: {labels: {tier: own, team: other}}}"}}}))
		e.Deploy(s.Declare(kube.Definition{Name: "b", Deploy: func(ctx context.Context, h *kube.Handle) error {
			return h.Apply(ctx, kube.Desired{Object: fixture.ConfigMap("hooked")})
		}}))
		assert.Empty(t, given.Labels)
	}
	deploy()
	assert.Subset(t, fixture.Get(e, "declared", &corev1.ConfigMap{}).Labels, map[string]string{"team": "shop", "tier": "own"})
	assert.Subset(t, fixture.Get(e, "hooked", &corev1.ConfigMap{}).Labels, map[string]string{"team": "shop"})
	e.Tap.Reset()
	deploy()
	assert.Empty(t, e.Tap.Requests())

	renaming := kube.WithMutator(func(_ context.Context, u *unstructured.Unstructured) error { u.SetName("other"); return nil })
	assert.ErrorContains(t, set(e.Scope(renaming), fixture.ConfigMap("c")).Deploy(t.Context()), "must not change")
}

func TestNothingIsDeletedThatAGateWouldNotLetBeCreatedAgain(t *testing.T) {
	e, refusal := fixture.New(t, cp), errors.New("no creates")
	immutable := func(value string) *corev1.ConfigMap {
		c := fixture.ConfigMap("c", "a", value)
		c.Immutable = new(true)
		return c
	}
	e.Deploy(set(e.Scope(), immutable("old")))
	before := fixture.Get(e, "c", &corev1.ConfigMap{})
	s := e.Scope(kube.WithGate(func(_ context.Context, w kube.Write) error {
		if w.Action == component.Created {
			return refusal
		}
		return nil
	}))
	assert.ErrorIs(t, setWith(s, kube.Policy{Replace: true}, immutable("new")).Deploy(t.Context()), refusal)
	assert.ErrorIs(t, set(s).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
		return h.Recreate(ctx, fixture.ConfigMap("c"), func(*unstructured.Unstructured) {})
	}), refusal)
	assert.Equal(t, before, fixture.Get(e, "c", &corev1.ConfigMap{}))
}

// counting defines Deploy, but not Restore.
type counting struct {
	*kube.Component
	calls *int
}

func (c counting) Deploy(ctx context.Context) error { *c.calls++; return c.Component.Deploy(ctx) }

func TestAComponentRestoresUnderAWrappersOwnDeploy(t *testing.T) {
	e, calls := fixture.New(t, cp), 0
	build := func() *component.Graph {
		g := component.NewGraph()
		g.Add("c", counting{set(e.Scope(), fixture.ConfigMap("c")), &calls})
		return g
	}
	e.Deploy(build())
	state := e.Move(build())
	require.Error(t, build().Deploy(t.Context()), "it is passive")
	require.NoError(t, build().Restore(t.Context(), state))
	assert.Equal(t, 3, calls)
	e.Deploy(build())
}

func TestAHeldPruningCostsNoWriteBesideANodeThatIsOff(t *testing.T) {
	e := fixture.New(t, cp)
	// Where restarts can be held, stale objects stay until Prune.
	holding := kube.WithRestartGate(func(context.Context, kube.Restart) error { return nil })
	step := func(name string) {
		s, g := e.Scope(holding), component.NewGraph()
		on, off := named(s, "on", kube.Policy{}, fixture.ConfigMap(name)), named(s, "off", kube.Policy{}, fixture.ConfigMap("off"))
		g.Add("both", component.OpWait(on, component.When(false, off)))
		_, err := g.Step(t.Context())
		require.NoError(t, err)
	}
	step("old")
	step("new")
	e.Tap.Reset()
	step("new")
	assert.Empty(t, e.Tap.Writes())
	assert.True(t, e.Exists("old", &corev1.ConfigMap{}))
}
