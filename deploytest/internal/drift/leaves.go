package drift

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
)

// Leaf is a string, number or flag in an object.
type Leaf struct {
	// Path has the names of fields and the indexes of items.
	Path  []string
	value any
	// mayBePlaceholder says that the component may have left the field empty, for the server to fill in.
	mayBePlaceholder bool
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the path as a JSON pointer.
func (f Leaf) Pointer() string {
	var b strings.Builder
	for _, step := range f.Path {
		b.WriteString("/" + pointerEscaper.Replace(step))
	}
	return b.String()
}

// IsIn reports whether u has the leaf's value at the leaf's path.
func (f Leaf) IsIn(u *unstructured.Unstructured) bool {
	var content any = u.Object
	for _, step := range f.Path {
		switch parent := content.(type) {
		case objects.Map:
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

// IsOperators reports whether a field manager is one of the named operator's.
func IsOperators(entry metav1.ManagedFieldsEntry, operator string) bool {
	return entry.Subresource == "" && strings.HasPrefix(entry.Manager+":", "deploykit:"+operator+":")
}

// OwnedLeaves returns the values outside metadata and status that only the operator owns, except empty strings.
func OwnedLeaves(u *unstructured.Unstructured, operator string) []Leaf {
	ours, theirs := fieldpath.NewSet(), fieldpath.NewSet()
	for _, entry := range u.GetManagedFields() {
		set := fieldpath.NewSet()
		if entry.FieldsV1 != nil {
			_ = set.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) // The server has written it.
		}
		if IsOperators(entry, operator) {
			ours = ours.Union(set)
		} else {
			theirs = theirs.Union(set)
		}
	}
	var leaves []Leaf
	// The union has no leaf where the operator has applied an empty map and someone else has filled it.
	ours.Union(theirs).Leaves().Difference(theirs).Iterate(func(path fieldpath.Path) {
		if f, found := resolve(u, path); found && f.Path[0] != "metadata" && f.Path[0] != "status" {
			leaves = appendLeaves(leaves, f)
		}
	})
	return leaves
}

// resolve finds the value at path. It finds no key of a list's item, since another key makes it another item.
func resolve(u *unstructured.Unstructured, path fieldpath.Path) (f Leaf, found bool) {
	f.value = u.Object
	var key value.FieldList
	for _, element := range path {
		content, _ := f.value.(objects.Map)
		items, _ := f.value.([]any)
		switch name := element.FieldName; {
		case name != nil && !slices.ContainsFunc(key, func(part value.Field) bool { return part.Name == *name }):
			f.Path, f.value, key = append(f.Path, *name), content[*name], nil
		case element.Key != nil:
			key = *element.Key
			i := slices.IndexFunc(items, func(item any) bool { return hasKey(item, key) })
			if i < 0 {
				return f, false
			}
			f.Path, f.value = append(f.Path, strconv.Itoa(i)), items[i]
		default:
			return f, false
		}
	}
	return f, key == nil
}

func hasKey(item any, key value.FieldList) bool {
	content, _ := item.(objects.Map)
	return !slices.ContainsFunc(key, func(part value.Field) bool {
		return !value.Equals(part.Value, value.NewValueInterface(content[part.Name]))
	})
}

// appendLeaves descends into a list or map that is owned as a whole, where the server may have added defaults.
func appendLeaves(leaves []Leaf, f Leaf) []Leaf {
	child := func(step string, content any) Leaf {
		return Leaf{Path: append(slices.Clone(f.Path), step), value: content, mayBePlaceholder: true}
	}
	switch content := f.value.(type) {
	case nil:
	case objects.Map:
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
