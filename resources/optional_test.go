package resources_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// gadgets is a kind in a group of one test's own.
type gadgets struct {
	t     *testing.T
	group string
}

func newGadgets(t *testing.T, e *fixture.Env) gadgets {
	return gadgets{t, e.Namespace + ".example.com"}
}

func parsed(t *testing.T, document string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(document), u))
	return u
}

func (g gadgets) crdYAML() string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.%s},
		spec: {group: %[1]s, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, g.group)
}

func (g gadgets) yaml(version, rest string) string {
	return fmt.Sprintf("{apiVersion: %s/%s, kind: Gadget, metadata: {name: g}, %s}", g.group, version, rest)
}

func (g gadgets) blank() *unstructured.Unstructured { return parsed(g.t, g.yaml("v1", "")) }

func (g gadgets) install(e *fixture.Env) {
	require.NoError(g.t, cp.Client().Create(g.t.Context(), parsed(g.t, g.crdYAML())))
	e.Eventually("the kind is served", func() bool {
		_, err := cp.Client().RESTMapper().RESTMapping(g.blank().GroupVersionKind().GroupKind(), "v1")
		return err == nil
	})
}

// onEvents returns a function that runs a pass whenever the owner is enqueued, until the pass returns true.
func onEvents(t *testing.T, e *fixture.Env) func(what string, pass func() bool) {
	t.Helper()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	context.AfterFunc(ctx, queue.ShutDown)
	require.NoError(t, e.Cluster.Source(nil).Start(ctx, queue))
	return func(what string, pass func() bool) {
		t.Helper()
		for done := false; !done; done = pass() {
			request, timedOut := queue.Get()
			require.False(t, timedOut, "no event has led to this: %s", what)
			queue.Done(request)
		}
	}
}

// assertIdle allows for the probe, which runs beside the passes.
func assertIdle(t *testing.T, e *fixture.Env, g gadgets, pass func()) {
	t.Helper()
	e.Tap.Reset()
	const passes = 20
	for range passes {
		pass()
	}
	requests := e.Tap.Requests()
	assert.Less(t, len(requests), passes)
	assert.Empty(t, slices.DeleteFunc(requests, func(r deploytest.Request) bool { return strings.HasSuffix(r.Path, g.group+"/v1") }))
}

func TestAnOptionalKindComesAndGoes(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	graph := func() *component.Graph {
		graph := component.NewGraph()
		graph.Add("metrics", component.When(true, fromYAML(e.Scope(), kube.Policy{IfServed: true}, g.yaml("v1", "spec: {}"), `{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}`)))
		return graph
	}
	needs, err := graph().Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, "", needs.Rules()...))
	until := onEvents(t, e)
	step := func() component.Report {
		report, _ := graph().Step(t.Context())
		return report
	}
	isSkipped := func() bool { report := step(); return report.Done && report.Nodes[0].Reason == "Skipped" }

	require.True(t, isSkipped())
	assert.Equal(t, "metrics: skipped Gadget g, since the server does not serve that kind in "+g.group+"/v1", step().Message)
	assert.True(t, e.Exists("c", &corev1.ConfigMap{}))
	assertIdle(t, e, g, func() { assert.True(t, isSkipped()) })

	g.install(e)
	until("the object is deployed", func() bool { report := step(); return report.Done && report.Message == "" })
	assert.True(t, e.Exists("g", g.blank()))

	require.NoError(t, cp.Client().Delete(t.Context(), parsed(t, g.crdYAML())))
	until("the object is skipped again", isSkipped)
	assertIdle(t, e, g, func() { assert.True(t, isSkipped()) })
	require.NoError(t, graph().Destroy(t.Context()))
}

func TestASkippedVersionDeletesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	optional := kube.Policy{IfServed: true}
	e.Deploy(fromYAML(e.Scope(), optional, g.yaml("v1", "spec: {}"), g.crdYAML()))
	require.True(t, e.Exists("g", g.blank()), "a kind whose CRD is among the objects is awaited")

	e.Deploy(fromYAML(e.Scope(), optional, g.yaml("v2", "spec: {}"), g.crdYAML()))
	assert.True(t, e.Exists("g", g.blank()))
	e.Deploy(fromYAML(e.Scope(), optional, g.crdYAML()))
	assert.False(t, e.Exists("g", g.blank()))
}

func TestWaitingForSomeoneElsesObject(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	node := func() *kube.Component { return e.Scope().WaitFor(g.blank(), health.Phase("Up")) }
	needs, err := node().Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, "", needs.Rules()...))
	until := onEvents(t, e)
	says := func(want string) func() bool {
		return func() bool {
			require.NoError(t, node().Deploy(t.Context()))
			seen, err := node().Observe(t.Context(), component.Ready)
			require.NoError(t, err)
			return strings.HasPrefix(seen.String(), want)
		}
	}
	require.True(t, says("KindNotServed")())
	assertIdle(t, e, g, func() {
		assert.True(t, meta.IsNoMatchError(e.Scope().Get(t.Context(), client.ObjectKey{Name: "g"}, g.blank())))
	})

	g.install(e)
	until("the kind is served", says("NotFound"))
	e.Create(parsed(t, g.yaml("v1", "status: {phase: Starting}")))
	until("the object exists", says("WaitingForPhase"))
	fixture.Edit(e, "g", g.blank(), func(u *unstructured.Unstructured) { u.Object["status"] = map[string]any{"phase": "Up"} })
	until("the object is up", says("done"))

	e.Destroy(node())
	assert.True(t, e.Exists("g", g.blank()))
	assert.Empty(t, e.Tap.Writes())
}

func TestAComponentsOwnHealthRule(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	g.install(e)
	gadget := g.yaml("v1", "spec: {}")
	require.NoError(t, fromYAML(e.Scope(), kube.Policy{}, gadget).Deploy(t.Context()))
	fixture.Edit(e, "g", g.blank(), func(u *unstructured.Unstructured) { u.Object["status"] = map[string]any{"phase": "Pending"} })
	e.Until(fromYAML(e.Scope(), kube.Policy{}, gadget), component.Ready, `status.phase is "Pending"`)

	e.Tap.Reset()
	e.Deploy(fromYAML(e.Scope(), kube.Policy{Health: health.Checks{{Group: g.group}: health.Phase("Pending")}}, gadget))
	require.NoError(t, fromYAML(e.Scope(), kube.Policy{SkipWait: true}, gadget).Wait(t.Context()))
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(fromYAML(e.Scope(), kube.Policy{TrustAnnotations: true}, strings.Replace(gadget, "name: g", `name: g, annotations: {policy.deploykit.io/skip-wait: "true"}`, 1)))
}
