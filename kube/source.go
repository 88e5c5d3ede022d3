package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// Source returns an event source for a controller of owner's kind. It requests a reconcile of an owner
// whenever something changes that one of its scopes has written or read, in any namespace.
// With a nil owner it serves the scopes made by [Cluster.Scope].
func (c *Cluster) Source(owner client.Object) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		var kind schema.GroupVersionKind
		if owner != nil {
			var err error
			if kind, err = c.resolver.KindOf(owner); err != nil {
				return err
			}
		}
		context.AfterFunc(ctx, c.cache.SubscribeAll(func(key ownership.ScopeKey) {
			if key.OwnerKind == kind.GroupKind() {
				queue.Add(reconcile.Request{NamespacedName: key.NamespacedName})
			}
		}))
		return nil
	})
}
