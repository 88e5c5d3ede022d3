package helm_test

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// keptByLookup has a Secret with a password for each account, which an upgrade insists on finding.
const keptByLookup = `
{{- $old := (lookup "v1" "Secret" .Release.Namespace "db").data }}
{{- if and .Release.IsUpgrade (not $old) }}{{ fail "give the passwords" }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: db}
data:
{{- range .Values.accounts | default (list "admin") }}
  {{ . }}: {{ get ($old | default dict) . | default (randAlphaNum 16 | sha256sum | b64enc) }}
{{- end }}`

// live goes through all that a value must outlive, and checks after each step.
func live(t *testing.T, e *fixture.Env, v helm.Values, check func(*fixture.Env)) {
	t.Helper()
	v.Name = "small"
	build := func(e *fixture.Env) *helm.Chart { return helm.New(e.Scope(), v) }
	upgrade := func(e *fixture.Env, mode string) {
		v.Values = values{"mode": mode}
		e.Deploy(build(e))
		check(e)
		requireIdle(t, e, func() *helm.Chart { return build(e) })
	}
	upgrade(e, "upgraded")
	e.Destroy(build(e))
	upgrade(e, "reinstalled")
	upgrade(e, "upgraded again")

	there := fixture.NewSerial(t, cp)
	require.NoError(t, build(there).Restore(t.Context(), e.Move(build(e))))
	check(there)
	upgrade(there, "migrated")
}

func TestAPasswordThatALookupKeepsBelongsToItsKey(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/db.yaml", keptByLookup)
	deploy := func(accounts ...string) map[string][]byte {
		e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Values: values{"accounts": accounts}}))
		return secretOf(e, "db")
	}
	first, second := deploy("admin"), deploy("metrics", "admin")
	assert.Equal(t, first["admin"], second["admin"])
	assert.NotEqual(t, second["admin"], second["metrics"])
	assert.NotEqual(t, second["metrics"], deploy("guest", "admin")["guest"])
	assert.Equal(t, second, deploy("admin", "metrics"))
	live(t, e, helm.Values{Chart: files}, func(e *fixture.Env) { assert.Equal(t, first, secretOf(e, "db")) })
}

func TestWhatAChartMakesOnlyOnceStaysAndTravels(t *testing.T) {
	t.Parallel()
	const missing = `not (lookup "v1" "Secret" .Release.Namespace "key")`
	for name, c := range map[string]struct{ condition, annotation string }{
		"a hook at the install":   {".Release.IsInstall", "helm.sh/hook: pre-install"},
		"a hook while missing":    {missing, "helm.sh/hook: 'pre-install,pre-upgrade'"},
		"kept, at the install":    {".Release.IsInstall", "helm.sh/resource-policy: keep"},
		"kept, and while missing": {missing, "helm.sh/resource-policy: keep"},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			files := chartOf("templates/settings.yaml", settings, "templates/key.yaml",
				`{{ if `+c.condition+` }}{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {`+c.annotation+`} }, stringData: {key: {{ uuidv4 }} } }{{ end }}`)
			e.Deploy(small(e, files))
			key := secretOf(e, "key")
			live(t, e, helm.Values{Chart: files}, func(e *fixture.Env) { assert.Equal(t, key, secretOf(e, "key")) })
		})
	}
}

func TestAValueFollowsANameThatIsMadeFromTheNamespace(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: "{{ sha256sum .Release.Namespace }}"}, stringData: {key: {{ uuidv4 }} } }`)
	get := func(e *fixture.Env) map[string][]byte {
		return secretOf(e, fmt.Sprintf("%x", sha256.Sum256([]byte(e.Namespace))))
	}
	e.Deploy(small(e, files))
	key := get(e)
	live(t, e, helm.Values{Chart: files}, func(e *fixture.Env) { assert.Equal(t, key, get(e)) })
}

func TestWhatOnlyALookupKeepsStaysAndTravels(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db},
		data: {licence: "{{ .Values.licence | default (dig "data" "licence" "" (lookup "v1" "Secret" .Release.Namespace "db")) }}"} }`)
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Values: values{"licence": "b25jZQ=="}}))
	live(t, e, helm.Values{Chart: files}, func(e *fixture.Env) { assert.Equal(t, "once", string(secretOf(e, "db")["licence"])) })
}

func TestAGivenPasswordStaysButAPlaceholderDoesNot(t *testing.T) {
	e := fixture.New(t, cp)
	files := chartOf("templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {
		admin: {{ .Values.admin | default (randAlpha 16) }}, metrics: {{ if .Values.admin }}unused{{ else }}{{ randAlpha 16 }}{{ end }} } }`)
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Values: values{"admin": "let me in"}}))
	e.Deploy(small(e, files))
	assert.Equal(t, "let me in", string(secretOf(e, "db")["admin"]))
	assert.Len(t, secretOf(e, "db")["metrics"], 16)
}

func TestARefusalNamesThePlaceAndWritesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	with := func(hash string) helm.Values {
		return helm.Values{Name: "small", Chart: chartOf("templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: "{{ uuidv4 | `+hash+` }}"} }`)}
	}
	e.Deploy(helm.New(e.Scope(), with("sha1sum")))
	e.Tap.Reset()
	v := with("sha256sum")
	err := helm.New(e.Scope(), v).Deploy(t.Context())
	assert.ErrorContains(t, err, `"Secret/db:data.key"`)
	assert.True(t, component.IsTerminal(err))
	assert.Empty(t, e.Tap.Writes())

	v.MayChange = []string{"Secret/db:data.key"}
	e.Deploy(helm.New(e.Scope(), v))
	assert.Len(t, secretOf(e, "db")["key"], 64)
}

