package patching

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/patch"
)

// This file is for a component that repeats values of the live object in what it applies. Those values have been
// patched already, so the patches must never see them: an append would add its item again, and a test would fail.

// For parses the patches of a component that has one object, and refuses those that do not select it.
func For(patches []patch.Patch, only Name) (Set, error) {
	set, err := Parse(patches)
	return set, cmp.Or(err, set.CheckTargets(only))
}

// Carry patches generated, and returns a copy of onto with the changes that this has made. Onto is generated
// with some values of the live object.
func (s Set) Carry(n Name, generated, onto runtime.Object) (*unstructured.Unstructured, error) {
	before, errBefore := Set(nil).Apply(n, generated)
	after, errAfter := s.Apply(n, generated)
	result, errResult := Set(nil).Apply(n, onto)
	if err := cmp.Or(errBefore, errAfter, errResult); err != nil {
		return nil, err
	}
	carry(before.Object, after.Object, result.Object)
	return result, nil
}

// carry takes a list that has changed as a whole.
func carry(before, after, onto fields.Map) {
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(onto, key)
		}
	}
	for key, value := range after {
		if reflect.DeepEqual(before[key], value) {
			continue
		}
		was, _ := before[key].(fields.Map)
		is, isMap := value.(fields.Map)
		if target, fits := onto[key].(fields.Map); isMap && fits {
			carry(was, is, target)
		} else {
			onto[key] = value
		}
	}
}
