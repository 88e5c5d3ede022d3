package formats_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

var chartFiles = fstest.MapFS{
	"Chart.yaml":  {Data: []byte("{apiVersion: v2, name: shop, version: 1.0.0}")},
	"values.yaml": {Data: []byte("{greeting: hello}")},
	"templates/objects.yaml": {Data: []byte(`
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData:
  password: {{ randAlphaNum 16 | quote }}
  id: {{ uuidv4 | quote }}
  key: {{ genPrivateKey "ed25519" | quote }}
  ca: {{ (genCA "shop" 36500).Cert | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {greeting: {{ .Values.greeting }}, revision: "{{ .Release.Revision }}", upgrade: "{{ .Release.IsUpgrade }}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}, annotations: {nonce: {{ randAlpha 8 | quote }}}}
    spec: {containers: [{name: app, image: "shop:1"}]}
`)},
	"templates/hooks.yaml": {Data: []byte(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: hooks, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-1"}}
{{- range $weight, $hook := list "prepare=pre-install" "migrate=pre-install,pre-upgrade" "announce=post-install" "farewell=pre-delete" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ (split "=" $hook)._0 }}
  annotations: {helm.sh/hook: "{{ (split "=" $hook)._1 }}", helm.sh/hook-weight: "{{ $weight }}"}
spec:
  backoffLimit: 0
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: "task:1"}]}
{{- end }}
`)},
}

func chart(s *kube.Scope, greeting string) *helm.Chart {
	return helm.New(s, helm.Values{Name: "shop", Chart: chartFiles, Values: map[string]any{"greeting": greeting}})
}

func chartWith(greeting string) builder {
	return func(s *kube.Scope) *component.Graph { return graphOf(chart(s, greeting)) }
}

// hookRuns counts the Jobs of a sample too.
func (e *env) hookRuns() map[string]int {
	runs := map[string]int{}
	for _, hook := range []string{"prepare", "migrate", "announce", "farewell"} {
		if n := cp.Runs(e.Namespace, hook); n > 0 {
			runs[hook] = n
		}
	}
	return runs
}

func TestAnInstalledChartKeepsItsGeneratedValues(t *testing.T) {
	e := open(t, "chart-finished", func(e *env) {
		e.settle(chartWith("hello"), ready)
		e.exported = chartWith("hello")(e.Scope())
	})
	e.requireIdle(chartWith("hello"), ready)
	e.deleteJob("prepare")
	e.requireIdle(chartWith("hello"), ready)

	e.settle(chartWith("welcome"), ready)
	assert.Equal(t, map[string]string{"greeting": "welcome", "revision": "2", "upgrade": "true"}, fixture.Get(e.Env, "settings", &corev1.ConfigMap{}).Data)
	assert.Equal(t, map[string]int{"prepare": 1, "migrate": 2, "announce": 1}, e.hookRuns())
	e.assertUndisturbed("Job/prepare", "Job/migrate", "Secret/deploykit-chart-shop")

	there := e.restore(chartWith("hello"), ready)
	assert.Equal(t, e.secret("login"), there.secret("login"))
	assert.Empty(t, there.hookRuns())
}

func TestAnUpgradedChartRunsItsDeleteHooks(t *testing.T) {
	e := open(t, "chart-upgraded", func(e *env) {
		e.settle(chartWith("hello"), ready)
		e.settle(chartWith("welcome"), ready)
	})
	e.requireIdle(chartWith("welcome"), ready)
	e.Destroy(chartWith("welcome")(e.Scope()))
	assert.Equal(t, map[string]int{"prepare": 1, "migrate": 1, "announce": 1, "farewell": 1}, e.hookRuns())
	assert.False(t, e.Exists("settings", &corev1.ConfigMap{}))
}

func TestAChartGoesOnAfterItsRunningHook(t *testing.T) {
	t.Parallel()
	for name, hook := range map[string]string{"chart-pre-hook-running": "migrate", "chart-post-hook-running": "announce"} {
		t.Run(name, func(t *testing.T) {
			build := chartWith("hello")
			e := open(t, name, func(e *env) {
				e.script(hook, deploytest.Behavior{Running: true})
				e.Eventually("the hook starts", func() bool {
					_, err := e.step(t.Context(), build)
					return !assert.NoError(t, err) || cp.Runs(e.Namespace, hook) > 0
				})
				e.awaitActive(hook)
				e.settle(build, waiting)
			})
			e.requireIdle(build, waiting)
			e.script(hook, deploytest.Behavior{})
			e.settle(build, ready)
			assert.Equal(t, map[string]int{"prepare": 1, "migrate": 1, "announce": 1}, e.hookRuns())
			e.assertUndisturbed()
		})
	}
}

func TestAFailedHookRunsAgainOnlyOnRequest(t *testing.T) {
	build := chartWith("hello")
	e := open(t, "chart-hook-failed", func(e *env) {
		e.script("migrate", failing)
		e.settle(build, failed)
		e.exported = build(e.Scope())
	})
	e.requireIdle(build, failed)
	e.deleteJob("migrate")
	e.requireIdle(build, failed)
	_, err := e.step(t.Context(), build)
	require.ErrorContains(t, err, failing.Message)
	assert.Empty(t, e.restore(build, failed).hookRuns())

	e.script("migrate", deploytest.Behavior{})
	require.NoError(t, chart(e.Scope(), "hello").Retry(t.Context()))
	e.settle(build, ready)
	assert.Equal(t, map[string]int{"prepare": 2, "migrate": 2, "announce": 1}, e.hookRuns())
	e.assertUndisturbed("Job/prepare", "Job/migrate")
}
