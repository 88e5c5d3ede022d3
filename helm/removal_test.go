package helm_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAChartThatLooksEmptyRemovesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	hook := workJob("helm.sh/hook: pre-upgrade")
	e.Deploy(small(e, chartOf("templates/a.yaml", settings, "templates/b.yaml", stray, "templates/unused.yaml", "")))
	for _, v := range []helm.Values{
		{Name: "small", Chart: chartOf("templates/hook.yaml", hook)},
		{Name: "small", Chart: chartOf("templates/a.yaml", "", "templates/b.yaml", stray)},
	} {
		assert.ErrorContains(t, helm.New(e.Scope(), v).Deploy(t.Context()), "AllowEmpty")
		assert.True(t, e.Exists("settings", &corev1.ConfigMap{}))
	}
	e.Deploy(helm.New(e.Scope(), helm.Values{Name: "small", Chart: chartOf("templates/hook.yaml", hook), AllowEmpty: true}))
	assert.False(t, e.Exists("settings", &corev1.ConfigMap{}))
}

func TestAChartIsNotPrunedWithoutItsDeleteHooks(t *testing.T) {
	t.Parallel()
	for event, stays := range map[string]bool{"pre-delete": true, "post-delete": true, "post-install": false} {
		t.Run(event, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(small(e, chartOf("templates/a.yaml", settings, "templates/hook.yaml", workJob("helm.sh/hook: "+event))))
			e.Delete("deploykit-chart-small", &corev1.Secret{})
			e.Restart()
			if stays {
				seen, err := e.Scope().Prune(t.Context())
				assert.Contains(t, fmt.Sprint(seen, err), "AbandonExternal")
				require.True(t, e.Exists("settings", &corev1.ConfigMap{}))
			}
			e.Eventually("the chart goes", func() bool {
				s := e.Scope()
				if stays {
					s = e.Scope(kube.AbandonExternal())
				}
				seen, _ := s.Prune(t.Context())
				return seen.Done
			})
			assert.False(t, e.Exists("settings", &corev1.ConfigMap{}))
		})
	}
}

func TestDeleteHooksRunWithADamagedSecret(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/a.yaml", web("{{ randAlpha 8 }}", ""), "templates/hook.yaml", workJob("helm.sh/hook: pre-delete"))
	e.Deploy(small(e, files))
	editRevision(t, e, func(revision values) { revision["hooks"] = []any{values{}} })
	assert.ErrorContains(t, small(e, files).Deploy(t.Context()), "is damaged")
	e.Destroy(small(e, files))
	assert.Equal(t, 1, cp.Runs(e.Namespace, "work"))
}

func TestDeleteHooksThatCannotBeRenderedHoldTheRemoval(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(shop(e.Scope(), nil))
	e.Restart()
	for want, v := range map[string]values{"cannot be rendered": {"limit": "bad"}, "deploy the change first": {"hooks": false}} {
		err := shop(e.Scope(), v).Destroy(t.Context())
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "AbandonExternal")
		assert.True(t, e.Exists("shop", &corev1.Secret{}))
	}
	e.Destroy(shop(e.Scope(kube.AbandonExternal()), values{"limit": "bad"}))
	assert.Equal(t, []int{1, 1, 0, 0, 0}, runs(e))
	assert.False(t, e.Exists("shop", &corev1.Secret{}))
}

func TestDeleteHooksRunAgainAfterARemovalWasCalledOff(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/a.yaml", settings, "templates/hook.yaml", workJob("helm.sh/hook: pre-delete"))
	e.Deploy(small(e, files))
	cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1})
	require.ErrorContains(t, small(e, files).Destroy(t.Context()), "hook has failed")
	cp.Script(e.Namespace, "work", deploytest.Behavior{})
	e.Deploy(small(e, files))
	e.Destroy(small(e, files))
	assert.Equal(t, 2, cp.Runs(e.Namespace, "work"))
}

func TestDeleteHooksDoNotHoldANamespaceThatIsBeingDeleted(t *testing.T) {
	e, files := fixture.New(t, cp), chartOf("templates/a.yaml", settings, "templates/hook.yaml", workJob("helm.sh/hook: pre-delete"))
	e.Deploy(small(e, files))
	require.NoError(t, cp.Client().Delete(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", e.Namespace)}))
	e.Eventually("nothing can be created", func() bool {
		return cp.Client().Create(t.Context(), &corev1.ConfigMap{ObjectMeta: fixture.Meta(e.Namespace, "probe")}, client.DryRunAll) != nil
	})
	e.Destroy(small(e, files))
	assert.False(t, e.Exists("settings", &corev1.ConfigMap{}))
}
