package fields

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
)

// quantityFields are the fields that are quantities, or maps of them. Elsewhere "1" is not "1000m".
var quantityFields = map[string]bool{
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
			(quantityFields[parent] || quantityFields[name]) && sameQuantity(live, desired)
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
