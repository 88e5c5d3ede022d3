package template

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Render returns a copy of obj in which every string, map keys included, is evaluated as a template over data.
// T may be an API type, unstructured, a map, or any other Go value. Neither obj nor data is modified.
//
// Embedded JSON, such as a RawExtension, is rendered too. Other bytes, such as a Secret's Data, and unexported fields
// are carried over as they are. Render is safe for concurrent use.
func Render[T any](obj *T, data map[string]any, opts ...Option) (*T, error) {
	if obj == nil {
		return nil, &renderError{cause: errors.New("the object is nil")}
	}
	r, err := newRenderer(data, opts)
	if err != nil {
		return nil, err
	}
	out := *obj
	if err := r.walk(reflect.ValueOf(&out).Elem(), elsewhere, 0); err != nil {
		err.where = strings.TrimPrefix(err.where, ".")
		return nil, err
	}
	return &out, nil
}

var (
	quantityType     = reflect.TypeFor[resource.Quantity]()
	unstructuredType = reflect.TypeFor[unstructured.Unstructured]()
	rawMessageType   = reflect.TypeFor[json.RawMessage]()
	bytesType        = reflect.TypeFor[[]byte]()
)

// walk turns v from a shallow copy of the input into a deep, rendered one.
// An error's path is built on the way back, so that success pays nothing for it.
func (r *renderer) walk(v reflect.Value, at place, depth int) *renderError {
	if depth > maxDepth {
		return &renderError{cause: errTooDeep}
	}
	switch v.Kind() {
	case reflect.String:
		if source := v.String(); strings.Contains(source, "{{") {
			text, err := r.evaluateOrKeep(source, at)
			if err != nil {
				return &renderError{cause: err}
			}
			v.SetString(text)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			elem := copyOf(v.Elem())
			v.Set(elem.Addr())
			// A pointer is no level of a path, but may close a cycle.
			return r.walk(elem, at, depth+1)
		}
	case reflect.Interface:
		if !v.IsNil() {
			elem := copyOf(v.Elem())
			err := r.walk(elem, at, depth)
			v.Set(elem)
			return err
		}
	case reflect.Struct:
		return r.walkStruct(v, at, depth)
	case reflect.Map:
		return r.walkMap(v, at, depth)
	case reflect.Slice, reflect.Array:
		return r.walkList(v, at, depth)
	default:
	}
	return nil
}

func (r *renderer) walkStruct(v reflect.Value, at place, depth int) *renderError {
	t := v.Type()
	if t == quantityType {
		// It may hold a pointer in an unexported field, through which arithmetic would reach the input.
		q, _ := reflect.TypeAssert[*resource.Quantity](v.Addr())
		*q = q.DeepCopy()
		return nil
	}
	at = cmp.Or(placesByType[t], at)
	for i := range v.NumField() {
		var err *renderError
		switch field := v.Field(i); {
		case !field.CanSet() && (field.Kind() != reflect.Struct || !t.Field(i).Anonymous):
			// Unexported, and not an embedded struct that may have exported fields.
		case field.Type() == bytesType && t.Field(i).Name == "Raw":
			if err = r.walkJSON(field, at, depth); err != nil {
				return err
			}
		default:
			err = r.walk(field, at.ofField(t, i), depth+1)
		}
		if err != nil {
			return err.under(fieldStep(t, t.Field(i)))
		}
	}
	return nil
}

func (r *renderer) walkList(v reflect.Value, at place, depth int) *renderError {
	if v.Type() == rawMessageType {
		return r.walkJSON(v, at, depth)
	}
	if v.Kind() == reflect.Slice && !v.IsNil() {
		list := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(list, v)
		v.Set(list)
	}
	if v.Type().Elem().Kind() == reflect.Uint8 {
		return nil
	}
	for i := range v.Len() {
		if err := r.walk(v.Index(i), at, depth+1); err != nil {
			return err.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (r *renderer) walkMap(v reflect.Value, at place, depth int) *renderError {
	if v.IsNil() {
		return nil
	}
	t := v.Type()
	out := reflect.MakeMapWithSize(t, v.Len())
	key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	// In order, so that the same input gives the same error and a status that reports it stays still.
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
	at = at.ofMap(slices.ContainsFunc(keys, func(key reflect.Value) bool { return key.String() == "image" }))
	for i, source := range keys {
		key.Set(source)
		value.Set(v.MapIndex(source))
		err := r.walk(key, elsewhere, depth+1)
		if err == nil {
			err = r.walk(value, at.under(key.String()), depth+1)
		}
		if err != nil {
			return err.under(keyStep(source))
		}
		if out.SetMapIndex(key, value); out.Len() <= i {
			return &renderError{where: keyStep(source), cause: errors.New("this key and another render to the same text")}
		}
	}
	v.Set(out)
	return nil
}

// walkJSON renders the strings inside encoded JSON, so that a value cannot break out of them.
func (r *renderer) walkJSON(v reflect.Value, at place, depth int) *renderError {
	raw := v.Bytes()
	var content any
	if !bytes.Contains(raw, []byte("{{")) || utiljson.Unmarshal(raw, &content) != nil {
		v.SetBytes(bytes.Clone(raw))
		return nil
	}
	if err := r.walk(reflect.ValueOf(&content).Elem(), at, depth+1); err != nil {
		return err
	}
	raw, err := json.Marshal(content)
	if err != nil {
		return &renderError{cause: err}
	}
	v.SetBytes(raw)
	return nil
}

// copyOf returns a shallow copy that can be set.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func (e *renderError) under(step string) *renderError {
	e.where = step + e.where
	return e
}

// fieldStep spells a field as its JSON does.
func fieldStep(parent reflect.Type, field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "" && (field.Anonymous || parent == unstructuredType) {
		return ""
	}
	return "." + cmp.Or(name, field.Name)
}

func keyStep(key reflect.Value) string {
	text := fmt.Sprint(key)
	if identifier.MatchString(text) {
		return "." + text
	}
	return fmt.Sprintf("[%.100q]", text)
}
