package patching

import (
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/sized"
	"github.com/deploykit/deploykit/patch"
)

// Parsing and patching are pure, and take longer than all the rest of an idle reconcile. So the process keeps the
// results that were used last. It keeps no error.
var (
	texts   = sized.New[string, parsedText](8 << 20)
	results = sized.New[inputs, runtime.Object](32 << 20)
)

// inputs identifies all that a patched object rests on.
type inputs struct {
	name             Name
	patches, content uint64
	given, wanted    reflect.Type
}

// memoryFor estimates what JSON or YAML of that length takes when it is decoded.
func memoryFor(length int) int { return 8*length + 1<<10 }

func parseCached(text string) (parsedText, error) {
	if known, found := texts.Get(text); found {
		return known, nil
	}
	result, err := parseText(text)
	if err == nil {
		texts.Add(text, result, memoryFor(len(text)))
	}
	return result, err
}

func (s Set) hash() (sum uint64) {
	type link struct {
		before uint64
		given  patch.Patch
		home   string
	}
	for i := range s {
		sum = object.Hash(link{sum, s[i].given, s[i].home})
	}
	return sum
}

// hashOf goes by the JSON, which is what a patch sees. The faster hash of a typed object takes an empty list for none.
func hashOf(obj runtime.Object) (uint64, error) {
	if _, isUnstructured := obj.(runtime.Unstructured); isUnstructured {
		return object.HashContent(obj)
	}
	encoded, err := json.Marshal(obj)
	return object.Hash(string(encoded)), err
}

// patchCached returns what compute makes of obj with these patches. The result must not be modified.
func patchCached[T runtime.Object](s Set, n Name, obj runtime.Object, compute func() (T, error)) (T, error) {
	content, err := hashOf(obj)
	if err != nil {
		return compute() // It names the fault.
	}
	key := inputs{n, s.hash(), content, reflect.TypeOf(obj), reflect.TypeFor[T]()}
	known, _ := results.Get(key)
	result, found := known.(T)
	if found {
		return result, nil
	}
	if result, err = compute(); err == nil {
		encoded, _ := json.Marshal(result) // It was made from JSON.
		results.Add(key, result, memoryFor(len(encoded)))
	}
	return result, err
}
