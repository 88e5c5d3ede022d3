package deploytest

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Admission puts these finalizers on every volume and every attributes class.
const (
	volumeProtection          = "kubernetes.io/pv-protection"
	attributesClassProtection = "kubernetes.io/vac-protection"
)

// unprotect returns a handler that lets a deleted object go, whether or not it is in use.
func (s *standIns) unprotect(kind schema.GroupKind, finalizer string) func(context.Context, types.NamespacedName) error {
	return func(ctx context.Context, key types.NamespacedName) error {
		mapping, err := s.client.RESTMapper().RESTMapping(kind)
		if err != nil {
			return err
		}
		obj := &metav1.PartialObjectMetadata{}
		obj.SetGroupVersionKind(mapping.GroupVersionKind)
		if err := s.client.Get(ctx, key, obj); err != nil || !awaits(obj, finalizer) {
			return client.IgnoreNotFound(err)
		}
		before := obj.DeepCopy()
		controllerutil.RemoveFinalizer(obj, finalizer)
		return client.IgnoreNotFound(s.client.Patch(ctx, obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
	}
}
