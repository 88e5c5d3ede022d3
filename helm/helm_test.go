package helm_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

func TestTheLifeOfARelease(t *testing.T) {
	e := fixture.New(t, cp)
	plan, err := shop(e.Scope(), nil).Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "Deployment "+e.Namespace+"/shop created")
	needs, err := shop(e.Scope(), nil).Permissions(t.Context())
	require.NoError(t, err)
	require.Empty(t, e.Tap.Writes())

	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))
	e.Deploy(shop(e.Scope(), values{"limit": 1_000_000, "cache": map[string]bool{"enabled": true}}))
	assert.Equal(t, []int{1, 1, 0, 0, 0}, runs(e))
	assert.Equal(t, map[string]string{"limit": "1000000", "modern": "true"}, fixture.Get(e, "shop", &corev1.ConfigMap{}).Data)
	assert.True(t, e.Exists("shop-cache", &corev1.ConfigMap{}))
	assert.False(t, e.Exists("prepare", &batchv1.Job{}))
	secret, pod := secretOf(e, "shop"), podOf(e)

	e.Deploy(shop(e.Scope(), nil))
	assert.Equal(t, []int{2, 1, 0, 0, 0}, runs(e))
	assert.False(t, e.Exists("shop-cache", &corev1.ConfigMap{}))
	assert.Equal(t, pod, podOf(e), "the checksum of the random values stays")
	requireIdle(t, e, func() *helm.Chart { return shop(e.Scope(), nil) })

	// A new call comes before the others, and must not take their values.
	e.Deploy(shop(e.Scope(), values{"admin": true}))
	assert.Subset(t, secretOf(e, "shop"), secret)
	assert.NotEqual(t, secret["password"], secretOf(e, "shop")["admin"])

	for range 2 {
		e.Tap.Reset()
		e.Destroy(shop(e.Scope(), values{"limit": "bad"}))
	}
	assert.Empty(t, e.Tap.Writes())
	assert.Equal(t, []int{3, 1, 1, 1, 0}, runs(e))
	assert.Equal(t, []bool{false, false, true}, []bool{e.Exists("shop", &appsv1.Deployment{}), e.Exists("script", &corev1.ConfigMap{}), e.Exists("shop", &corev1.ConfigMap{})})

	e.Deploy(shop(e.Scope(), values{"admin": true}))
	assert.Equal(t, []int{4, 2, 1, 1, 0}, runs(e))
	assert.Subset(t, secretOf(e, "shop"), secret, "a reinstall finds the passwords of the data that was kept")
}

