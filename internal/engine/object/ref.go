// Package object names objects, holds their live versions, and resolves their kinds.
package object

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
)

// Ref names an object in one version of its kind.
type Ref struct {
	schema.GroupVersionKind
	types.NamespacedName
}

// ID is the same for every version of an object's kind.
type ID struct{ Group, Kind, Namespace, Name string }

// ID returns the reference without its version.
func (r Ref) ID() ID { return ID{r.Group, r.Kind, r.Namespace, r.Name} }

func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// MarshalLog replaces the method of NamespacedName, which would leave out the kind.
func (r Ref) MarshalLog() any { return r.String() }

// Empty returns an object with nothing but the reference.
func (r Ref) Empty() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(r.GroupVersionKind)
	u.SetNamespace(r.Namespace)
	u.SetName(r.Name)
	return u
}

// Wrap returns err as a [component.ObjectError] about the object. It returns nil for nil.
func (r Ref) Wrap(err error) error {
	if err == nil || r == (Ref{}) {
		return err
	}
	return &component.ObjectError{Kind: r.GroupVersionKind, Key: r.NamespacedName, Err: err}
}

// EmptyList returns a list for objects of a kind.
func EmptyList(kind schema.GroupVersionKind) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}

// Reference returns the reference as the API has it.
func (r Ref) Reference() component.Reference {
	return component.Reference{Kind: r.GroupVersionKind, Key: r.NamespacedName}
}
