// Package patch lets an operator's users override the objects that a component generates.
//
// Make a list of [Patch] a field of your custom resource, and pass it as Patches in a component's values.
// Whoever writes a patch can change all of an object's content, such as a pod's image or service account.
package patch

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
