package cache

import (
	"context"
	"iter"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// anyCache is a [Cache] whatever the type of its readers' keys.
type anyCache interface {
	labelled(schema.GroupKind) (operator string, objects []*object.Live)
}

// runningCaches has the caches of the process as its keys.
var runningCaches sync.Map

func trackUntil(ctx context.Context, c anyCache) {
	runningCaches.Store(c, nil)
	context.AfterFunc(ctx, func() { runningCaches.Delete(c) })
}

// Stored yields the labelled objects of a kind in all running caches of the process, each with the name of its
// operator. It starts no watch and sends no request. An object comes once for each watch that has it.
func Stored(kind schema.GroupKind) iter.Seq2[string, *object.Live] {
	return func(yield func(string, *object.Live) bool) {
		for c := range runningCaches.Range {
			operator, objects := c.(anyCache).labelled(kind) // Nothing else is stored.
			for _, live := range objects {
				if !yield(operator, live) {
					return
				}
			}
		}
	}
}

func (c *Cache[K]) labelled(kind schema.GroupKind) (operator string, objects []*object.Live) {
	var stores []*store
	c.mu.Lock()
	for s, i := range c.informers {
		if s.kind.GroupKind() == kind && s.isByLabel() {
			stores = append(stores, i.store)
		}
	}
	c.mu.Unlock()
	for _, s := range stores {
		objects = append(objects, s.all()...)
	}
	return c.config.Operator, objects
}
