package object

import (
	"encoding/json"
	"hash/maphash"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

var seed = maphash.MakeSeed()

// Hash identifies a value within this process.
func Hash[T comparable](value T) uint64 { return maphash.Comparable(seed, value) }

type protoMessage interface {
	Size() int
	MarshalToSizedBuffer([]byte) (int, error)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// HashContent identifies an object's content within this process. It is the fast path of an idle
// reconcile, so it neither converts the object nor needs to be stable.
func HashContent(obj runtime.Object) (uint64, error) {
	if u, ok := obj.(runtime.Unstructured); ok {
		return hashValue(u.UnstructuredContent())
	}
	// A custom type can have these methods too, promoted from its ObjectMeta.
	if proto, ok := obj.(protoMessage); ok && fields.IsBuiltIn(reflect.Indirect(reflect.ValueOf(obj)).Type()) {
		buffer, size := buffers.Get().(*[]byte), proto.Size() // Nothing else is stored.
		defer buffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], size)[:size]
		_, err := proto.MarshalToSizedBuffer(*buffer)
		return maphash.Bytes(seed, *buffer), err
	}
	return hashJSON(obj)
}

// hashValue allocates nothing for the types that decoding JSON makes.
func hashValue(value any) (uint64, error) {
	switch value := value.(type) {
	case string:
		return maphash.String(seed, value), nil
	case int64:
		return Hash([2]int64{0, value}), nil
	case bool:
		return Hash(value), nil
	case fields.Map:
		var sum uint64 // A sum does not depend on the order of the keys.
		for key, child := range value {
			hash, err := hashValue(child)
			if err != nil {
				return 0, err
			}
			sum += Hash([2]uint64{maphash.String(seed, key), hash})
		}
		return Hash([3]uint64{'{', uint64(len(value)), sum}), nil
	case []any:
		chain := uint64('[')
		for _, item := range value {
			hash, err := hashValue(item)
			if err != nil {
				return 0, err
			}
			chain = Hash([3]uint64{'[', chain, hash})
		}
		return chain, nil
	default:
		hash, err := hashJSON(value)
		return Hash([3]uint64{'?', 0, hash}), err
	}
}

func hashJSON(value any) (uint64, error) {
	data, err := json.Marshal(value)
	return maphash.Bytes(seed, data), err
}
