package resources_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources"
)

func TestPatchesOverrideAndGoAgain(t *testing.T) {
	e := fixture.New(t, cp)
	g := newGadgets(t, e)
	g.install(e)
	build := func(patches ...patch.Patch) *resources.Resources {
		return resources.New(e.Scope(), resources.Values{
			Name: "all", Patches: patches, Objects: []client.Object{fixture.Deployment("", "web"), fixture.ConfigMap("web", "a", "1")}, YAML: []byte(g.yaml("v1", "spec: {a: 1, b: 2}")),
		})
	}
	patched := func() *resources.Resources {
		return build(
			patch.Patch{Patch: "\ufeffkind: Deployment\r\nspec:\r\n  template:\r\n    spec:\r\n      containers:\r\n      - {name: app, env: [{name: A, value: '{{ b }}'}]}\r\n"},
			patch.Patch{Target: patch.Target{Kind: "ConfigMap"}, Patch: `[{"op": "move", "from": "/data/a", "path": "/data/b"}]`},
			patch.Patch{Target: patch.Target{Group: g.group}, Patch: "spec: {a: null, c: 3}"},
			patch.Patch{Patch: "metadata: {labels: {team: blue}}"})
	}
	describe := func() string {
		web, config := fixture.Get(e, "web", &appsv1.Deployment{}), fixture.Get(e, "web", &corev1.ConfigMap{})
		return fmt.Sprint(len(web.Spec.Template.Spec.Containers[0].Env), config.Data, config.Labels["team"], fixture.Get(e, "g", g.blank()).Object["spec"])
	}
	e.Deploy(patched())
	assert.Equal(t, "1 map[b:1]bluemap[b:2 c:3]", describe())
	assertAtRest(t, e, patched)
	e.Deploy(build())
	assert.Equal(t, "0 map[a:1]map[a:1 b:2]", describe())
}

func TestABadPatchIsNamedAndNothingIsWritten(t *testing.T) {
	e := fixture.New(t, cp)
	for text, want := range map[string]string{
		"":                             "a patch must be a map",
		"spec: [":                      "line",
		"a: 1\n---\nb: 2":              "more than one document",
		"kind: StatefulSet":            `the target "StatefulSet" matches no object; there are: Deployment web`,
		"spec: {replcas: 3}":           `unknown field "spec.replcas"`,
		"spec: {replicas: three}":      "on Deployment web",
		"$patch: delete":               "the patch must not change apiVersion",
		"metadata: {namespace: other}": "the patch must not change metadata.namespace",
		"metadata: {annotations: {policy.deploykit.io/keep: Never}}":  "the patch must not change metadata.annotations[policy.deploykit.io/keep]",
		"[{op: replace, path: /metadata/name, value: other}]":         "the patch must not change metadata.name",
		"[{op: remove, path: /spec/paused}]":                          "on Deployment web",
		"[{op: explode, path: /spec}]":                                "unsupported operation",
		"spec: {template: {spec: {containers: [{image: nameless}]}}}": "merge key",
		"spec: {template: {spec: {containers: [{name: {a: b}}]}}}":    "on Deployment web",
	} {
		err := resources.New(e.Scope(), resources.Values{
			Name: "all", Objects: []client.Object{fixture.Deployment("", "web")}, Patches: []patch.Patch{{Patch: "{}"}, {Patch: text}},
		}).Deploy(t.Context())
		assert.ErrorContains(t, err, "Patches[1]", text)
		assert.ErrorContains(t, err, want, text)
		assert.True(t, component.IsTerminal(err), text)
	}
	assert.Empty(t, e.Tap.Writes())
}
