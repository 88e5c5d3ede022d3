package apiclient

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// CachedReader is the [Reader] of one reader of a cache.
type CachedReader[K comparable] struct {
	Cache  *cache.Cache[K]
	Key    K
	Client func() client.Client
}

// Get implements [Reader].
func (r CachedReader[K]) Get(ctx context.Context, ref object.Ref, from Source) (*object.Live, error) {
	return r.Cache.Get(ctx, r.Key, ref, from)
}

// List implements [Reader]. The list is unstructured, since a manager's client would start an informer for a typed one.
func (r CachedReader[K]) List(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (*unstructured.UnstructuredList, error) {
	list := object.EmptyList(kind)
	return list, r.Client().List(ctx, list, opts...)
}

// GetInAnyVersion reads an object whose version the server may have stopped serving, and returns the
// reference that worked. The object is nil also if its whole kind is gone.
func GetInAnyVersion(ctx context.Context, r Reader, resolver *object.Resolver, ref object.Ref, from Source) (object.Ref, *object.Live, error) {
	var live *object.Live
	err := resolver.CheckServed(ref.GroupVersionKind)
	if err == nil {
		live, err = r.Get(ctx, ref, from)
	}
	if !object.IsKindNotServed(err) {
		return ref, live, err
	}
	versions, err := resolver.Versions(ref.GroupKind())
	for _, ref.Version = range versions {
		if live, err := r.Get(ctx, ref, from); !object.IsKindNotServed(err) {
			return ref, live, err
		}
	}
	return ref, nil, err
}
