package kube

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Source returns an event source for a controller of owner's kind. It requests a reconcile of an owner
// whenever something changes that one of its scopes has written or read, in any namespace.
// With a nil owner it serves the scopes made by [Cluster.Scope].
func (c *Cluster) Source(owner client.Object) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		var kind schema.GroupVersionKind
		if owner != nil {
			var err error
			if kind, err = c.kinds.of(owner); err != nil {
				return err
			}
		}
		stop := c.wakers.listen(scopeKey{owner: kind.GroupKind()}, func(key scopeKey) {
			queue.Add(reconcile.Request{NamespacedName: key.NamespacedName})
		})
		context.AfterFunc(ctx, stop)
		return nil
	})
}

// wakers passes changes on to those who listen for a scope's key, or for a key with only the owner's kind.
type wakers struct {
	mu        sync.RWMutex
	listeners map[scopeKey]map[*func(scopeKey)]struct{}
}

// listen calls woken, which must not block, until stop is called.
func (w *wakers) listen(key scopeKey, woken func(scopeKey)) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.listeners == nil {
		w.listeners = map[scopeKey]map[*func(scopeKey)]struct{}{}
	}
	if w.listeners[key] == nil {
		w.listeners[key] = map[*func(scopeKey)]struct{}{}
	}
	w.listeners[key][&woken] = struct{}{}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if delete(w.listeners[key], &woken); len(w.listeners[key]) == 0 {
			delete(w.listeners, key)
		}
	}
}

func (w *wakers) wake(key scopeKey) {
	w.wakeWaits(key)
	w.tell(scopeKey{owner: key.owner}, key)
}

func (w *wakers) wakeWaits(key scopeKey) { w.tell(key, key) }

func (w *wakers) tell(audience, key scopeKey) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for woken := range w.listeners[audience] {
		(*woken)(key)
	}
}
