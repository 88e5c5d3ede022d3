package oci_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/source/oci"
)

// pushShop pushes version 1.0.0 of a chart with the ConfigMap "a". Its .helmignore would drop that from a folder.
func (s *server) pushShop(value string, more ...entry) {
	s.push("1.0.0", chartConfig, s.blob(chartLayer, archive(append(more,
		file("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"), file("shop/.helmignore", "a.yaml"),
		file("shop/templates/a.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {key: "`+value+`"}}`))...)))
}

func (s *server) shop(scope *kube.Scope, values map[string]any) *helm.Chart {
	return helm.New(scope, helm.Values{Name: "shop", Source: oci.New(scope, s.values("1.0.0")), Values: values})
}

func TestAChartIsPinnedUntilItsValuesChange(t *testing.T) {
	e, there, s := fixture.New(t, cp), fixture.NewSerial(t, cp), newServer(t)
	s.pushShop("1")
	e.Deploy(s.shop(e.Scope(), nil))
	s.pushShop("2")
	s.emptyCache()
	require.NoError(t, s.shop(there.Scope(), nil).Restore(t.Context(), e.Move(s.shop(e.Scope(), nil))))
	assert.Equal(t, "1", valueOf(there, "a"))

	there.Restart()
	there.Deploy(s.shop(there.Scope(), nil))
	assert.Empty(t, there.Tap.Writes())
	there.Deploy(s.shop(there.Scope(), map[string]any{"mode": "new"}))
	assert.Equal(t, "2", valueOf(there, "a"))
}

func TestAChartOutlivesAnOutage(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushShop("1")
	e.Deploy(s.shop(e.Scope(), nil))
	s.goDown()
	e.Delete("a", &corev1.ConfigMap{})
	e.Eventually("the drift is repaired", func() bool {
		return assert.NoError(t, s.shop(e.Scope(), nil).Deploy(t.Context())) && e.Exists("a", &corev1.ConfigMap{})
	})

	e.Restart()
	s.emptyCache()
	require.Error(t, s.shop(e.Scope(), nil).Deploy(t.Context()))
	assert.Empty(t, e.Tap.Writes())
	e.Destroy(s.shop(e.Scope(), nil))
	assert.False(t, e.Exists("a", &corev1.ConfigMap{}))
}

func TestDeleteHooksThatCannotBeFetchedCanBeGivenUp(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushShop("1", file("shop/templates/hook.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-delete}}}"))
	e.Deploy(s.shop(e.Scope(), nil))
	s.goDown()
	s.emptyCache()
	e.Restart()
	require.ErrorContains(t, s.shop(e.Scope(), nil).Destroy(t.Context()), "AbandonExternal")
	e.Destroy(s.shop(e.Scope(kube.AbandonExternal()), nil))
	assert.False(t, e.Exists("a", &corev1.ConfigMap{}))
}
