package fields

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// covers reports whether the owned fields include all of an object. Whoever edits a field takes it from its
// manager, so this sees what values cannot: an addition to an atomic list or map.
func covers(owned *fieldpath.Set, desired Map) bool {
	for name, content := range desired {
		if name != "apiVersion" && name != "kind" && !coversField(owned, name, withoutIdentity(name, content)) {
			return false
		}
	}
	return true
}

// withoutIdentity drops the metadata that no manager owns.
func withoutIdentity(name string, content any) any {
	metadata, isMap := content.(Map)
	if name != "metadata" || !isMap {
		return content
	}
	rest := Map{}
	for key, content := range metadata {
		if key != "name" && key != "namespace" {
			rest[key] = content
		}
	}
	return rest
}

func coversField(owned *fieldpath.Set, name string, desired any) bool {
	element := Field(name)
	if parts, hasParts := owned.Children.Get(element); hasParts {
		return coversParts(parts, desired)
	}
	items, isList := desired.([]any)
	return owned.Members.Has(element) || desired == nil || isList && len(items) == 0
}

func coversParts(owned *fieldpath.Set, desired any) bool {
	switch desired := desired.(type) {
	case Map:
		for name, content := range desired {
			if !coversField(owned, name, content) {
				return false
			}
		}
	case []any:
		var keyed []fieldpath.PathElement
		eachKey(owned, func(element fieldpath.PathElement) { keyed = append(keyed, element) })
		for _, item := range desired {
			if !coversItem(owned, keyed, item) {
				return false
			}
		}
	}
	return true
}

func coversItem(owned *fieldpath.Set, keyed []fieldpath.PathElement, item any) bool {
	if len(keyed) == 0 {
		return owned.Members.Has(fieldpath.PathElement{Value: new(value.NewValueInterface(item))})
	}
	return slices.ContainsFunc(keyed, func(element fieldpath.PathElement) bool {
		for _, field := range *element.Key {
			// A key field that the item lacks has been defaulted by the server.
			if given := keyField(item, field.Name); given != nil && !sameScalar(given, field.Value.Unstructured()) {
				return false
			}
		}
		parts, hasParts := owned.Children.Get(element)
		return !hasParts || coversParts(parts, item)
	})
}
