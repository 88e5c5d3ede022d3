package patching

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/rights"
	"github.com/deploykit/deploykit/internal/stored"
)

// builtInKinds is not client-go's shared scheme, to which programs add their own kinds.
var builtInKinds = sync.OnceValue(func() *runtime.Scheme {
	own := runtime.NewScheme()
	utilruntime.Must(scheme.AddToScheme(own))
	return own
})

// builtIn returns an empty object of a built-in kind, or nil.
func builtIn(kind schema.GroupVersionKind) runtime.Object {
	typed, _ := builtInKinds().New(kind)
	return typed
}

// checkSchema refuses a mistyped field here, since the server's refusal would not name the patch. An object
// that has fields of a newer Kubernetes already is left to the server.
func checkSchema(kind schema.GroupVersionKind, before, after fields.Map) error {
	decode := func(content fields.Map) error {
		return runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(content, builtIn(kind), true)
	}
	if builtIn(kind) == nil {
		return nil
	}
	err := decode(after)
	if err == nil || decode(before) != nil {
		return nil
	}
	if runtime.IsStrictDecodingError(err) {
		return err // It names the unknown field.
	}
	path := mistypedField(after, func(part any) bool {
		content, _ := part.(fields.Map)
		return runtime.DefaultUnstructuredConverter.FromUnstructured(content, builtIn(kind)) != nil
	})
	return fmt.Errorf("%s has the wrong type or format: %w", strings.TrimPrefix(path, "."), err)
}

// mistypedField returns the path below value that fails to decode, which the converter does not say. It tries each
// field and item alone.
func mistypedField(value any, fails func(any) bool) string {
	switch value := value.(type) {
	case fields.Map:
		if fails(fields.Map{}) {
			return ""
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if alone := func(part any) bool { return fails(fields.Map{key: part}) }; alone(value[key]) {
				return "." + key + mistypedField(value[key], alone)
			}
		}
	case []any:
		alone := func(part any) bool { return fails([]any{part}) }
		if i := slices.IndexFunc(value, alone); i >= 0 && !fails([]any{}) {
			return fmt.Sprintf("[%d]", i) + mistypedField(value[i], alone)
		}
	}
	return ""
}

func checkRights(change rights.Change) error {
	if found := rights.Find(change); found != nil {
		return fmt.Errorf("%w: to allow that, the operator must pass the patch through patch.AllowWiderRights", found)
	}
	return nil
}

func checkProtected(before, after fields.Map) error {
	was, is := protected(before), protected(after)
	for _, path := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is)))) {
		if !reflect.DeepEqual(was[path], is[path]) {
			return fmt.Errorf("the patch must not change %s", path)
		}
	}
	return nil
}

// protected returns, by their paths, the values that say which object this is, and whose.
func protected(content fields.Map) fields.Map {
	values := fields.Map{}
	at := func(path string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(content, strings.Split(path, ".")...)
		return value
	}
	for _, path := range [...]string{"apiVersion", "kind", "metadata.name", "metadata.generateName", "metadata.namespace", "metadata.ownerReferences"} {
		values[path] = at(path)
	}
	fields.EachLabelOrAnnotation(content, func(place, name string, value any) {
		if prefix, _, _ := strings.Cut(name, "/"); strings.HasSuffix("."+prefix, "."+stored.Domain) {
			// The templates in one list have the same place.
			path := place + "[" + name + "]"
			others, _ := values[path].([]string)
			values[path] = slices.Sorted(slices.Values(append(others, fmt.Sprint(value))))
		}
	})
	return values
}
