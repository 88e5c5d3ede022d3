// Package permissions derives the RBAC rules that the engine needs for an object. Its functions are pure.
package permissions

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Access is the verbs that the engine uses on an object.
type Access []string

// The kinds of access.
var (
	Read   = Access{"get", "list", "watch"}
	Inject = Access{"get", "list", "watch", "patch"}
	Own    = Access{"get", "list", "watch", "create", "patch", "delete"}
)

// On returns the rule for an object whose kind has that resource name.
func (a Access) On(ref object.Ref, resource string) component.Permission {
	return component.Allow(ref.Namespace, ref.Group, resource, a...)
}

// Implied returns what an object needs beyond the rights on its own kind. Declared reports whether the
// scope deploys some other object itself.
func Implied(ref object.Ref, obj client.Object, declared func(object.ID) bool) (component.Permissions, error) {
	if ref.Group == rbacv1.GroupName {
		return granted(ref, obj, declared)
	}
	return ToDiagnose(ref), nil
}

// ToDiagnose returns what it takes to find out why an object is not ready.
func ToDiagnose(ref object.Ref) component.Permissions {
	listEvents := component.Allow(ref.Namespace, "", "events", "list")
	switch kind := ref.GroupKind(); {
	case object.RunsPods(kind):
		return component.Permissions{component.Allow(ref.Namespace, "", "pods", "list"), listEvents}
	case kind == object.CronJob:
		return component.Permissions{component.Allow(ref.Namespace, "batch", "jobs", "get"), component.Allow(ref.Namespace, "", "pods", "list")}
	case kind == object.PersistentVolumeClaim:
		return component.Permissions{component.Allow("", "storage.k8s.io", "storageclasses", Read...), listEvents}
	default:
		return nil
	}
}

// ToReadConfig returns what it takes to watch the ConfigMaps and Secrets of a workload.
func ToReadConfig(ref object.Ref) component.Permissions {
	if !object.MayRollPods(ref.GroupKind()) {
		return nil
	}
	return component.Permissions{component.Allow(ref.Namespace, "", "configmaps", Read...), component.Allow(ref.Namespace, "", "secrets", Read...)}
}

// ToFindData returns what it takes to find out whether deleting an object would delete data.
func ToFindData(ref object.Ref) component.Permissions {
	if object.IsBuiltIn(ref.Group) {
		return nil
	}
	return append(toList(ref.Namespace, guard.DependentData(ref)), component.Allow(ref.Namespace, "apps", "statefulsets", "get"))
}

// ToFindUsers returns what it takes to find the pods that need an object, and to learn when they have gone.
func ToFindUsers(ref object.Ref) component.Permissions {
	if !guard.MayBeUsed(ref.GroupKind()) {
		return nil
	}
	return append(toList(ref.Namespace, guard.UserKinds), component.Allow(ref.Namespace, "", "pods", Read...))
}

// ToMarkClaims returns what it takes to note whose the claims are that a StatefulSet leaves behind.
func ToMarkClaims(ref object.Ref, obj client.Object) component.Permissions {
	if ref.GroupKind() != object.StatefulSet {
		return nil
	}
	if content, _ := fields.Encode(obj); object.MapAt(content, "spec")["volumeClaimTemplates"] == nil {
		return nil
	}
	return component.Permissions{component.Allow(ref.Namespace, "", "persistentvolumeclaims", "list", "patch")}
}

func toList(namespace string, kinds []schema.GroupVersionKind) (needs component.Permissions) {
	for _, kind := range kinds {
		resource, _ := meta.UnsafeGuessKindToResource(kind) // Right for these kinds.
		needs = append(needs, component.Allow(namespace, kind.Group, resource.Resource, "list"))
	}
	return needs
}

// granted returns the rules of a role, or the right to bind a role that the scope does not make.
func granted(ref object.Ref, obj client.Object, declared func(object.ID) bool) (component.Permissions, error) {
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

	role, resource := object.ID{Group: rbacv1.GroupName, Kind: either.RoleRef.Kind, Name: either.RoleRef.Name}, "clusterroles"
	if role.Kind == "Role" {
		role.Namespace, resource = ref.Namespace, "roles"
	}
	if role.Name != "" && !declared(role) {
		bind := component.Allow(ref.Namespace, rbacv1.GroupName, resource, "bind")
		bind.ResourceNames = []string{role.Name}
		needs = append(needs, bind)
	}
	return needs, err
}
