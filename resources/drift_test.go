package resources_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestWhatIsEmptyOnPurposeIsRepaired(t *testing.T) {
	e := fixture.New(t, cp)
	closed := func() *resources.Resources {
		return resources.New(e.Scope(), resources.Values{
			Name: "closed",
			Objects: []client.Object{&networkingv1.NetworkPolicy{
				ObjectMeta: fixture.Meta("", "typed"), Spec: networkingv1.NetworkPolicySpec{Ingress: []networkingv1.NetworkPolicyIngressRule{}},
			}},
			YAML: []byte(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: empty}, rules: []}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: omitted}, rules: null}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: empty}, spec: {podSelector: {}, ingress: []}}`),
		})
	}
	e.Deploy(closed())
	assertAtRest(t, e, closed)
	for _, name := range []string{"empty", "omitted"} {
		fixture.Edit(e, name, &rbacv1.Role{}, func(r *rbacv1.Role) { r.Rules = []rbacv1.PolicyRule{fixture.Rule("", "secrets", "get")} })
	}
	for _, name := range []string{"empty", "typed"} {
		fixture.Edit(e, name, &networkingv1.NetworkPolicy{}, func(p *networkingv1.NetworkPolicy) {
			p.Spec.Ingress = []networkingv1.NetworkPolicyIngressRule{{}}
		})
	}
	e.Restart()
	e.Deploy(closed())
	for _, name := range []string{"empty", "omitted"} {
		assert.Empty(t, fixture.Get(e, name, &rbacv1.Role{}).Rules, name)
	}
	for _, name := range []string{"empty", "typed"} {
		assert.Empty(t, fixture.Get(e, name, &networkingv1.NetworkPolicy{}).Spec.Ingress, name)
	}

	fixture.Edit(e, "empty", &networkingv1.NetworkPolicy{}, func(p *networkingv1.NetworkPolicy) {
		p.Spec.PodSelector = metav1.LabelSelector{MatchLabels: map[string]string{"app": "none"}}
	})
	e.Restart()
	e.Deploy(closed())
	assert.Zero(t, fixture.Get(e, "empty", &networkingv1.NetworkPolicy{}).Spec.PodSelector)
	assertAtRest(t, e, closed)
}

func TestAnObjectMovesToAVersionWithANewDefault(t *testing.T) {
	e := fixture.New(t, cp)
	group := e.Namespace + ".example.com"
	const version = "{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}%s}}}}}}"
	definition := fmt.Sprintf("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: dials.%s}, "+
		"spec: {group: %[1]s, scope: Namespaced, names: {kind: Dial, plural: dials}, versions: [%s, %s]}}",
		group, fmt.Sprintf(version, "v1", false, ""), fmt.Sprintf(version, "v2", true, ", mode: {type: string, default: strict}"))
	dial := func(version string, size int) string {
		return fmt.Sprintf("{apiVersion: %s/%s, kind: Dial, metadata: {name: d}, spec: {size: %d}}", group, version, size)
	}
	require.NoError(t, fromYAML(e.Scope(), kube.Policy{}, definition, dial("v1", 1)).Deploy(t.Context()))
	fixture.Edit(e, "d", parsed(t, dial("v1", 1)), func(u *unstructured.Unstructured) {
		require.NoError(t, unstructured.SetNestedField(u.Object, "yes", "metadata", "labels", "seen"))
	})
	e.Restart()
	require.NoError(t, fromYAML(e.Scope(), kube.Policy{}, definition, dial("v2", 2)).Deploy(t.Context()))
	live := fixture.Get(e, "d", parsed(t, dial("v2", 0)))
	assert.Equal(t, map[string]any{"size": int64(2), "mode": "strict"}, live.Object["spec"])
	assert.Equal(t, "yes", live.GetLabels()["seen"])
}
