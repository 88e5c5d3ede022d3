// Package patch lets an operator's users override the objects that a component generates.
//
// Make a list of [Patch] a field of your custom resource, and pass it as Patches in a component's values.
// A patch that would widen the rights of a pod or a role is refused, unless it has passed [AllowWiderRights].
package patch

import "slices"

// Patch changes the objects that its target selects. Patches are applied in their order.
//
// A patch cannot change an object's apiVersion, kind, name, namespace or owner references, nor a label or
// annotation under deploykit.io. One that tries, is malformed or selects no object is a terminal error.
type Patch struct {
	// Target selects objects. If it is empty, the kind and metadata.name in a merge patch do, or else all
	// of the component's objects are selected.
	// +optional
	Target Target `json:"target,omitempty"`
	// Patch is YAML or JSON. A list is a JSON patch. A map is a strategic merge patch, or a JSON merge
	// patch for a custom resource.
	Patch string `json:"patch"`
	// Allow is not part of a custom resource: only Go code can set it.
	Allow Permission `json:"-" yaml:"-"`
}

// Permission says what a patch may do beyond the default.
type Permission struct {
	// WiderRights lets the patch give a pod or a role anything that the operator may give.
	WiderRights bool
}

// UnmarshalJSON ignores its input. Kubernetes' converter for unstructured objects would fill the field from a key "-".
func (*Permission) UnmarshalJSON([]byte) error { return nil }

// AllowWiderRights returns copies of the patches that may widen rights, such as by a privileged container, a volume
// of the node, another service account or a further rule. Whoever writes them has the operator's rights.
func AllowWiderRights(patches ...Patch) []Patch {
	allowed := slices.Clone(patches)
	for i := range allowed {
		allowed[i].Allow.WiderRights = true
	}
	return allowed
}

// Target selects the objects that have all of its fields that are set.
type Target struct {
	// Group is the API group, such as apps.
	// +optional
	Group string `json:"group,omitempty"`
	// Kind is the kind, such as StatefulSet.
	// +optional
	Kind string `json:"kind,omitempty"`
	// Name is the object's name.
	// +optional
	Name string `json:"name,omitempty"`
}
