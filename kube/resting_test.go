package kube_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// awaitCache returns once the process has seen the version of obj that the server has.
func awaitCache(t *testing.T, e *fixture.Env, obj client.Object) {
	t.Helper()
	version := fixture.Get(e, obj.GetName(), obj).GetResourceVersion()
	e.Eventually("the watch has the change", func() bool {
		return e.Scope().Get(t.Context(), client.ObjectKeyFromObject(obj), obj) == nil && obj.GetResourceVersion() == version
	})
}

func TestCoOwnersRestWhateverTheServerOrAWebhookMakesOfTheirObject(t *testing.T) {
	e := fixture.New(t, cp)
	moveServicesToPort81(t, e)
	objects := append(parse(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: agent}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c, resources: {limits: {cpu: 0.5, memory: 1024Mi}}}]}}}}`),
		service(corev1.ServicePort{Port: 80, TargetPort: intstr.FromInt32(80)}))
	for round := range 3 {
		for _, name := range []string{"a", "b"} {
			e.Deploy(setWith(e.Cluster.Scope(e.Namespace, name), kube.Policy{Shared: true}, objects...))
		}
		assert.Equal(t, round == 0, len(e.Tap.Writes()) > 0, "round %d", round)
		if e.Tap.Reset(); round == 1 {
			e.Restart()
		}
	}
}

func TestAStaleReadOfARewrittenObjectIsNoDrift(t *testing.T) {
	e := fixture.New(t, cp)
	moveServicesToPort81(t, e)
	desired := service(corev1.ServicePort{Port: 80, TargetPort: intstr.FromInt32(80)})
	deploy := func() { e.Deploy(setWith(e.Scope(), kube.Policy{Shared: true}, desired)) }
	live := &corev1.Service{ObjectMeta: fixture.Meta(e.Namespace, desired.GetName())}
	annotate := func(value string) {
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"note":%q}}}`, value)
		require.NoError(t, cp.Client().Patch(t.Context(), live, client.RawPatch(types.MergePatchType, patch)))
	}
	deploy()
	annotate("seen")
	awaitCache(t, e, live)
	defer e.Tap.HoldWatches()()
	annotate("unseen")

	e.Tap.Reset()
	deploy()
	assert.Empty(t, e.Tap.Writes())
}

func TestAFightOverAFieldBacksOffAndNamesTheOtherManager(t *testing.T) {
	e := fixture.New(t, cp)
	clock := clocktesting.NewFakeClock(time.Now())
	e.Options.Clock = clock
	e.Restart()
	deploy := func(image string) error {
		later := web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Image = image })
		return set(e.Scope(), fixture.ConfigMap("c", "k", "ours"), later).Deploy(t.Context())
	}
	var err error
	repairs := -1
	for ; err == nil; repairs++ {
		require.Less(t, repairs, 20)
		err = deploy("app:1")
		fixture.EditAs(e, "rival", "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["k"] = "theirs" })
		fixture.EditAs(e, "bystander", "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Labels["seen"] = time.Now().Format("150405.000000") })
		awaitCache(t, e, fixture.ConfigMap("c"))
	}
	assert.Equal(t, 9, repairs, "eight repairs, and the one that is held back")
	assert.ErrorIs(t, err, kube.ErrContested)
	assert.ErrorContains(t, err, `"rival"`)

	assert.ErrorIs(t, deploy("app:2"), kube.ErrContested)
	assert.Equal(t, "app:2", fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Image, "other objects go on")
	clock.Step(component.StatusOf(err).RetryAfter)
	assert.NoError(t, deploy("app:2"))
}

func TestAPlaceholderThatTheServerFillsIsNoDrift(t *testing.T) {
	e := fixture.New(t, cp)
	objects := parse(t, `{apiVersion: v1, kind: Service, metadata: {name: web, annotations: null}, spec: {clusterIP: "", type: "", ipFamilies: [], ports: [{port: 80}]}}`)
	e.Deploy(set(e.Scope(), objects...))
	e.Restart()
	plan, err := set(e.Scope(), objects...).Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, plan)
	e.Deploy(set(e.Scope(), objects...))
	assert.Empty(t, e.Tap.Writes())
}

func TestAWaitDoesNotWaitForWhatOnlyAnotherDeployWouldDo(t *testing.T) {
	e := fixture.New(t, cp)
	c := set(e.Scope(), fixture.ConfigMap("c"))
	e.Deploy(c)
	e.Delete("c", &corev1.ConfigMap{})
	e.Until(c, component.Ready, "NotFound")
	err := c.Wait(t.Context())
	assert.ErrorContains(t, err, "call Deploy again")
	assert.False(t, component.IsTerminal(err))
}

func TestAHookCanAskForATimerAlthoughItsComponentIsReady(t *testing.T) {
	e, g := fixture.New(t, cp), component.NewGraph()
	g.Add("renewal", e.Scope().Declare(kube.Definition{Name: "renewal", Deploy: func(_ context.Context, h *kube.Handle) error {
		h.RetryAfter(time.Hour)
		h.RetryAfter(2 * time.Hour)
		return nil
	}}))
	report, err := g.Step(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Observation{Done: true, RetryAfter: time.Hour}, report.Observation)
}
