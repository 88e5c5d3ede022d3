package fields

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// quantityHolders are the fields that are quantities, or maps of them. Elsewhere "1" is not "1000m".
var quantityHolders = map[string]bool{
	"limits": true, "requests": true, "hard": true, "overhead": true, "capacity": true, "sizeLimit": true,
	"divisor": true, "max": true, "min": true, "default": true, "defaultRequest": true, "averageValue": true,
}

// Contains reports whether live has all the values of desired, and its list items in their order.
// It may have more: defaults, and what others have added. An absent value counts as zero.
func Contains(live, desired any) bool { return contains(live, desired, "", "") }

func contains(live, desired any, parent, name string) bool {
	switch desired := desired.(type) {
	case nil:
		return true
	case Map:
		content, _ := live.(Map)
		for key, value := range desired {
			if !contains(content[key], value, name, key) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		for _, item := range items {
			if len(desired) > 0 && contains(item, desired[0], parent, name) {
				desired = desired[1:]
			}
		}
		return len(desired) == 0
	default:
		return sameScalar(live, desired) || live == nil && isZero(desired) ||
			(quantityHolders[parent] || quantityHolders[name]) && sameQuantity(live, desired)
	}
}

// Agree reports whether two versions of an object have the same values wherever desired has one, and the
// same number and order of items in those lists.
func Agree(desired, a, b any) bool { return agree("", desired, a, b) }

func agree(name string, desired, a, b any) bool {
	switch desired := desired.(type) {
	case Map:
		inA, _ := a.(Map)
		inB, _ := b.(Map)
		for key, value := range desired {
			if !agree(key, value, inA[key], inB[key]) {
				return false
			}
		}
		return true
	case []any:
		inA, _ := a.([]any)
		inB, _ := b.([]any)
		if len(inA) != len(inB) {
			return false
		}
		for i := range inA {
			wanted := counterpart(name, desired, inA, i)
			if wanted == nil {
				wanted = KeyOf(name, inA[i]) // Someone else's item only has to keep its place.
			}
			if !agree("", wanted, inA[i], inB[i]) {
				return false
			}
		}
		return true
	default:
		return reflect.DeepEqual(a, b)
	}
}

func sameScalar(a, b any) bool {
	switch a := a.(type) {
	case Map, []any:
		return false
	case int64:
		return a == b || float64(a) == b
	case float64:
		whole, isWhole := b.(int64)
		return a == b || isWhole && a == float64(whole)
	default:
		return a == b
	}
}

func sameQuantity(a, b any) bool {
	x, errA := resource.ParseQuantity(fmt.Sprint(a))
	y, errB := resource.ParseQuantity(fmt.Sprint(b))
	return errA == nil && errB == nil && x.Cmp(y) == 0
}

func isZero(value any) bool {
	switch value := value.(type) {
	case Map:
		return len(value) == 0
	case []any:
		return len(value) == 0
	default:
		return value == nil || value == "" || value == false || sameScalar(value, int64(0))
	}
}

// Owns reports whether a manager's fields, in the FieldsV1 format, cover all of desired. Whoever edits a
// field takes it from its manager, so this sees what values cannot: an addition to an atomic list or map.
func Owns(fieldsV1 []byte, desired Map) bool {
	var owned Map
	if json.Unmarshal(fieldsV1, &owned) != nil {
		return false
	}
	for name, value := range desired {
		if name != "apiVersion" && name != "kind" && !ownsField(owned, name, withoutIdentity(name, value)) {
			return false
		}
	}
	return true
}

// withoutIdentity drops the metadata that no manager owns.
func withoutIdentity(name string, value any) any {
	metadata, isMap := value.(Map)
	if name != "metadata" || !isMap {
		return value
	}
	rest := Map{}
	for key, value := range metadata {
		if key != "name" && key != "namespace" {
			rest[key] = value
		}
	}
	return rest
}

func ownsField(owned Map, name string, desired any) bool {
	child, isOwned := owned["f:"+name].(Map)
	if !isOwned {
		items, isList := desired.([]any)
		return desired == nil || isList && len(items) == 0
	}
	return owns(child, desired)
}

func owns(owned Map, desired any) bool {
	if len(owned) == 0 {
		return true // A scalar, or atomic.
	}
	switch desired := desired.(type) {
	case Map:
		for name, value := range desired {
			if !ownsField(owned, name, value) {
				return false
			}
		}
	case []any:
		for _, item := range desired {
			if !ownsItem(owned, item) {
				return false
			}
		}
	}
	return true
}

func ownsItem(owned Map, item any) bool {
	for element, child := range owned {
		var identity any
		if json.Unmarshal([]byte(element[min(len(element), len("k:")):]), &identity) != nil {
			continue
		}
		if key, isKey := identity.(Map); isKey && hasKey(item, givenPart(key, item)) {
			if fields, _ := child.(Map); owns(fields, item) {
				return true
			}
		} else if strings.HasPrefix(element, "v:") && sameScalar(identity, item) {
			return true
		}
	}
	return false
}

// givenPart leaves out the key fields that the server has defaulted.
func givenPart(key Key, item any) Key {
	given := Key{}
	for name, value := range key {
		if keyField(item, name) != nil {
			given[name] = value
		}
	}
	return given
}
