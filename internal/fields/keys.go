package fields

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// listKeys names the fields by which the server tells the items of a list apart, in pod templates and Services.
var listKeys = map[string][]string{
	"containers":                {"name"},
	"initContainers":            {"name"},
	"volumes":                   {"name"},
	"env":                       {"name"},
	"imagePullSecrets":          {"name"},
	"resourceClaims":            {"name"},
	"schedulingGates":           {"name"},
	"claims":                    {"name"},
	"volumeMounts":              {"mountPath"},
	"volumeDevices":             {"devicePath"},
	"hostAliases":               {"ip"},
	"ports":                     {"containerPort", "port", "protocol"},
	"topologySpreadConstraints": {"topologyKey", "whenUnsatisfiable"},
}

// Key identifies an item in a list by some of its fields.
type Key = Map

// IsKeyed reports whether the items of the named list are merged one by one.
func IsKeyed(list string) bool { return listKeys[list] != nil }

// KeyOf returns the key of an item in the named list.
func KeyOf(list string, item any) Key {
	key := Key{}
	for _, name := range listKeys[list] {
		if value := keyField(item, name); value != nil {
			key[name] = value
		}
	}
	return key
}

// keyField knows the one key field that has a default.
func keyField(item any, name string) any {
	content, _ := item.(Map)
	if name == "protocol" && isZero(content[name]) {
		return "TCP"
	}
	return content[name]
}

// Index returns the position of the item with key, or -1.
func Index(items []any, key Key) int {
	return slices.IndexFunc(items, func(item any) bool { return hasKey(item, key) })
}

func hasKey(item any, key Key) bool {
	for name, value := range key {
		if !sameScalar(keyField(item, name), value) {
			return false
		}
	}
	return true
}

// Element returns key as a step in a field manager's path.
func Element(key Key) fieldpath.PathElement {
	var pairs []any
	for name, value := range key {
		pairs = append(pairs, name, value)
	}
	return fieldpath.PathElement{Key: fieldpath.KeyByFields(pairs...)}
}

// Field returns name as a step in a field manager's path.
func Field(name string) fieldpath.PathElement { return fieldpath.PathElement{FieldName: &name} }

// CheckDuplicates refuses two list items with one key in a built-in kind. Create accepts some of them,
// but apply answers with an internal error, and only when the object's turn has come.
func CheckDuplicates(content Map) error { return checkDuplicates("", content) }

func checkDuplicates(path string, content Map) error {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		childPath := strings.TrimPrefix(path+"."+name, ".")
		if child, isMap := content[name].(Map); isMap {
			if err := checkDuplicates(childPath, child); err != nil {
				return err
			}
		}
		items, _ := content[name].([]any)
		if !IsKeyed(name) {
			continue
		}
		for i, item := range items {
			key := KeyOf(name, item)
			if len(key) > 0 && Index(items[:i], key) >= 0 {
				return fmt.Errorf("%s: duplicate entry %s", childPath, Element(key))
			}
			child, _ := item.(Map)
			if err := checkDuplicates(fmt.Sprintf("%s[%d]", childPath, i), child); err != nil {
				return err
			}
		}
	}
	return nil
}