func TestACertificateIsRenewedWithoutAChange(t *testing.T) {
	t.Parallel()
	const plain = `{{ $c := genSelfSignedCertWithKey "web" nil nil 30 (genPrivateKey "ecdsa") }}
{apiVersion: v1, kind: Secret, metadata: {name: tls, annotations: {} }, data: {crt: {{ b64enc $c.Cert }}, key: {{ b64enc $c.Key }}, word: {{ uuidv4 | b64enc }} } }`
	for name, template := range map[string]string{
		"plain":               plain,
		"a hook":              strings.Replace(plain, "{}", "{helm.sh/hook: pre-install}", 1),
		"only at the install": "{{ if .Release.IsInstall }}" + strings.Replace(plain, "{}", "{helm.sh/hook: pre-install}", 1) + "{{ end }}",
		"immutable":           strings.Replace(plain, "kind: Secret,", "kind: Secret, immutable: true,", 1),
		"kept by lookup": `{{ with (lookup "v1" "Secret" .Release.Namespace "tls").data }}{apiVersion: v1, kind: Secret, metadata: {name: tls}, data: {{ toJson . }} }{{ else }}` +
			plain + `{{ end }}`,
	} {
		t.Run(name, func(t *testing.T) {
			e, clock := fixture.New(t, cp), clocktesting.NewFakePassiveClock(time.Now())
			e.Options.Clock = clock
			e.Restart()
			v := helm.Values{Name: "small", Chart: chartOf("templates/tls.yaml", template, "templates/hook.yaml", workJob("helm.sh/hook: post-upgrade"))}
			build := func() *helm.Chart { return helm.New(e.Scope(), v) }
			e.Deploy(build())
			v.Values = values{"mode": "upgraded"}
			e.Deploy(build())
			first := secretOf(e, "tls")
			for range 2 {
				g := component.NewGraph()
				g.Add("chart", build())
				report, err := g.Step(t.Context())
				require.NoError(t, err)
				assert.InDelta(t, 20*24, report.RetryAfter.Hours(), 1)

				clock.SetTime(clock.Now().Add(report.RetryAfter))
				e.Deploy(build())
				renewed := secretOf(e, "tls")
				pair, err := tls.X509KeyPair(renewed["crt"], renewed["key"])
				require.NoError(t, err)
				assert.WithinDuration(t, clock.Now().Add(30*24*time.Hour), pair.Leaf.NotAfter, time.Minute)
				assert.Equal(t, first["word"], renewed["word"])
				requireIdle(t, e, build)
			}
			assert.Equal(t, 1, cp.Runs(e.Namespace, "work"))
		})
	}
}

func TestARestoreDoesNotOverwriteOtherPasswords(t *testing.T) {
	e, there, files := fixture.New(t, cp), fixture.NewSerial(t, cp), chartOf("templates/db.yaml", keptByLookup)
	e.Deploy(small(e, files))
	there.Deploy(small(there, files))
	there.Destroy(small(there, files))
	state := e.Move(small(e, files))
	require.ErrorContains(t, small(there, files).Restore(t.Context(), state), "has other generated values")
	there.Delete("deploykit-chart-small", &corev1.Secret{})
	there.Restart()
	require.NoError(t, small(there, files).Restore(t.Context(), state))
	assert.Equal(t, secretOf(e, "db"), secretOf(there, "db"))
}

func TestAMigrationBackBringsWhatHasChangedMeanwhile(t *testing.T) {
	e, there := fixture.New(t, cp), fixture.NewSerial(t, cp)
	files := chartOf("templates/db.yaml", `{{ $p := uuidv4 }}{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {helm.sh/hook: "pre-install,pre-upgrade"} },
		stringData: {password: {{ $p }}, hash: "{{ print .Values.user $p | sha256sum }}"} }`)
	build := func(e *fixture.Env, user string) *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Values: values{"user": user}})
	}
	e.Deploy(build(e, "old"))
	first := secretOf(e, "db")
	require.NoError(t, build(there, "old").Restore(t.Context(), e.Move(build(e, "old"))))
	there.Deploy(build(there, "new"))
	require.NoError(t, build(e, "new").Restore(t.Context(), there.Move(build(there, "new"))))
	assert.Equal(t, secretOf(there, "db"), secretOf(e, "db"))
	assert.Equal(t, first["password"], secretOf(e, "db")["password"])
	assert.NotEqual(t, first["hash"], secretOf(e, "db")["hash"])
}

func TestTwoMigrationsWhileSwitchedOffGenerateNothing(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/db.yaml", keptByLookup)
	graph := func(e *fixture.Env, isOn bool) *component.Graph {
		g := component.NewGraph()
		g.Add("chart", component.When(isOn, small(e, files)))
		return g
	}
	e.Deploy(graph(e, true))
	e.Deploy(graph(e, false))
	for range 2 {
		state := e.Move(graph(e, false))
		e = fixture.NewSerial(t, cp)
		require.NoError(t, graph(e, false).Restore(t.Context(), state))
	}
	assert.ErrorContains(t, graph(e, true).Deploy(t.Context()), "generated values are lost")
}