func TestAHookBlocksNoStepAndCanBeRetried(t *testing.T) {
	e := fixture.New(t, cp)
	step := func() (component.Report, error) {
		g := component.NewGraph()
		g.Add("shop", shop(e.Scope(), nil))
		return g.Step(t.Context())
	}
	cp.Script(e.Namespace, "prepare", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	e.Eventually("the status names the pod's trouble", func() bool { report, _ := step(); return report.Reason == "ImagePullBackOff" })
	assert.True(t, e.Exists("script", &corev1.ConfigMap{}), "a lower weight comes first")
	assert.False(t, e.Exists("shop", &appsv1.Deployment{}))

	cp.Script(e.Namespace, "prepare", deploytest.Behavior{ExitCode: 3, Message: "no database"})
	for range 2 {
		err := shop(e.Scope(), nil).Deploy(t.Context())
		require.ErrorContains(t, err, "no database")
		assert.True(t, component.IsTerminal(err))
		assert.False(t, e.Exists("prepare", &batchv1.Job{}))
		e.Restart()
	}
	cp.Script(e.Namespace, "prepare", deploytest.Behavior{})
	require.NoError(t, shop(e.Scope(), nil).Retry(t.Context()))
	e.Eventually("the steps finish", func() bool { report, _ := step(); return report.Done })
	assert.Equal(t, []int{2, 1, 0, 0, 0}, runs(e))
}

func TestWhatDiffersBetweenRendersComesToRest(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.ConfigMap("theirs", "key", "first"))
	chart := chartOf("templates/all.yaml", `
{{- $ca := genCA "ca" 30 }}{{ $pair := genSignedCert "web" nil (list .Values.host) 30 $ca }}
apiVersion: v1
kind: Secret
metadata: {name: made}
stringData:
  ca: {{ $ca.Cert | quote }}
  crt: {{ $pair.Cert | quote }}
  login: {{ htpasswd "admin" (randAlpha 8 | upper) | quote }}
  rest: {{ list now (randInt 0 1000000) uuidv4 (keys (dict "a" 1 "b" 2 "c" 3)) | toJson | quote }}
  found: {{ (lookup "v1" "ConfigMap" .Release.Namespace "theirs").data.key }}
  absent: {{ list (lookup "v1" "Service" .Release.Namespace "none") (lookup "none.example.com/v1" "None" "" "") | toJson | quote }}
`)
	build := func(host string) *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "made", Chart: chart, Values: values{"host": host}})
	}
	needs, err := build("a").Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))
	e.Deploy(build("a"))
	first := secretOf(e, "made")
	assert.Equal(t, "first [{},{}]", fmt.Sprintf("%s %s", first["found"], first["absent"]))
	requireIdle(t, e, func() *helm.Chart { return build("a") })

	e.Deploy(build("b"))
	second := secretOf(e, "made")
	assert.NotEqual(t, first["crt"], second["crt"])
	second["crt"] = first["crt"]
	assert.Equal(t, first, second)

	e.Delete("deploykit-chart-made", &corev1.Secret{})
	e.Restart()
	assert.ErrorContains(t, build("b").Deploy(t.Context()), "is lost")
}

func TestAGeneratedValueIsHiddenInAPlan(t *testing.T) {
	e := fixture.New(t, cp)
	build := func(key string) *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "a", Values: values{"key": key}, Chart: chartOf(
			"templates/c.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: { {{ .Values.key }}: {{ randAlpha 20 }} }}")})
	}
	e.Deploy(build("old"))
	e.Restart()
	plan, err := build("new").Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "data.new")
	assert.NotContains(t, plan.String(), fixture.Get(e, "c", &corev1.ConfigMap{}).Data["old"])
}

func TestCRDsComeFirstAreUpgradedAndStay(t *testing.T) {
	e := fixture.New(t, cp)
	group := e.Namespace + ".example.com"
	build := func(name, shortName string) *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: name, Policy: kube.Policy{Keep: kube.KeepNever}, Chart: chartOf(
			"crds/gadget.yaml", fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.%s},
				spec: {group: %[1]s, scope: Namespaced, names: {kind: Gadget, plural: gadgets, shortNames: [%s]},
				versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, group, shortName),
			"templates/gadget.yaml", `{{ if .Capabilities.APIVersions.Has "`+group+`/v1/Gadget" }}{apiVersion: `+group+`/v1, kind: Gadget, metadata: {name: {{ .Release.Name }} }}{{ end }}`,
		), Patches: []patch.Patch{{Target: patch.Target{Kind: "Gadget"}, Patch: "metadata: {labels: {a: b}}"}}})
	}
	e.Deploy(build("one", "old"))
	e.Deploy(build("one", "new"))
	e.Deploy(build("two", "new"))
	e.Destroy(build("one", "new"))
	e.Destroy(build("two", "new"))
	crd := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Name: "gadgets." + group}, crd))
	assert.Equal(t, []string{"new"}, crd.Spec.Names.ShortNames)
}

func TestABadChartChangesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	const config = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n"
	linked := chartOf()
	linked["templates/out.yaml"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../outside")}
	for want, v := range map[string]helm.Values{
		"set one of Chart, Archive":     {},
		"gzip":                          {Archive: []byte("this is no archive")},
		"Chart.yaml file is missing":    {Chart: fstest.MapFS{}},
		"small/templates/c.yaml:4":      {Chart: chartOf("templates/c.yaml", config+"{{ .Values.a.b }}")},
		"c.yaml: error converting YAML": {Chart: chartOf("templates/c.yaml", config+"data: [")},
		`function "env" not defined`:    {Chart: chartOf("templates/c.yaml", `{{ env "HOME" }}`)},
		"c.yaml: document 1: kind":      {Chart: chartOf("templates/c.yaml", "apiVersion: v1")},
		"cannot tell its documents":     {Chart: chartOf("templates/c.yaml", strings.ReplaceAll(config+"---\n"+config, "\n", "\r"))},
		"set AllowEmpty":                {Chart: chartOf("templates/c.yaml", "# nothing")},
		"is a symbolic link":            {Chart: linked},
		`kubeVersion is "<1.20"`:        {Chart: chartOf("Chart.yaml", `{apiVersion: v2, name: old, version: 1.0.0, kubeVersion: "<1.20"}`)},
		"run helm dependency build":     {Chart: chartOf("Chart.yaml", `{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: b, version: 1.0.0}]}`)},
		"at '/limit': got string":       {Chart: os.DirFS(shopDir), Values: values{"limit": "many"}},
		"Values: json":                  {Chart: os.DirFS(shopDir), Values: values{"limit": func() {}}},
		"matches no object":             {Chart: os.DirFS(shopDir), Patches: []patch.Patch{{Patch: "kind: Service"}}},
	} {
		v.Name = "bad"
		err := helm.New(e.Scope(), v).Deploy(t.Context())
		assert.ErrorContains(t, err, want)
		assert.True(t, component.IsTerminal(err), want)

		_, planErr := helm.New(e.Scope(), v).Plan(t.Context())
		_, permissionsErr := helm.New(e.Scope(), v).Permissions(t.Context())
		for _, err := range []error{planErr, permissionsErr} {
			assert.Equal(t, 1, strings.Count(fmt.Sprint(err), want), "%s, in: %v", want, err)
		}
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestASchemaFetchesNothingAndValuesStayValues(t *testing.T) {
	e := fixture.New(t, cp)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the chart has reached the network") }))
	defer server.Close()
	const text = "{{ .Release.Name }}\n---\nkind: Secret"
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "a", Values: values{"text": text}, Chart: chartOf(
		"values.schema.json", fmt.Sprintf(`{"$schema": %q, "properties": {"text": {"$ref": "%[1]s/text.json"}}}`, server.URL),
		"templates/c.yaml", "\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: c}\r\ndata: {text: {{ .Values.text | quote }}}",
	)}))
	assert.Equal(t, text, fixture.Get(e, "c", &corev1.ConfigMap{}).Data["text"])
}

func TestConforms(t *testing.T) {
	builder := func(name string, v values) conformance.Builder {
		chart := chartOf("templates/all.yaml", `
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: {{ .Values.mode }} }}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: prepare, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}`)
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			return helm.New(s, helm.Values{Name: name, Chart: chart, Values: v})
		}
	}
	fixture.Conform(t, cp, conformance.Subject{
		Build: builder("small", values{"mode": "a"}), Changed: builder("small", values{"mode": "b"}), Invalid: builder("small", values{"mode": func() {}}), InvalidField: "Values",
	})
}

func TestGeneratedValuesTravelAndNoHookRunsAgain(t *testing.T) {
	source, destination := fixture.New(t, cp), fixture.NewSerial(t, cp)
	source.Deploy(shop(source.Scope(), nil))
	secret := secretOf(source, "shop")
	state := source.Move(shop(source.Scope(), nil))
	source.Destroy(shop(source.Scope(), nil))
	assert.Equal(t, []int{1, 1, 0, 0, 0}, runs(source))

	require.NoError(t, shop(destination.Scope(), nil).Restore(t.Context(), state))
	requireIdle(t, destination, func() *helm.Chart { return shop(destination.Scope(), nil) })
	assert.Equal(t, secret, secretOf(destination, "shop"))
	assert.Equal(t, []int{0, 0, 0, 0, 0}, runs(destination))
	assert.True(t, destination.Exists("script", &corev1.ConfigMap{}))
}
