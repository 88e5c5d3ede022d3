package fields

import (
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// listKeys names the fields by which the server tells the items of a list apart, in pod templates and Services.
// The markers of injections store these keys, so a change here changes what is in a cluster.
//
// client-go's type converter has the keys too, and a test compares the two. It is not used in their place because
// it costs 100 ms of CPU at the start, 1 MB of heap and 1.5 MB of binary, and then 108 allocations for an object
// where the table takes 4 (BenchmarkCheckDuplicates). It also refuses the fields of a newer server.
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
func CheckDuplicates(content Map) (first error) {
	// The first by name, so that the error is the same each time.
	for name, value := range content {
		if err := checkDuplicates(name, value); err != nil && (first == nil || err.Error() < first.Error()) {
			first = err
		}
	}
	return first
}

// checkDuplicates builds the path on the way back, since most objects have nothing to report.
func checkDuplicates(name string, value any) error {
	if child, isMap := value.(Map); isMap {
		if err := CheckDuplicates(child); err != nil {
			return fmt.Errorf("%s.%w", name, err)
		}
	}
	items, _ := value.([]any)
	for i := 0; i < len(items) && IsKeyed(name); i++ {
		if i > 0 {
			if key := KeyOf(name, items[i]); len(key) > 0 && Index(items[:i], key) >= 0 {
				return fmt.Errorf("%s: duplicate entry %s", name, Element(key))
			}
		}
		child, _ := items[i].(Map)
		if err := CheckDuplicates(child); err != nil {
			return fmt.Errorf("%s[%d].%w", name, i, err)
		}
	}
	return nil
}
