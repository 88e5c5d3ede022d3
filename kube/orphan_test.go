package kube_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestARecordGetsItsOwnerReferenceBackUnlessTheOwnerIsDeleted(t *testing.T) {
	newOwner := func() *corev1.Secret { return &corev1.Secret{ObjectMeta: fixture.Meta("", "shop")} }
	for name, tc := range map[string]struct {
		happens  func(*testing.T, *fixture.Env)
		orphaned bool
	}{
		"the owner lives": {happens: func(*testing.T, *fixture.Env) {}},
		"the owner cannot be read": {happens: func(t *testing.T, e *fixture.Env) {
			e.RestartAs(cp.User(t, e.Namespace, fixture.Rule("", "configmaps", "*")))
		}},
		"the owner is being deleted": {orphaned: true, happens: func(_ *testing.T, e *fixture.Env) {
			fixture.Edit(e, "shop", &corev1.Secret{}, func(s *corev1.Secret) { s.Finalizers = []string{"example.com/hold"} })
			e.Delete("shop", &corev1.Secret{})
		}},
		"the owner is gone": {orphaned: true, happens: func(_ *testing.T, e *fixture.Env) { e.Delete("shop", &corev1.Secret{}) }},
		"the owner is replaced": {orphaned: true, happens: func(_ *testing.T, e *fixture.Env) {
			e.Delete("shop", &corev1.Secret{})
			e.Create(newOwner())
		}},
	} {
		t.Run(name, func(t *testing.T) {
			e, owner := fixture.New(t, cp), newOwner()
			e.Create(owner)
			e.Deploy(set(e.Cluster.ScopeFor(owner), fixture.ConfigMap("settings")))
			fixture.Edit(e, e.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.OwnerReferences = nil })
			e.Restart()
			tc.happens(t, e)

			require.NoError(t, set(e.Cluster.ScopeFor(owner), fixture.ConfigMap("settings")).Deploy(t.Context()))

			orphaned, err := recordops.IsOrphaned(t.Context(), (*scope.Scope)(e.Cluster.ScopeFor(owner, kube.ForTeardown())))
			require.NoError(t, err)
			assert.Equal(t, tc.orphaned, orphaned)
		})
	}
}
