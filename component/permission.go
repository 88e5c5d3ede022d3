package component

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// PermissionLister lists the RBAC rules that a component needs for all its verbs. The rules that it
// grants to others are among them, since Kubernetes lets nobody grant more than they hold.
type PermissionLister interface {
	Permissions(context.Context) (Permissions, error)
}

// Permission is a rule that is needed in one namespace or, if that is empty, in the whole cluster.
type Permission struct {
	Namespace string
	rbacv1.PolicyRule
	// Target is empty if the operator needs the rule, and otherwise names the target whose identity does.
	Target string
}

// Allow returns the permission to use verbs on a resource.
func Allow(namespace, group, resource string, verbs ...string) Permission {
	return Permission{
		Namespace:  namespace,
		PolicyRule: rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs},
	}
}

// Permissions is a list of needed rules. It may repeat itself.
type Permissions []Permission

// In returns the permissions needed in a namespace; for "", those needed cluster-wide.
func (p Permissions) In(namespace string) Permissions {
	return slices.DeleteFunc(slices.Clone(p), func(one Permission) bool { return one.Namespace != namespace })
}

// Targets returns the targets that have permissions, sorted.
func (p Permissions) Targets() []string {
	names := sets.New[string]()
	for _, one := range p {
		names.Insert(one.Target)
	}
	return sets.List(names.Delete(""))
}

// Of returns the permissions of a target's identity as if they were the operator's, to make that identity's role from.
func (p Permissions) Of(target string) (of Permissions) {
	for _, one := range p {
		if one.Target == target {
			one.Target = ""
			of = append(of, one)
		}
	}
	return of
}

// Rules returns the operator's rules of all namespaces, merged to one per resource and sorted.
func (p Permissions) Rules() []rbacv1.PolicyRule {
	type target struct{ url, group, resource, name string }
	verbs := map[target]sets.Set[string]{}
	grant := func(t target, more []string) { verbs[t] = verbs[t].Union(sets.New(more...)) }
	for _, one := range p.Of("") {
		names := one.ResourceNames
		if len(names) == 0 {
			names = []string{""}
		}
		for _, url := range one.NonResourceURLs {
			grant(target{url: url}, one.Verbs)
		}
		for _, group := range one.APIGroups {
			for _, resource := range one.Resources {
				for _, name := range names {
					grant(target{group: group, resource: resource, name: name}, one.Verbs)
				}
			}
		}
	}

	var rules []rbacv1.PolicyRule
	for _, t := range slices.SortedFunc(maps.Keys(verbs), func(a, b target) int {
		return cmp.Or(strings.Compare(a.url, b.url), strings.Compare(a.group, b.group),
			strings.Compare(a.resource, b.resource), strings.Compare(a.name, b.name))
	}) {
		rule := rbacv1.PolicyRule{Verbs: sets.List(verbs[t])}
		if t.url != "" {
			rule.NonResourceURLs = []string{t.url}
		} else {
			rule.APIGroups, rule.Resources = []string{t.group}, []string{t.resource}
		}
		if t.name != "" {
			rule.ResourceNames = []string{t.name}
		}
		rules = append(rules, rule)
	}
	return rules
}

// Role returns a Role with the rules needed in namespace, ready to be printed as YAML.
func (p Permissions) Role(namespace, name string) *rbacv1.Role {
	return &rbacv1.Role{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Rules:      p.In(namespace).Rules(),
	}
}

// ClusterRole returns a ClusterRole with all rules, for an operator that serves every namespace.
func (p Permissions) ClusterRole(name string) *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Rules:      p.Rules(),
	}
}
