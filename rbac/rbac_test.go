package rbac_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
)

var readPods = []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}

// limitedOperator may manage RBAC, but holds only readPods to grant.
func limitedOperator(t *testing.T, e *fixture.Env) {
	t.Helper()
	needs, err := rbac.New(e.Scope(), rbac.Values{Name: "backup", Rules: readPods}).Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))
}

func TestABindingIsReplacedForANewRoleUnlessThatWouldBeRefused(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&rbacv1.Role{ObjectMeta: fixture.Meta("", "mighty"), Rules: []rbacv1.PolicyRule{fixture.Rule("", "secrets", "get")}})
	limitedOperator(t, e)
	role := func() string { return fixture.Get(e, "backup", &rbacv1.RoleBinding{}).RoleRef.Name }
	e.Deploy(rbac.New(e.Scope(), rbac.Values{Name: "backup", Rules: readPods}))

	e.Eventually("the server has seen the new role", func() bool {
		return rbac.New(e.Scope(), rbac.Values{Name: "backup", RoleName: "second", Rules: readPods}).Deploy(t.Context()) == nil
	})
	assert.Equal(t, "second", role())
	assert.False(t, e.Exists("backup", &rbacv1.Role{}))

	err := rbac.New(e.Scope(), rbac.Values{Name: "backup", ExistingRole: rbacv1.RoleRef{Kind: "Role", Name: "mighty"}}).Deploy(t.Context())
	assert.True(t, apierrors.IsForbidden(err), err)
	assert.Equal(t, "second", role())
	assert.True(t, e.Exists("second", &rbacv1.Role{}))
}

func TestGrantingWhatWeLackListsTheRulesAndStopsDependants(t *testing.T) {
	e := fixture.New(t, cp)
	limitedOperator(t, e)
	g, started := component.NewGraph(), false
	access := g.Add("rbac", rbac.New(e.Scope(), rbac.Values{Name: "backup", Rules: []rbacv1.PolicyRule{fixture.Rule("", "secrets", "list")}}))
	g.Add("dependant", component.Funcs{DeployFunc: func(context.Context) error { started = true; return nil }}, access)
	assert.ErrorContains(t, g.Deploy(t.Context()), `Resources:["secrets"], Verbs:["list"]`)
	assert.False(t, started)
}

func TestASharedAccountStaysUntilItsLastOwnerLeaves(t *testing.T) {
	e := fixture.New(t, cp)
	// Another process, whose cache does not hear of the first one's writes.
	other := fixture.NewSerial(t, cp)
	shared := func(in *fixture.Env, owner string) *rbac.RBAC {
		return rbac.New(in.Cluster.Scope(e.Namespace, owner), rbac.Values{Name: "shared", Policy: kube.Policy{Shared: true}})
	}
	exists := func() bool { return e.Exists("shared", &corev1.ServiceAccount{}) }

	e.Deploy(shared(e, "a"))
	e.Deploy(shared(other, "b"))
	e.Destroy(shared(e, "a"))
	assert.True(t, exists())

	e.Deploy(shared(e, "a"))
	e.Tap.Before(1, func() { other.Destroy(shared(other, "b")) })
	e.Destroy(shared(e, "a"))
	assert.False(t, exists(), "both left at once")

	e.Deploy(shared(e, "a"))
	e.Tap.Before(1, func() { other.Deploy(shared(other, "b")) })
	e.Destroy(shared(e, "a"))
	assert.True(t, exists(), "one joined as the last was leaving")
}

func TestAnAdoptedSharedAccountIsKept(t *testing.T) {
	e := fixture.New(t, cp)
	old := client.FieldOwner("old-operator")
	e.Create(&corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "backup")}, old)
	e.Create(&rbacv1.Role{ObjectMeta: fixture.Meta("", "backup"), Rules: readPods}, old)
	uid := fixture.Get(e, "backup", &corev1.ServiceAccount{}).UID
	holder := func(owner string) *rbac.RBAC {
		policy := kube.Policy{Shared: true, AdoptFrom: []string{"old-operator"}}
		return rbac.New(e.Cluster.Scope(e.Namespace, owner), rbac.Values{Name: "backup", Rules: readPods, Policy: policy})
	}
	e.Deploy(holder("a"))
	e.Deploy(holder("b"))
	e.Destroy(holder("a"))
	e.Destroy(holder("b"))
	assert.Equal(t, uid, fixture.Get(e, "backup", &corev1.ServiceAccount{}).UID)
	assert.False(t, e.Exists("backup", &rbacv1.RoleBinding{}), "this one was not adopted")
}

func TestAnExistingAccountGetsRightsAndIsLeftAlone(t *testing.T) {
	e := fixture.New(t, cp)
	account := &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "app")}
	e.Create(account)
	c := rbac.New(e.Scope(), rbac.Values{Name: "backup", AccountName: "app", ExistingAccount: true, Rules: readPods})
	e.Deploy(c)
	assert.Equal(t, []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: e.Namespace, Name: c.AccountName()}}, fixture.Get(e, "backup", &rbacv1.RoleBinding{}).Subjects)
	e.Destroy(c)
	assert.Equal(t, account.ResourceVersion, fixture.Get(e, "app", &corev1.ServiceAccount{}).ResourceVersion)
}

func TestBadValuesNameTheirField(t *testing.T) {
	e := fixture.New(t, cp)
	for field, values := range map[string]rbac.Values{
		"Name":                     {},
		"AccountName":              {Name: "a", AccountName: "Not Valid"},
		"Rules[0].APIGroups":       {Name: "a", Rules: []rbacv1.PolicyRule{{Verbs: []string{"get"}}}},
		"Rules[0].NonResourceURLs": {Name: "a", Rules: []rbacv1.PolicyRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/"}}}},
		"ExistingRole":             {Name: "a", Rules: readPods, ExistingRole: rbacv1.RoleRef{Kind: "Role", Name: "r"}},
		"ExistingRole.Kind":        {Name: "a", ClusterWide: true, ExistingRole: rbacv1.RoleRef{Kind: "Role", Name: "r"}},
	} {
		assert.ErrorContains(t, rbac.New(e.Scope(), values).Deploy(t.Context()), ": "+field+": ")
	}
	assert.Empty(t, e.Tap.Writes())
}
