package witness

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
)

// Key names an object.
type Key struct{ Group, Kind, Namespace, Name string }

func (k Key) String() string { return k.Kind + " " + path.Join(k.Namespace, k.Name) }

// Compare orders keys by kind and name.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.String(), other.String()), cmp.Compare(k.Group, other.Group))
}

// Object is one version of an object. It must not be modified.
type Object struct {
	*unstructured.Unstructured
	// API is nil for something outside Kubernetes.
	API dynamic.ResourceInterface
}

// Key returns the object's name.
func (o *Object) Key() Key {
	return Key{o.GroupVersionKind().Group, o.GetKind(), o.GetNamespace(), o.GetName()}
}

// Revision orders the versions of all objects, since the control plane has one etcd.
func (o *Object) Revision() uint64 { return parseRevision(o.GetResourceVersion()) }

func parseRevision(resourceVersion string) uint64 {
	revision, _ := strconv.ParseUint(resourceVersion, 10, 64)
	return revision
}

// Field returns the value at a path, or nil.
func (o *Object) Field(path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

// Int returns the number at a path, or zero.
func (o *Object) Int(path ...string) int64 {
	number, _ := o.Field(path...).(int64)
	return number
}

// Text returns the JSON of the value at a path.
func (o *Object) Text(path ...string) string {
	data, _ := json.Marshal(o.Field(path...)) // It was decoded from JSON.
	return string(data)
}

// IsDeleted reports whether the object only waits for finalizers or a grace period.
func (o *Object) IsDeleted() bool { return o.GetDeletionTimestamp() != nil }

// World is all objects at one time.
type World map[Key]*Object

// Sorted returns the objects in the order of their keys.
func (w World) Sorted() []*Object {
	var sorted []*Object
	for _, key := range slices.SortedFunc(maps.Keys(w), Key.Compare) {
		sorted = append(sorted, w[key])
	}
	return sorted
}

// Apply makes a change.
func (w World) Apply(c Change) {
	if c.After == nil {
		delete(w, c.Before.Key())
	} else {
		w[c.After.Key()] = c.After
	}
}

// Change is one write that the server has stored. Before is nil for a creation, and After once the object is gone.
type Change struct {
	Revision      uint64
	Before, After *Object
}

// Latest returns the object after the change, or its last version.
func (c Change) Latest() *Object { return cmp.Or(c.After, c.Before) }

// Deletes reports whether the change begins a deletion.
func (c Change) Deletes() bool {
	return c.Before != nil && !c.Before.IsDeleted() && (c.After == nil || c.After.IsDeleted())
}
