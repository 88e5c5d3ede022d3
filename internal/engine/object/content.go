package object

import (
	"fmt"
	"iter"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

// Decode copies content into a typed or unstructured object.
func Decode(content fields.Map, into runtime.Object) error {
	if u, ok := into.(runtime.Unstructured); ok {
		u.SetUnstructuredContent(runtime.DeepCopyJSON(content))
		return nil
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(content, into) != nil {
		// The converter's message could quote a secret.
		return fmt.Errorf("the server's %v does not decode as %T", content["kind"], into)
	}
	return nil
}

// MapAt returns the map at a path without copying it, or nil.
func MapAt(content fields.Map, path ...string) fields.Map {
	value, _, _ := unstructured.NestedFieldNoCopy(content, path...)
	found, _ := value.(fields.Map)
	return found
}

// SetLabel sets one label.
func SetLabel(u *unstructured.Unstructured, name, value string) {
	setMetadata(u, "labels", name, value)
}

// SetAnnotation sets one annotation.
func SetAnnotation(u *unstructured.Unstructured, name, value string) {
	setMetadata(u, "annotations", name, value)
}

// RemoveAnnotation removes one annotation.
func RemoveAnnotation(u *unstructured.Unstructured, name string) {
	delete(MapAt(u.Object, "metadata", "annotations"), name)
}

func setMetadata(u *unstructured.Unstructured, field, name, value string) {
	if unstructured.SetNestedField(u.Object, value, "metadata", field, name) != nil {
		// YAML's "labels:" with nothing under it is null.
		_ = unstructured.SetNestedStringMap(u.Object, map[string]string{name: value}, "metadata", field)
	}
}

// Selector returns the pod selector of a workload or Job, or nil if it has none.
func Selector(workload fields.Map) (labels.Selector, error) {
	stated := MapAt(workload, "spec", "selector")
	if len(stated) == 0 {
		return nil, nil
	}
	var selector metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stated, &selector); err != nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(&selector)
}

// SelectsPodsOf reports whether a workload's selector matches the pod template of another.
func SelectsPodsOf(workload, other fields.Map) bool {
	podLabels, _, _ := unstructured.NestedStringMap(other, "spec", "template", "metadata", "labels")
	selector, _ := Selector(workload)
	return selector != nil && selector.Matches(labels.Set(podLabels))
}

// Annotations yields the annotations of obj without copying them. A value that is no string is formatted.
func Annotations(obj metav1.Object) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		u, isUnstructured := obj.(*unstructured.Unstructured)
		if !isUnstructured {
			maps.All(obj.GetAnnotations())(yield)
			return
		}
		for name, value := range MapAt(u.Object, "metadata", "annotations") {
			text, isText := value.(string)
			if !isText {
				text = fmt.Sprint(value)
			}
			if !yield(name, text) {
				return
			}
		}
	}
}
