package kube

import (
	"context"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

var (
	readVerbs   = []string{"get", "list", "watch"}
	injectVerbs = []string{"get", "list", "watch", "patch"}
	ownVerbs    = []string{"get", "list", "watch", "create", "patch", "delete"}
)

// Permissions lists the rules that the component needs, and those for what its scope has read so far.
func (c *Component) Permissions(context.Context) (component.Permissions, error) {
	s := c.scope
	if c.load(); c.definition.Err != nil {
		return nil, c.named(c.definition.Err)
	}
	needs := slices.Clone(c.definition.Permissions)
	if !s.recordless {
		needs = append(needs, s.permission(s.recordAt(), ownVerbs))
	}
	s.mu.Lock()
	consulted := slices.Collect(maps.Keys(s.consulted))
	s.mu.Unlock()
	for _, ref := range consulted {
		needs = append(needs, s.permission(ref, readVerbs))
	}

	add := func(obj client.Object, verbs []string) error {
		ref, err := s.refOf(obj)
		if isKindGone(err) {
			ref.Namespace, err = obj.GetNamespace(), nil
		}
		if err != nil {
			return c.named(named(ref, err))
		}
		more, err := s.implied(ref, obj)
		needs = append(append(needs, s.permission(ref, verbs)), more...)
		return c.named(named(ref, err))
	}
	for _, d := range c.definition.Objects {
		if err := add(d.Object, ownVerbs); err != nil {
			return nil, err
		}
	}
	for _, workload := range c.definition.Workloads {
		if err := add(workload, injectVerbs); err != nil {
			return nil, err
		}
	}
	return needs, nil
}

func (s *Scope) permission(ref watch.Ref, verbs []string) component.Permission {
	return component.Allow(ref.Namespace, ref.Group, s.cluster.kinds.resource(ref.GroupVersionKind).Resource, verbs...)
}

// implied returns what an object needs beyond the rights on its own kind.
func (s *Scope) implied(ref watch.Ref, obj client.Object) (component.Permissions, error) {
	switch kind := ref.GroupKind(); {
	case runsPods(kind):
		return component.Permissions{component.Allow(ref.Namespace, "", "pods", "list"), component.Allow(ref.Namespace, "", "events", "list")}, nil
	case kind == claimKind:
		return component.Permissions{component.Allow("", "storage.k8s.io", "storageclasses", readVerbs...), component.Allow(ref.Namespace, "", "events", "list")}, nil
	case kind.Group == rbacv1.GroupName:
		return s.granted(ref, obj)
	default:
		return nil, nil
	}
}

// granted returns the rules of a role, or the right to bind a role that this scope does not make.
func (s *Scope) granted(ref watch.Ref, obj client.Object) (component.Permissions, error) {
	var either struct {
		Rules   []rbacv1.PolicyRule `json:"rules"`
		RoleRef rbacv1.RoleRef      `json:"roleRef"`
	}
	content, err := fields.Encode(obj)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(content, &either)
	}
	var needs component.Permissions
	for _, rule := range either.Rules {
		needs = append(needs, component.Permission{Namespace: ref.Namespace, PolicyRule: rule})
	}

	role, resource := objectID{rbacv1.GroupName, either.RoleRef.Kind, "", either.RoleRef.Name}, "clusterroles"
	if role.kind == "Role" {
		role.namespace, resource = ref.Namespace, "roles"
	}
	if role.name != "" && !slices.ContainsFunc(s.declaredComponents(), func(c *Component) bool { return c.declares(role) }) {
		bind := component.Allow(ref.Namespace, rbacv1.GroupName, resource, "bind")
		bind.ResourceNames = []string{role.name}
		needs = append(needs, bind)
	}
	return needs, err
}
