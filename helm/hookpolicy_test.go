package helm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

func TestAHookDeletesNothingThatIsKeptOrWasRegular(t *testing.T) {
	t.Parallel()
	files := chartOf("templates/a.yaml", stray,
		"templates/b.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {{ toJson .Values.annotations }} } }")
	hook := func(events, policy string) values {
		return values{"annotations": values{"helm.sh/hook": events, "helm.sh/hook-delete-policy": policy}}
	}
	regular := values{"annotations": values{"team": "blue"}}
	for name, first := range map[string]helm.Values{
		"regular": {Values: regular},
		"patched": {Values: regular, Patches: []patch.Patch{{Patch: "metadata: {annotations: {helm.sh/hook: pre-install}}"}}},
		"kept":    {Values: hook("pre-install", "hook-succeeded"), Policy: kube.Policy{Keep: kube.KeepAlways}},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			first.Name, first.Chart = "small", files
			e.Deploy(helm.New(e.Scope(), first))
			uid := fixture.Get(e, "settings", &corev1.ConfigMap{}).UID
			for _, next := range []values{
				hook("post-upgrade", "hook-succeeded"), hook("pre-upgrade", "before-hook-creation"), hook("pre-upgrade,post-upgrade", "hook-succeeded"), regular,
			} {
				e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Chart: files, Values: next, Policy: first.Policy}))
				assert.Equal(t, uid, fixture.Get(e, "settings", &corev1.ConfigMap{}).UID, next)
			}
		})
	}
}
