// Package rbac keeps a ServiceAccount, a Role and their RoleBinding, or the cluster-wide equivalents.
//
// The account or the role can be one that exists already. Kubernetes lets the operator grant only the rules that the
// operator holds itself, so the component's Permissions include those rules.
package rbac

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes an account and its rights. With neither Rules nor ExistingRole there is only the account.
type Values struct {
	// Name names the account, the role and the binding. With ClusterWide, take it from Scope.ClusterName.
	Name string
	// Namespace is the account's, and where the rights hold. The default is the scope's.
	Namespace string
	// AccountName, RoleName and BindingName replace Name for one object, such as to adopt it.
	AccountName, RoleName, BindingName string
	// ExistingAccount says that the account is someone else's: it is given the rights, and left alone.
	ExistingAccount bool
	// Rules become a Role. The operator must hold them itself.
	Rules []rbacv1.PolicyRule
	// ExistingRole is bound in place of Rules. Its Kind is Role or ClusterRole.
	ExistingRole rbacv1.RoleRef
	// ClusterWide makes the rights hold in all namespaces, through a ClusterRole and a ClusterRoleBinding.
	ClusterWide bool
	Labels      map[string]string
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Shared lets several owners use one account. A binding is replaced when its role changes,
	// whatever Policy.Replace says.
	Policy kube.Policy
}

// RBAC keeps a service account, a role and their binding.
type RBAC struct {
	*kube.Component
	account string
}

// New returns the component.
func New(s *kube.Scope, v Values) *RBAC {
	v.Namespace = cmp.Or(v.Namespace, s.Namespace())
	v.AccountName, v.RoleName, v.BindingName = cmp.Or(v.AccountName, v.Name), cmp.Or(v.RoleName, v.Name), cmp.Or(v.BindingName, v.Name)
	return &RBAC{account: v.AccountName, Component: s.Declare(kube.Definition{
		Name:    names.Component("rbac", s.Namespace(), v.Namespace, v.Name),
		Objects: v.objects(),
		Patches: v.Patches,
		Err:     v.check(),
	})}
}

// AccountName returns the name to put in a pod's serviceAccountName.
func (r *RBAC) AccountName() string { return r.account }

func (v *Values) objects() []kube.Desired {
	var objects []client.Object
	if !v.ExistingAccount {
		objects = append(objects, &corev1.ServiceAccount{ObjectMeta: v.metadata(v.AccountName)})
	}
	role := v.ExistingRole
	switch {
	case role.Name != "":
	case len(v.Rules) == 0:
		return v.Policy.For(objects...)
	case v.ClusterWide:
		role = rbacv1.RoleRef{Kind: "ClusterRole", Name: v.RoleName}
		objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: v.metadata(v.RoleName), Rules: v.Rules})
	default:
		role = rbacv1.RoleRef{Kind: "Role", Name: v.RoleName}
		objects = append(objects, &rbacv1.Role{ObjectMeta: v.metadata(v.RoleName), Rules: v.Rules})
	}

	role.APIGroup = rbacv1.GroupName
	subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: v.Namespace, Name: v.AccountName}}
	binding := kube.Desired{Object: &rbacv1.RoleBinding{ObjectMeta: v.metadata(v.BindingName), RoleRef: role, Subjects: subjects}, Policy: v.Policy}
	if v.ClusterWide {
		binding.Object = &rbacv1.ClusterRoleBinding{ObjectMeta: v.metadata(v.BindingName), RoleRef: role, Subjects: subjects}
	}
	binding.Policy.Replace = true
	return append(v.Policy.For(objects...), binding)
}

func (v *Values) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: v.Namespace, Name: name, Labels: v.Labels}
}

var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (v *Values) check() error {
	if err := cmp.Or(
		check.Required("Name", v.Name),
		check.Required("Namespace", v.Namespace),
		check.Name("AccountName", v.AccountName, validation.DNS1123SubdomainMaxLength),
		v.checkExistingRole(),
		honoured.Check("rbac", v.Policy),
	); err != nil {
		return err
	}
	for i, rule := range v.Rules {
		field := fmt.Sprintf("Rules[%d]", i)
		switch forURLs := len(rule.NonResourceURLs) > 0; {
		case len(rule.Verbs) == 0:
			return component.Invalid(field+".Verbs", "must not be empty")
		case forURLs && (!v.ClusterWide || len(rule.Resources) > 0):
			return component.Invalid(field+".NonResourceURLs", "need ClusterWide, and a rule of their own")
		case !forURLs && len(rule.APIGroups) == 0:
			return component.Invalid(field+".APIGroups", `must not be empty; the core group is ""`)
		case !forURLs && len(rule.Resources) == 0:
			return component.Invalid(field+".Resources", "must not be empty")
		}
	}
	return nil
}

func (v *Values) checkExistingRole() error {
	switch role := v.ExistingRole; {
	case role == rbacv1.RoleRef{}:
		return nil
	case len(v.Rules) > 0:
		return component.Invalid("ExistingRole", "cannot be set together with Rules")
	case role.Kind != "ClusterRole" && (role.Kind != "Role" || v.ClusterWide):
		return component.Invalid("ExistingRole.Kind", "must be ClusterRole or, without ClusterWide, Role")
	default:
		return check.Required("ExistingRole.Name", role.Name)
	}
}
