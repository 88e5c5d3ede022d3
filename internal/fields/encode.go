// Package fields reasons about the fields of objects in their JSON form: which were meant, which are in
// place, who owns them, and how two objects differ.
package fields

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Map is a JSON object.
type Map = map[string]any

var marshalerType = reflect.TypeFor[json.Marshaler]()

// IsBuiltIn reports whether t is one of Kubernetes' own Go types.
func IsBuiltIn(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), "k8s.io/")
}

// Encode returns the fields that the author of a pointer's value meant. A Go struct cannot leave a field
// out, so its zero values are dropped, except where a pointer or a required number or flag makes them deliberate.
func Encode(pointer any) (Map, error) {
	if u, ok := pointer.(runtime.Unstructured); ok {
		// By way of JSON, since people put ints and typed slices into unstructured objects.
		data, err := json.Marshal(u.UnstructuredContent())
		if err != nil {
			return nil, err
		}
		var content Map
		err = utiljson.Unmarshal(data, &content)
		return content, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pointer)
	if err != nil {
		return nil, err
	}
	dropUnset(reflect.ValueOf(pointer), content)
	return content, nil
}

func dropUnset(value reflect.Value, encoded any) {
	value = reflect.Indirect(value)
	if !value.IsValid() || reflect.PointerTo(value.Type()).Implements(marshalerType) {
		return
	}
	switch encoded := encoded.(type) {
	case []any:
		for i := 0; value.Kind() == reflect.Slice && i < value.Len(); i++ {
			dropUnset(value.Index(i), encoded[i])
		}
	case Map:
		if value.Kind() == reflect.Struct {
			dropUnsetFields(value, encoded)
		} else if value.Kind() == reflect.Map {
			for key, element := range value.Seq2() {
				dropUnset(element, encoded[key.String()])
			}
		}
	}
}

func dropUnsetFields(value reflect.Value, encoded Map) {
	builtIn := IsBuiltIn(value.Type())
	for i := range value.NumField() {
		field := value.Type().Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			dropUnset(value.Field(i), encoded)
			continue
		}
		child, present := encoded[name]
		if !present {
			continue
		}
		// A custom resource's schema may require a field that is empty; a built-in kind cannot tell.
		mayBeLeftOut := builtIn || strings.Contains(options, "omitempty")
		kind := field.Type.Kind()
		if child == nil || mayBeLeftOut && (kind == reflect.Struct || kind == reflect.String) && value.Field(i).IsZero() {
			delete(encoded, name)
		} else {
			dropUnset(value.Field(i), child)
		}
	}
}

// DropServerFields removes what only the API server sets, so that an object that was read can be applied.
func DropServerFields(content Map) {
	delete(content, "status")
	for _, name := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink",
	} {
		unstructured.RemoveNestedField(content, "metadata", name)
	}
}

// FoldStringData moves a Secret's stringData into data. The server does that only after it has noted who
// owns what, so a key that was applied as stringData could never be removed again.
func FoldStringData(secret Map) error {
	plain, isMap := secret["stringData"].(Map)
	if !isMap && secret["stringData"] != nil {
		return errors.New("stringData: must be a map of strings")
	}
	delete(secret, "stringData")
	data, isMap := secret["data"].(Map)
	if !isMap && secret["data"] != nil {
		return errors.New("data: must be a map of strings")
	}
	for key, value := range data {
		if _, isText := value.(string); !isText && value != nil {
			return fmt.Errorf("data.%s: must be a string", key)
		}
	}
	for key, value := range plain {
		text, isText := value.(string)
		if !isText {
			return fmt.Errorf("stringData.%s: must be a string, so put it in quotes", key)
		}
		if data == nil {
			data = Map{}
			secret["data"] = data
		}
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return nil
}
