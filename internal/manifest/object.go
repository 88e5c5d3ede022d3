package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var errTooManyObjects = fmt.Errorf("more than the limit of %d objects", maxObjects)

// appendObjects appends the object that content is, or the objects that it lists.
func appendObjects(objects []*unstructured.Unstructured, content any) ([]*unstructured.Unstructured, error) {
	m, ok := content.(map[string]any)
	if !ok {
		return nil, errors.New("not an object: expected a mapping with apiVersion, kind and metadata")
	}
	obj := &unstructured.Unstructured{Object: m}
	// The name of a custom kind may end in List too, as in AccessList.
	if kind := obj.GetKind(); kind == "List" || strings.HasSuffix(kind, "List") && obj.GetName() == "" && obj.IsList() {
		return appendItems(objects, obj)
	}
	if err := validate(obj); err != nil {
		return nil, err
	}
	if len(objects) == maxObjects {
		return nil, errTooManyObjects
	}
	return append(objects, obj), nil
}

func appendItems(objects []*unstructured.Unstructured, list *unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	value, present := list.Object["items"]
	items, ok := value.([]any)
	if !present || !ok && value != nil {
		return nil, errors.New("a List needs a list called items")
	}
	itemKind := strings.TrimSuffix(list.GetKind(), "List")
	for i, item := range items {
		// The server leaves the type off the items of a list of one kind.
		if m, ok := item.(map[string]any); ok && itemKind != "" && m["kind"] == nil && m["apiVersion"] == nil {
			m["apiVersion"], m["kind"] = list.GetAPIVersion(), itemKind
		}
		var err error
		if objects, err = appendObjects(objects, item); err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return objects, nil
}

// validate checks the fields whose getters would pass over a wrong type in silence.
func validate(obj *unstructured.Unstructured) error {
	metadata, _ := obj.Object["metadata"].(map[string]any)
	generated := isMissing(metadata["name"]) && !isMissing(metadata["generateName"])
	for _, field := range []struct {
		path     string
		value    any
		optional bool
	}{
		{path: "apiVersion", value: obj.Object["apiVersion"]},
		{path: "kind", value: obj.Object["kind"]},
		{path: "metadata.name", value: metadata["name"], optional: generated},
		{path: "metadata.generateName", value: metadata["generateName"], optional: true},
		{path: "metadata.namespace", value: metadata["namespace"], optional: true},
	} {
		if !field.optional && isMissing(field.value) {
			return fmt.Errorf("%s is missing", field.path)
		}
		if !isText(field.value) {
			return fmt.Errorf("%s is not a string: quote it", field.path)
		}
	}
	if gv, err := schema.ParseGroupVersion(obj.GetAPIVersion()); err != nil || gv.Version == "" {
		return errors.New("apiVersion is neither a version nor group/version")
	}
	if generated && (obj.GetAPIVersion() != "batch/v1" || obj.GetKind() != "Job") {
		return errors.New("metadata.name is missing, and only a batch/v1 Job can have metadata.generateName in its place: give the object a name")
	}
	for _, name := range []string{"labels", "annotations"} {
		entries, ok := metadata[name].(map[string]any)
		if !ok && metadata[name] != nil {
			return fmt.Errorf("metadata.%s is not a mapping", name)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !isText(entries[key]) {
				return fmt.Errorf("metadata.%s[%.64q] is not a string: quote it", name, key)
			}
		}
	}
	return nil
}

func isText(v any) bool {
	_, ok := v.(string)
	return ok || v == nil
}

func isMissing(v any) bool { return v == nil || v == "" }
