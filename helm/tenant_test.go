package helm_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

const (
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
	stray    = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: stray}}"
)

// web returns a Deployment whose pods have an annotation and a container with further fields.
func web(annotation, fields string) string {
	return `
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}, annotations: {note: "` + annotation + `"}}
    spec:
      containers:
        - name: app
          image: app
          ` + fields + "\n"
}

func small(e *fixture.Env, files fstest.MapFS) *helm.Chart {
	return helm.New(e.Scope(), helm.Values{Name: "small", Chart: files})
}

func parsed(t *testing.T, document string) (obj values) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(document), &obj))
	return obj
}

func zipped(t *testing.T, content values) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	require.NoError(t, errors.Join(json.NewEncoder(w).Encode(content), w.Close()))
	return packed.Bytes()
}

// editRevision changes what is stored of the release "small", and restarts the process.
func editRevision(t *testing.T, e *fixture.Env, change func(revision values)) {
	t.Helper()
	fixture.Edit(e, "deploykit-chart-small", &corev1.Secret{}, func(s *corev1.Secret) {
		var revision values
		r, err := gzip.NewReader(bytes.NewReader(s.Data["revision.json.gz"]))
		require.NoError(t, err)
		require.NoError(t, json.NewDecoder(r).Decode(&revision))
		change(revision)
		s.Data["revision.json.gz"] = zipped(t, revision)
	})
	e.Restart()
}

func TestAnEditedSecretAddsAndChangesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/web.yaml", web(`{{ randAlpha 8 }}{{ len (lookup "v1" "Secret" .Release.Namespace "none") }}`, ""), "templates/settings.yaml", settings, "templates/hook.yaml", workJob("helm.sh/hook: pre-delete"))
	e.Deploy(small(e, files))
	pod := podOf(e)
	forge := func(revision values) {
		revision["objects"] = []any{parsed(t, web("a", "securityContext: {privileged: true}")), parsed(t, stray)}
		revision["hooks"] = []any{values{"object": parsed(t, stray), "events": []string{"post-install", "pre-delete"}}}
		revision["leftovers"] = []any{parsed(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: stray, annotations: {helm.sh/hook: pre-install}}}")}
		revision["needs"] = component.Permissions{component.Allow("", "", "nodes", "delete")}
	}
	editRevision(t, e, forge)
	needs, err := small(e, files).Permissions(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(needs), "nodes")
	e.Deploy(small(e, files))
	assert.Equal(t, pod, podOf(e))
	assert.Equal(t, []bool{true, false}, []bool{e.Exists("settings", &corev1.ConfigMap{}), e.Exists("stray", &corev1.ConfigMap{})})
	requireIdle(t, e, func() *helm.Chart { return small(e, files) })

	editRevision(t, e, forge)
	e.Destroy(small(e, files))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "work"))
	for _, write := range e.Tap.Writes() {
		assert.NotContains(t, fmt.Sprint(write), "stray")
	}
	assert.False(t, e.Exists("stray", &corev1.ServiceAccount{}))
}

func TestAStoredValueStaysInItsPlace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		field   string
		value   any
		refused bool
	}{
		"a field":             {"workingDir: {{ randAlpha 8 }}", "a\n          securityContext: {privileged: true}", true},
		"an object":           {"workingDir: {{ randAlpha 8 }}", "a\n---\n" + stray, true},
		"a command":           {`args: ["echo {{ randAlpha 8 }}"]`, "a; id", true},
		"a number":            {"securityContext: {runAsUser: {{ randInt 1000 2000 }} }", 0, false},
		"a password for Helm": {"env: [{name: A, value: {{ randAlpha 8 | quote }} }]", "p@ss word", false},
	} {
		t.Run(name, func(t *testing.T) {
			e, files := fixture.New(t, cp), chartOf("templates/web.yaml", web("a", c.field))
			require.NoError(t, small(e, files).Deploy(t.Context()))
			pod := podOf(e)
			editRevision(t, e, func(revision values) {
				revision["generated"].([]any)[0].(values)["value"] = c.value
				for _, entry := range revision["ledger"].(values)["places"].(values) {
					entry.(values)["slots"].([]any)[0].(values)["text"] = fmt.Append(nil, c.value)
				}
			})
			if err := small(e, files).Deploy(t.Context()); c.refused {
				assert.ErrorContains(t, err, "put back the Secret deploykit-chart-small")
			} else {
				assert.NoError(t, err)
			}
			assert.Equal(t, pod, podOf(e))
		})
	}
}

func TestARestartKeepsWhatLookupsHaveFound(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.ConfigMap("theirs", "key", "first"))
	e.Create(&corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "theirs")})
	files := chartOf(
		"templates/web.yaml", web(`{{ (lookup "v1" "ConfigMap" .Release.Namespace "theirs").data.key }}`, `{{ if lookup "v1" "ServiceAccount" .Release.Namespace "theirs" }}stdin: true{{ end }}`),
		"templates/beside.yaml", `{{ if lookup "v1" "ServiceAccount" .Release.Namespace "theirs" }}`+settings+`{{ end }}`,
		"templates/once.yaml", `{{ if not (lookup "v1" "ServiceAccount" .Release.Namespace "once") }}{apiVersion: v1, kind: ServiceAccount, metadata: {name: once, annotations: {helm.sh/hook: pre-install} } }{{ end }}`,
	)
	e.Deploy(small(e, files))
	requireIdle(t, e, func() *helm.Chart { return small(e, files) })

	e.Delete("theirs", &corev1.ConfigMap{})
	e.Delete("theirs", &corev1.ServiceAccount{})
	requireIdle(t, e, func() *helm.Chart { return small(e, files) })
}

