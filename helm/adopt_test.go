package helm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

var adopting = kube.Policy{Adopt: kube.AdoptUnowned}

// helmUpgrade has the real helm install or upgrade the release "small".
func helmUpgrade(t *testing.T, e *fixture.Env, files fstest.MapFS) error {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "small")
	require.NoError(t, os.CopyFS(dir, files))
	out, err := realHelm(t)("upgrade", "--install", "small", dir, "--namespace", e.Namespace)
	t.Log(out)
	return err
}

func adopter(e *fixture.Env, files fstest.MapFS) *helm.Chart {
	return helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Policy: adopting})
}

func TestAnAdoptionLearnsFromWhatIsLive(t *testing.T) {
	t.Parallel()
	files := chartOf("templates/db.yaml", keptByLookup, "templates/hook.yaml", workJob("helm.sh/hook: pre-upgrade"), "templates/keys.yaml", `
{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {helm.sh/hook: pre-install} }, stringData: {key: {{ uuidv4 }} } }
---
{{ if .Release.IsInstall }}{apiVersion: v1, kind: Secret, metadata: {name: once, annotations: {helm.sh/hook: post-install} }, stringData: {key: {{ uuidv4 }} } }{{ end }}
---
{apiVersion: v1, kind: Secret, metadata: {name: url}, stringData: {url: "db://app:{{ randAlphaNum 16 | lower }}@db"} }`)
	for name, then := range map[string]func(*testing.T, *fixture.Env){
		"an upgrade": func(t *testing.T, e *fixture.Env) { require.NoError(t, helmUpgrade(t, e, files)) },
		"a failed upgrade": func(t *testing.T, e *fixture.Env) {
			cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1})
			require.Error(t, helmUpgrade(t, e, files))
			cp.Script(e.Namespace, "work", deploytest.Behavior{})
		},
		"no revision": func(_ *testing.T, e *fixture.Env) { e.Delete("sh.helm.release.v1.small.v1", &corev1.Secret{}) },
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			require.NoError(t, helmUpgrade(t, e, files))
			then(t, e)
			secrets := func(e *fixture.Env) []map[string][]byte {
				return []map[string][]byte{secretOf(e, "db"), secretOf(e, "key"), secretOf(e, "once"), secretOf(e, "url")}
			}
			inUse := secrets(e)
			e.Deploy(adopter(e, files))
			assert.Equal(t, inUse, secrets(e))
			live(t, e, helm.Values{Chart: files, Policy: adopting}, func(e *fixture.Env) { assert.Equal(t, inUse, secrets(e)) })
		})
	}
}

func TestAnAdoptedHookIsRemovedAndRunsAtAReinstall(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/settings.yaml", settings, "templates/hook.yaml", workJob("helm.sh/hook: post-install"))
	require.NoError(t, helmUpgrade(t, e, files))
	e.Deploy(adopter(e, files))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "work"))
	e.Destroy(adopter(e, files))
	assert.False(t, e.Exists("work", &batchv1.Job{}))
	e.Deploy(adopter(e, files))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "work"))
}

func TestAnAdoptionNoticesAnotherSubchart(t *testing.T) {
	e := fixture.New(t, cp)
	with := func(note string) fstest.MapFS {
		return chartOf("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}", "charts/web/templates/web.yaml", web(note, ""))
	}
	require.NoError(t, helmUpgrade(t, e, with("old")))
	e.Deploy(adopter(e, with("new")))
	assert.Equal(t, "new", podOf(e).Annotations["note"])
}

func TestAnAdoptionRemovesOnlyTheInstallersFields(t *testing.T) {
	e, old := fixture.New(t, cp), fixture.ConfigMap("settings", "old", "a", "emptied", "a")
	old.Annotations = map[string]string{"meta.helm.sh/release-name": "small", "meta.helm.sh/release-namespace": e.Namespace}
	e.Create(old, client.FieldOwner("an-installer"))
	fixture.EditAs(e, "a-user", "settings", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["theirs"] = "b" })
	e.Deploy(adopter(e, chartOf("templates/settings.yaml", strings.Replace(settings, "}}", "}, data: {new: c, emptied: ''}}", 1))))
	assert.Equal(t, map[string]string{"theirs": "b", "new": "c", "emptied": ""}, fixture.Get(e, "settings", &corev1.ConfigMap{}).Data)
}

func TestAnAdoptionThatIsInterruptedAndThenChangedRemovesWhatIsDropped(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/settings.yaml", settings, "templates/stray.yaml", stray)
	require.NoError(t, helmUpgrade(t, e, files))
	refusing := kube.WithMutator(func(_ context.Context, obj *unstructured.Unstructured) error {
		if obj.GetName() == "stray" {
			return errors.New("interrupted")
		}
		return nil
	})
	require.ErrorContains(t, helm.New(e.Scope(refusing), helm.Values{Name: "small", Chart: files, Policy: adopting}).Deploy(t.Context()), "interrupted")
	e.Deploy(adopter(e, chartOf("templates/settings.yaml", settings)))
	assert.False(t, e.Exists("stray", &corev1.ServiceAccount{}))
}
