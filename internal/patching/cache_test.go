package patching_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/patch"
)

func TestAnEarlierResultGrantsNothing(t *testing.T) {
	privileged := patch.Patch{Patch: `spec: {containers: [{name: app, securityContext: {privileged: true}}]}`}
	_, err := apply("", patch.AllowWiderRights(privileged)...)
	require.NoError(t, err)
	_, err = apply("", privileged)
	require.Error(t, err)

	mount := []patch.Patch{{Patch: `spec: {volumes: [{name: key, secret: {secretName: key}}]}`}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	_, err = patching.Workload(mount, "shop", pod)
	require.NoError(t, err)
	_, err = patching.Workload(mount, "tenant", pod)
	assert.Error(t, err)
}

func TestAnEmptyListIsNotTakenForNone(t *testing.T) {
	appendRule := []patch.Patch{{Patch: `[{op: add, path: /rules/-, value: {apiGroups: [""], resources: [pods], verbs: [get]}}]`}}
	_, err := patching.Typed(patch.AllowWiderRights(appendRule...), &rbacv1.Role{Rules: []rbacv1.PolicyRule{}})
	require.NoError(t, err)
	_, err = patching.Typed(patch.AllowWiderRights(appendRule...), &rbacv1.Role{})
	assert.Error(t, err)
}

func TestAResultFollowsTheObject(t *testing.T) {
	label := []patch.Patch{{Patch: `metadata: {labels: {team: shop}}`}}
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}, Data: map[string]string{}}
	for _, level := range []string{"info", "info", "debug", "info"} {
		settings.Data["level"] = level
		patched, err := patching.Typed(label, settings)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"level": level}, patched.Data)
		assert.Equal(t, map[string]string{"team": "shop"}, patched.Labels)
	}
}
