package resources_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func settings(metadata, data string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, %s}, data: {%s}}", metadata, data)
}

// assertAtRest deploys in a new process, which has verified nothing yet.
func assertAtRest(t *testing.T, e *fixture.Env, build func() *resources.Resources) {
	t.Helper()
	e.Restart()
	plan, err := build().Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, plan)
	require.NoError(t, build().Deploy(t.Context()))
	assert.Empty(t, e.Tap.Writes())
}

func TestCreateOnlyFieldsAreLeftToOthers(t *testing.T) {
	e := fixture.New(t, cp)
	policy := kube.Policy{CreateOnlyFields: []string{"spec.replicas", "spec.template.spec.containers[*].resources", "spec.template.spec.containers[name=app].env[name=LEVEL]"}}
	web := func(image, replicas, more string) *resources.Resources {
		return fromYAML(e.Scope(), policy, fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %s,
			selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: %s,
			env: [{name: LEVEL, value: info}, {name: MODE, value: a}], resources: {requests: {cpu: 1, memory: 1024Mi}}}, %s]}}}}`, replicas, image, more))
	}
	e.Deploy(web("v1", "2", ""))
	assert.EqualValues(t, 2, *fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Replicas)
	assertAtRest(t, e, func() *resources.Resources { return web("v1", "3", "") })

	fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) {
		app := &d.Spec.Template.Spec.Containers[0]
		d.Spec.Replicas, app.Resources.Requests["cpu"], app.Env[0].Value = new(int32(4)), resource.MustParse("2"), "debug"
	})
	assertAtRest(t, e, func() *resources.Resources { return web("v1", "2", "") })

	next := func() *resources.Resources {
		return web("v2", "2", "{name: side, image: v1, resources: {requests: {cpu: 3}}}")
	}
	e.Deploy(next())
	live := fixture.Get(e, "web", &appsv1.Deployment{})
	app, side := live.Spec.Template.Spec.Containers[0], live.Spec.Template.Spec.Containers[1]
	assert.Equal(t, "v2 4 2 1Gi debug 3", fmt.Sprint(app.Image, " ", *live.Spec.Replicas, " ", app.Resources.Requests.Cpu(), " ",
		app.Resources.Requests.Memory(), " ", app.Env[0].Value, " ", side.Resources.Requests.Cpu()))

	fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Env = nil })
	e.Restart()
	e.Deploy(next())
	assert.Equal(t, []corev1.EnvVar{{Name: "MODE", Value: "a"}}, fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Env)
	assertAtRest(t, e, next)
}

func TestACreateOnlyFieldInAnAtomicList(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	g.install(e)
	pools := func(list string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{CreateOnlyFields: []string{"spec.pools[*].size"}}, g.yaml("v1", "spec: {pools: "+list+"}"))
	}
	e.Deploy(pools("[{name: a, size: 1, disk: x}]"))
	fixture.Edit(e, "g", g.blank(), func(u *unstructured.Unstructured) {
		u.Object["spec"] = map[string]any{"pools": []any{map[string]any{"name": "a", "size": int64(5), "disk": "y"}}}
	})
	e.Restart()
	next := func() *resources.Resources { return pools("[{name: b, size: 2}, {name: a, size: 1, disk: x}]") }
	e.Deploy(next())
	assert.Equal(t, "map[pools:[map[name:b size:2] map[disk:x name:a size:5]]]", fmt.Sprint(fixture.Get(e, "g", g.blank()).Object["spec"]))
	assertAtRest(t, e, next)
}

func TestACreateOnlyObjectIsWrittenOnce(t *testing.T) {
	e := fixture.New(t, cp)
	const annotated = `annotations: {policy.deploykit.io/create-only: "true"}`
	build := func(data string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{}, settings(annotated, data))
	}
	data := func() map[string]string { return fixture.Get(e, "settings", &corev1.ConfigMap{}).Data }
	e.Deploy(build("a: x, b: x, c: x"))
	fixture.Edit(e, "settings", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data = map[string]string{"a": "x", "b": "edited", "d": "added"} })
	edited := data()
	assertAtRest(t, e, func() *resources.Resources { return build("e: z") })

	// A move to another component rewrites the ownership annotations, and nothing else.
	e.Deploy(resources.New(e.Scope(), resources.Values{Name: "renamed", YAML: []byte(settings(annotated, "e: z"))}))
	assert.Equal(t, "resources/renamed", fixture.Get(e, "settings", &corev1.ConfigMap{}).Annotations["deploykit.io/component"])
	assert.Equal(t, edited, data())

	e.Delete("settings", &corev1.ConfigMap{})
	e.Restart()
	e.Deploy(build("e: z"))
	assert.Equal(t, map[string]string{"e": "z"}, data())
}

func TestAnAdoptedCreateOnlyObjectKeepsItsContent(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.ConfigMap("settings", "a", "theirs"))
	build := func() *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{CreateOnly: true, AdoptFrom: []string{"someone"}}, settings("", "b: ours"))
	}
	e.Deploy(build())
	assert.Equal(t, map[string]string{"a": "theirs"}, fixture.Get(e, "settings", &corev1.ConfigMap{}).Data)
	assertAtRest(t, e, build)
}

func TestCreateOnlyFieldsOnTheFakeClient(t *testing.T) {
	server := fake.NewClientBuilder().Build()
	cluster, err := kube.FromClient(server, kube.Options{Name: "test"})
	require.NoError(t, err)
	for _, value := range []string{"first", "second"} {
		document := settings(`annotations: {policy.deploykit.io/create-only-fields: 'data["app.conf"], data.other'}`, "app.conf: "+value+", b: "+value)
		require.NoError(t, fromYAML(cluster.Scope("default", "owner"), kube.Policy{}, document).Deploy(t.Context()))
	}
	live := &corev1.ConfigMap{}
	require.NoError(t, server.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "settings"}, live))
	assert.Equal(t, map[string]string{"app.conf": "first", "b": "second"}, live.Data)
}

func TestABadPolicyIsRefusedBeforeAnyWrite(t *testing.T) {
	e := fixture.New(t, cp)
	for annotation, want := range map[string]string{
		"kep: Always":                         "annotation policy.deploykit.io/kep of ConfigMap settings",
		"keep: forever":                       `"forever" is none of always, data, never`,
		"adopt: Always":                       "is none of never, unowned",
		"skip-wait: sure":                     `neither "true" nor "false"`,
		"create-only-fields: 'spec.ports[0]'": `is no path at "[0]"`,
		"create-only-fields: metadata.name":   "is not content",
	} {
		err := fromYAML(e.Scope(), kube.Policy{}, settings("annotations: {policy.deploykit.io/"+annotation+"}", "")).Deploy(t.Context())
		assert.ErrorContains(t, err, want)
		assert.True(t, component.IsTerminal(err), annotation)
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestAnAnnotationKeepsOneObject(t *testing.T) {
	e := fixture.New(t, cp)
	both := fromYAML(e.Scope(), kube.Policy{}, settings("annotations: {policy.deploykit.io/keep: Always}", ""), "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}")
	e.Deploy(both)
	e.Destroy(both)
	assert.True(t, e.Exists("settings", &corev1.ConfigMap{}))
	assert.False(t, e.Exists("other", &corev1.ConfigMap{}))
}
