package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/resources"
)

func gadgets(e *fixture.Env, shortName string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.%s.example.com},
  spec: {group: %[1]s.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets, shortNames: [%s]},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object} } }] } }`, e.Namespace, shortName)
}

func shortNameOfGadgets(t *testing.T, e *fixture.Env) string {
	t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Name: "gadgets." + e.Namespace + ".example.com"}, crd))
	return crd.Spec.Names.ShortNames[0]
}

func TestWhatHelmTakesIsTaken(t *testing.T) {
	e := fixture.New(t, cp)
	type count int32
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Values: values{"numbers": []any{1, uint8(2), count(3), float32(0.5)}}, Chart: chartOf(
		"templates/more-NOTES.txt", "this: is: no YAML",
		"templates/brace.yaml", "# {",
		"crds/gadgets.yaml", strings.Replace(gadgets(e, "a"), "scope:", "scope: Cluster, scope:", 1),
		"templates/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {first: a}}",
		"templates/b.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {unset: {{ .Values.unset }}, kinds: "{{ range .Values.numbers }}{{ kindOf . }} {{ end }}"}}`,
	)}))
	assert.Equal(t, map[string][]byte{"unset": {}, "kinds": []byte("int64 int64 int64 float64 ")}, secretOf(e, "db"))
}

func TestACRDOfSomeoneElseIsLeftAlone(t *testing.T) {
	e := fixture.New(t, cp)
	require.NoError(t, cp.Client().Create(t.Context(), &unstructured.Unstructured{Object: parsed(t, gadgets(e, "theirs"))}))
	files := chartOf("crds/gadgets.yaml", gadgets(e, "ours"), "templates/settings.yaml", settings)
	e.Deploy(small(e, files))
	requireIdle(t, e, func() *helm.Chart { return small(e, files) })
	assert.Equal(t, "theirs", shortNameOfGadgets(t, e))
}

func TestACRDMovesBetweenFolders(t *testing.T) {
	t.Parallel()
	for _, folders := range [][]string{{"crds", "templates", "crds"}, {"templates", "crds", "templates"}} {
		t.Run(folders[0], func(t *testing.T) {
			e := fixture.New(t, cp)
			for i, folder := range folders {
				v := helm.Values{Name: "small", ClusterWide: true, Chart: chartOf(folder+"/gadgets.yaml", gadgets(e, fmt.Sprint("g", i)), "templates/settings.yaml", settings)}
				e.Deploy(helm.New(e.Scope(), v))
				assert.Equal(t, fmt.Sprint("g", i), shortNameOfGadgets(t, e))
				requireIdle(t, e, func() *helm.Chart { return helm.New(e.Scope(), v) })
			}
		})
	}
}

func TestAnObjectThatIsAlsoAHookComesEarlyAndStays(t *testing.T) {
	e := fixture.New(t, cp)
	asHook := func(obj string) string {
		return strings.Replace(obj, "metadata: {", "metadata: {annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-succeeded}, ", 1)
	}
	v := helm.Values{Name: "small", ClusterWide: true, Chart: chartOf(
		"templates/account.yaml", stray+"\n---\n"+asHook(stray), "templates/job.yaml", workJob("helm.sh/hook: pre-install"),
		"crds/gadgets.yaml", gadgets(e, "a"), "templates/gadgets.yaml", asHook(gadgets(e, "a")),
	)}
	build := func() *helm.Chart { return helm.New(e.Scope(), v) }
	start(e, build())
	uid := fixture.Get(e, "stray", &corev1.ServiceAccount{}).UID
	cp.Script(e.Namespace, "work", deploytest.Behavior{})
	for _, v.Values = range []values{nil, {"mode": "upgraded"}} {
		e.Deploy(build())
		requireIdle(t, e, build)
		assert.Equal(t, uid, fixture.Get(e, "stray", &corev1.ServiceAccount{}).UID)
	}
}

func TestARenderIsNoOlderThanTheNodesBeforeIt(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/hook.yaml", workJob("helm.sh/hook: 'post-install,post-upgrade'"), "templates/web.yaml", web(
		`{{ dig "data" "word" "none" (lookup "v1" "ConfigMap" .Release.Namespace "theirs") }} {{ .Capabilities.APIVersions.Has "`+e.Namespace+`.example.com/v1" }}`, ""))
	graph := func(word, more string) *component.Graph {
		s, g := e.Scope(), component.NewGraph()
		before := resources.New(s, resources.Values{Name: "before", YAML: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {word: " + word + "}}\n---\n" + more)})
		g.Add("chart", helm.New(s, helm.Values{Name: "small", Chart: files}), g.Add("before", before))
		return g
	}
	planned := graph("one", "")
	_, err := planned.Permissions(t.Context())
	require.NoError(t, err)
	e.Deploy(planned)
	assert.Equal(t, "one false", podOf(e).Annotations["note"])
	e.Deploy(graph("one", gadgets(e, "a")))
	assert.Equal(t, "one true", podOf(e).Annotations["note"])
	e.Restart()
	e.Deploy(graph("two", gadgets(e, "a")))
	assert.Equal(t, "two true", podOf(e).Annotations["note"])

	e.Tap.Reset()
	e.Deploy(graph("two", gadgets(e, "a")))
	assert.Empty(t, e.Tap.Requests())
	assert.Equal(t, 1, cp.Runs(e.Namespace, "work"))
}

func TestARenderThatMissesAnObjectIsTriedAgain(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/a.yaml", settings+`{{ $_ := required "no database" (lookup "v1" "ConfigMap" .Release.Namespace "db").data }}`)
	err := small(e, files).Deploy(t.Context())
	require.ErrorContains(t, err, "no database")
	assert.False(t, component.IsTerminal(err))
	e.Create(fixture.ConfigMap("db", "host", "db"))
	e.Deploy(small(e, files))
}
