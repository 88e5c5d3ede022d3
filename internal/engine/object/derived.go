package object

import (
	"reflect"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

// Derive returns what compute makes of a version, and keeps it. A version holds one value of each type, and an absent
// object none.
func Derive[T any](l *Live, compute func() T) T {
	if l == nil {
		return compute()
	}
	l.mu.Lock()
	value, known := derivedValue[T](l)
	l.mu.Unlock()
	if known {
		return value
	}
	value = compute()
	l.mu.Lock()
	defer l.mu.Unlock()
	if first, known := derivedValue[T](l); known {
		return first
	}
	l.derived = append(l.derived, value)
	return value
}

func derivedValue[T any](l *Live) (value T, known bool) {
	for _, derived := range l.derived {
		if value, known = derived.(T); known {
			break
		}
	}
	return value, known
}

// DeriveWith is [Derive] for a value that also rests on input. Only the value for the latest input is kept.
func DeriveWith[K comparable, T any](l *Live, input K, compute func() T) T {
	latest := Derive(l, func() *atomic.Pointer[computed[K, T]] { return new(atomic.Pointer[computed[K, T]]) })
	known := latest.Load()
	if known == nil || known.input != input {
		known = &computed[K, T]{input, compute()}
		latest.Store(known)
	}
	return known.value
}

type computed[K comparable, T any] struct {
	input K
	value T
}

// Typed returns a version as the Go type of like. The result is shared, and must not be modified.
func Typed[T runtime.Object](l *Live, like T) (T, error) {
	type decoding struct {
		object runtime.Object
		err    error
	}
	pointer := reflect.TypeOf(like)
	result := DeriveWith(l, pointer, func() decoding {
		blank, _ := reflect.TypeAssert[runtime.Object](reflect.New(pointer.Elem()))
		return decoding{blank, Decode(l.Content(), blank)}
	})
	typed, _ := result.object.(T)
	return typed, result.err
}

// CopyInto is [Decode] for an object that is read in each reconcile. A deep copy is many times faster than decoding,
// but only those of Kubernetes' own types are sure to share nothing.
func (l *Live) CopyInto(into runtime.Object) error {
	target := reflect.Indirect(reflect.ValueOf(into))
	if _, isUnstructured := into.(runtime.Unstructured); isUnstructured || !fields.IsBuiltIn(target.Type()) {
		return Decode(l.Content(), into)
	}
	typed, err := Typed(l, into)
	if err == nil {
		target.Set(reflect.ValueOf(typed.DeepCopyObject()).Elem())
	}
	return err
}
