package cache

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// probeInterval is how often discovery is asked for a kind that is not served. Only a watch on CRDs would
// announce the kind, and that takes cluster-wide rights.
const probeInterval = 5 * time.Second

// unservedKind is a kind that the server lacks, and who is waiting for it.
type unservedKind[K comparable] struct {
	cause   error
	readers map[K]map[types.NamespacedName]struct{}
}

// Unserved returns the error that [Cache.AwaitKind] was given for a kind, or nil once the kind is served.
func (c *Cache[K]) Unserved(kind schema.GroupVersionKind) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if unserved := c.unserved[kind]; unserved != nil {
		return unserved.cause
	}
	return nil
}

// AwaitKind notes that the server lacks the kind of an object, and enqueues the reader when the kind comes.
// All readers of a kind share one probe.
func (c *Cache[K]) AwaitKind(reader K, ref object.Ref, cause error) {
	if c.lifetime == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	unserved := c.unserved[ref.GroupVersionKind]
	if unserved == nil {
		unserved = &unservedKind[K]{cause: cause, readers: map[K]map[types.NamespacedName]struct{}{}}
		c.unserved[ref.GroupVersionKind] = unserved
		go c.probe(ref.GroupVersionKind, unserved)
	}
	inner(unserved.readers, reader)[ref.NamespacedName] = struct{}{}
}

// probe runs until the kind is served, or has no reader left.
func (c *Cache[K]) probe(kind schema.GroupVersionKind, unserved *unservedKind[K]) {
	for over := false; !over; {
		select {
		case <-c.lifetime.Done():
			return
		case <-time.After(probeInterval):
		}
		served := c.config.Kinds.Probe(kind)
		c.mu.Lock()
		if over = served || len(unserved.readers) == 0; over {
			delete(c.unserved, kind)
		}
		c.mu.Unlock()
	}
	for reader := range unserved.readers { // Nobody else can reach them any more.
		c.Enqueue(reader)
	}
}

// retainUnserved needs c.mu.
func (c *Cache[K]) retainUnserved(reader K, keep func(object.Ref) bool) {
	for kind, unserved := range c.unserved {
		objects := unserved.readers[reader]
		maps.DeleteFunc(objects, func(name types.NamespacedName, _ struct{}) bool {
			return !keep(object.Ref{GroupVersionKind: kind, NamespacedName: name})
		})
		if len(objects) == 0 {
			delete(unserved.readers, reader)
		}
	}
}
