package resources_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/template"
)

func TestNamespacesAndDefinitionsComeBeforeWhatNeedsThem(t *testing.T) {
	e := fixture.New(t, cp)
	home := e.Namespace + "-home"
	text := func(s string) []byte { return []byte(strings.ReplaceAll(s, "HOME", home)) }
	values := resources.Values{
		Name:    "all",
		Objects: []client.Object{fixture.ConfigMap("typed")},
		YAML:    text("{apiVersion: HOME.example.com/v1, kind: Gadget, metadata: {name: one}}"),
		FS: fstest.MapFS{
			"README.md": {Data: []byte("not a manifest")},
			"z/ns.json": {Data: text(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "HOME"}}`)},
			"z/crd.yaml": {Data: text(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.HOME.example.com}
spec:
  group: HOME.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`)},
		},
	}
	all := func() *resources.Resources { return resources.New(e.Cluster.Scope(home, "owner"), values) }
	plan, err := all().Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "Namespace "+home+" created")
	e.Deploy(all())
	e.Tap.Reset()
	e.Deploy(all())
	assert.Empty(t, e.Tap.Requests())

	gadget := &unstructured.Unstructured{}
	gadget.SetGroupVersionKind(schema.GroupVersionKind{Group: home + ".example.com", Version: "v1", Kind: "Gadget"})
	e.Namespace = home
	assert.True(t, e.Exists("one", gadget))
	e.Destroy(all())
	assert.False(t, e.Exists("one", gadget))
	assert.Nil(t, fixture.Get(e, home, &corev1.Namespace{}).DeletionTimestamp)
	assert.Nil(t, fixture.Get(e, "gadgets."+home+".example.com", &apiextensionsv1.CustomResourceDefinition{}).DeletionTimestamp)

	e.Deploy(all())
	values.Policy.Keep = kube.KeepNever
	e.Destroy(all())
	assert.False(t, e.Exists(home, &corev1.Namespace{}))
}

func TestBadInputIsNamedAndNothingIsWrittenOrPruned(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(resources.New(e.Scope(), resources.Values{Name: "all", Objects: []client.Object{fixture.ConfigMap("c")}}))
	e.Tap.Reset()
	for says, values := range map[string]resources.Values{
		"Name":         {},
		"bad.yaml":     {Name: "all", FS: fstest.MapFS{"bad.yaml": {Data: []byte("kind: [")}}},
		"Nonsense":     {Name: "all", YAML: []byte("{apiVersion: example.com/v1, kind: Nonsense, metadata: {name: x}}")},
		"c.yaml.tmpl":  {Name: "all", FS: fstest.MapFS{"c.yaml.tmpl": {Data: []byte("kind: ConfigMap")}}},
		"listed twice": {Name: "all", Objects: []client.Object{fixture.ConfigMap("d"), fixture.ConfigMap("d", "k", "v")}},
	} {
		assert.ErrorContains(t, resources.New(e.Scope(), values).Deploy(t.Context()), says)
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestAnEmptySourceRemovesNothingUnlessItIsAllowed(t *testing.T) {
	e := fixture.New(t, cp)
	other := []client.Object{fixture.ConfigMap("other")}
	for _, c := range []struct {
		source string
		values resources.Values
	}{
		{"YAML", resources.Values{YAML: []byte{}, Objects: other}},
		{"YAML", resources.Values{YAML: []byte("# nothing\n---\n")}},
		{"FS", resources.Values{FS: fstest.MapFS{}, Objects: other}},
		{"FS: c.yaml", resources.Values{FS: fstest.MapFS{"c.yaml": {}}}},
		{"FS: c.yaml", resources.Values{FS: fstest.MapFS{
			"a.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")}, "c.yaml": {Data: []byte("\n# generated\n")},
		}}},
	} {
		full := []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}")
		e.Deploy(resources.New(e.Scope(), resources.Values{Name: "all", YAML: full}))
		c.values.Name = "all"
		err := resources.New(e.Scope(), c.values).Deploy(t.Context())
		assert.ErrorContains(t, err, c.source+": holds no object")
		assert.ErrorContains(t, err, "AllowEmpty")
		assert.True(t, component.IsTerminal(err))
		assert.True(t, e.Exists("c", &corev1.ConfigMap{}))

		c.values.AllowEmpty = true
		e.Deploy(resources.New(e.Scope(), c.values))
		assert.False(t, e.Exists("c", &corev1.ConfigMap{}))
	}
}

func TestRenderedValuesArriveUnchanged(t *testing.T) {
	e := fixture.New(t, cp)
	want := map[string]string{"a": "007", "b": "{{ .x }}", "c": "x\n---\nkind: Secret\n"}
	rendered, err := template.Manifests("test", []byte(`
apiVersion: v1
kind: ConfigMap
metadata: {name: c}
data:
  a: {{ .V.a }}
  b: {{ .V.b }}
  c: {{ .V.c }}
`), map[string]any{"V": want})
	require.NoError(t, err)
	require.Len(t, rendered, 1)
	e.Deploy(resources.New(e.Scope(), resources.Values{Name: "rendered", Objects: []client.Object{rendered[0]}}))
	assert.Equal(t, want, fixture.Get(e, "c", &corev1.ConfigMap{}).Data)
}
