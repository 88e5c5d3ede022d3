package conformance

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/deploykit/deploykit/internal/fields"
)

// leaf is a string, number or flag in an object.
type leaf struct {
	// path has the names of fields and the indexes of items.
	path  []string
	value any
	// mayBePlaceholder says that the component may have left the field empty, for the server to fill in.
	mayBePlaceholder bool
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func (f leaf) pointer() string {
	var b strings.Builder
	for _, step := range f.path {
		b.WriteString("/" + pointerEscaper.Replace(step))
	}
	return b.String()
}

// isIn reports whether u has the leaf's value at the leaf's path.
func (f leaf) isIn(u *unstructured.Unstructured) bool {
	var content any = u.Object
	for _, step := range f.path {
		switch parent := content.(type) {
		case fields.Map:
			content = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i >= len(parent) {
				return false
			}
			content = parent[i]
		default:
			return false
		}
	}
	return reflect.DeepEqual(content, f.value)
}

// byOperator chooses the field managers of the suite's operator.
func byOperator(entry metav1.ManagedFieldsEntry) bool {
	return entry.Subresource == "" && strings.HasPrefix(entry.Manager+":", "deploykit:"+operatorName+":")
}

// ownedLeaves returns the values outside metadata and status that only the operator owns, except empty strings.
func ownedLeaves(u *unstructured.Unstructured) []leaf {
	managers := fields.Managers(u.GetManagedFields())
	theirs := managers.Without(byOperator).Fields(fields.Anyone)
	// The union has no leaf where the operator has applied an empty map and someone else has filled it.
	owned := managers.Fields(byOperator).Union(theirs).Leaves().Difference(theirs)
	var leaves []leaf
	owned.Iterate(func(path fieldpath.Path) {
		if f, found := resolve(u, path); found && f.path[0] != "metadata" && f.path[0] != "status" {
			leaves = appendLeaves(leaves, f)
		}
	})
	return leaves
}

// resolve finds the value at path. It finds no key of a list's item, since another key makes it another item.
func resolve(u *unstructured.Unstructured, path fieldpath.Path) (f leaf, found bool) {
	f.value = u.Object
	var key value.FieldList
	for _, element := range path {
		content, _ := f.value.(fields.Map)
		items, _ := f.value.([]any)
		switch name := element.FieldName; {
		case name != nil && !slices.ContainsFunc(key, func(part value.Field) bool { return part.Name == *name }):
			f.path, f.value, key = append(f.path, *name), content[*name], nil
		case element.Key != nil:
			key = *element.Key
			i := slices.IndexFunc(items, func(item any) bool { return hasKey(item, key) })
			if i < 0 {
				return f, false
			}
			f.path, f.value = append(f.path, strconv.Itoa(i)), items[i]
		default:
			return f, false
		}
	}
	return f, key == nil
}

func hasKey(item any, key value.FieldList) bool {
	content, _ := item.(fields.Map)
	return !slices.ContainsFunc(key, func(part value.Field) bool {
		return !value.Equals(part.Value, value.NewValueInterface(content[part.Name]))
	})
}

// appendLeaves descends into a list or map that is owned as a whole, where the server may have added defaults.
func appendLeaves(leaves []leaf, f leaf) []leaf {
	child := func(step string, content any) leaf {
		return leaf{path: append(slices.Clone(f.path), step), value: content, mayBePlaceholder: true}
	}
	switch content := f.value.(type) {
	case nil:
	case fields.Map:
		for _, name := range slices.Sorted(maps.Keys(content)) {
			leaves = appendLeaves(leaves, child(name, content[name]))
		}
	case []any:
		for i, item := range content {
			leaves = appendLeaves(leaves, child(strconv.Itoa(i), item))
		}
	case string:
		if f.mayBePlaceholder = true; content != "" {
			leaves = append(leaves, f)
		}
	default:
		leaves = append(leaves, f)
	}
	return leaves
}