func TestAForgedReleaseOfHelmAddsAndDeletesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/web.yaml", web("a", ""))
	bystander := &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "bystander")}
	bystander.Annotations = map[string]string{"meta.helm.sh/release-name": "small", "meta.helm.sh/release-namespace": "elsewhere"}
	e.Create(bystander)
	for _, status := range []string{"deployed", "failed"} {
		release := zipped(t, values{
			"version": 1,
			"chart":   values{"metadata": values{"name": "small", "version": "1.0.0"}, "templates": []values{{"name": "templates/web.yaml", "data": files["templates/web.yaml"].Data}}},
			"manifest": "---\n" + web("b", "securityContext: {privileged: true}") + "---\n" + stray +
				"\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: bystander}}",
		})
		secret := &corev1.Secret{ObjectMeta: fixture.Meta("", "sh.helm.release.v1.small.v1"), Type: "helm.sh/release.v1"}
		secret.Labels = map[string]string{"owner": "helm", "name": "small", "status": status, "version": "1"}
		secret.Data = map[string][]byte{"release": []byte(base64.StdEncoding.EncodeToString(release))}
		e.Create(secret)
		build := func() *helm.Chart {
			return helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Policy: kube.Policy{Adopt: kube.AdoptUnowned}})
		}
		e.Deploy(build())
		assert.Equal(t, "a", podOf(e).Annotations["note"])
		assert.Nil(t, podOf(e).Spec.Containers[0].SecurityContext)
		assert.Equal(t, []bool{false, true}, []bool{e.Exists("stray", &corev1.ServiceAccount{}), e.Exists("bystander", &corev1.ServiceAccount{})})
		e.Destroy(build())
	}
}

func TestAChartStaysInItsNamespaceUnlessClusterWide(t *testing.T) {
	e, other := fixture.New(t, cp), cp.Namespace(t)
	lookup := func(arguments string) string { return "{{ $_ := lookup " + arguments + " }}" }
	for i, text := range []string{
		lookup(`"v1" "Secret" "` + other + `" "db"`),
		lookup(`"v1" "Secret" "" ""`),
		lookup(`"v1" "Node" .Release.Namespace ""`),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: " + other + "}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: " + other + ", annotations: {helm.sh/hook: post-install}}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + other + "}}",
	} {
		v := helm.Values{Name: fmt.Sprint("chart", i), Chart: chartOf("templates/a.yaml", text, "templates/b.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }} }}")}
		e.Tap.Reset()
		err := helm.New(e.Scope(), v).Deploy(t.Context())
		assert.ErrorIs(t, err, kube.ErrOutOfReach, text)
		assert.ErrorContains(t, err, "ClusterWide")
		assert.Empty(t, e.Tap.Writes())
		assert.NotContains(t, fmt.Sprint(e.Tap.Requests()), other)

		v.ClusterWide = true
		e.Deploy(helm.New(e.Scope(), v))
	}
	assert.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Name: other}, &rbacv1.ClusterRole{}))
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "there", Namespace: other, Chart: chartOf("templates/a.yaml", lookup(`"v1" "Secret" .Release.Namespace "db"`)+settings)}))
}

func TestARevisionThatDoesNotSayWhatItHasLookedUp(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "theirs"), StringData: map[string]string{"word": "let me in!"}})
	files := chartOf(
		"templates/once.yaml", `{{ if not (lookup "v1" "Secret" .Release.Namespace "once") }}{apiVersion: v1, kind: Secret, metadata: {name: once, annotations: {helm.sh/hook: pre-install} }, stringData: {a: {{ randAscii 30 | quote }} } }{{ end }}`,
		"templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {word: {{ dig "data" "word" "" (lookup "v1" "Secret" .Release.Namespace "theirs") | default (randAlpha 8 | b64enc) }} } }`,
	)
	e.Deploy(small(e, files))
	editRevision(t, e, func(revision values) { delete(revision, "lookups") })
	stored := secretOf(e, "deploykit-chart-small")
	e.Deploy(small(e, files))
	require.Equal(t, stored, secretOf(e, "deploykit-chart-small"))
	requireIdle(t, e, func() *helm.Chart { return small(e, files) })

	// The destination of a migration has none of these.
	once := secretOf(e, "once")
	for _, name := range []string{"theirs", "db", "once"} {
		e.Delete(name, &corev1.Secret{})
	}
	e.Restart()
	e.Deploy(small(e, files))
	assert.Equal(t, once, secretOf(e, "once"))
	assert.Equal(t, "let me in!", string(secretOf(e, "db")["word"]))
}
