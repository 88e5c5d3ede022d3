package cache

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/kube/internal/object"
)

// read is a reader's interest in one object of a watch.
type read struct {
	selection
	object types.NamespacedName
}

// register notes that reader reads an object, and returns the running informer for it.
func (c *Cache[K]) register(reader K, r read) *informer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.reads[reader][r]; !known {
		inner(c.reads, reader)[r] = struct{}{}
		inner(inner(c.readers, r.selection), r.object)[reader] = struct{}{}
	}
	return c.ensureStarted(r.selection)
}

// ensureStarted needs c.mu.
func (c *Cache[K]) ensureStarted(s selection) *informer {
	i := c.informers[s]
	if i != nil && i.alive.Err() == nil {
		return i
	}
	i = newInformer(c.lifetime, &c.config, s,
		func(name types.NamespacedName) { c.objectChanged(i, name) },
		func() { c.watchChanged(i) })
	c.informers[s] = i
	go func() {
		i.run()
		c.mu.Lock()
		if c.informers[s] == i {
			delete(c.informers, s)
		}
		c.mu.Unlock()
		// The readers of an informer that never started have had its error, and enqueueing them would spin.
		if i.hasStarted() && !errors.Is(context.Cause(i.alive), errUnused) {
			c.watchChanged(i)
		}
	}()
	return i
}

func (c *Cache[K]) objectChanged(i *informer, name types.NamespacedName) {
	c.mu.Lock()
	readers := slices.Collect(maps.Keys(c.readers[i.selection][name]))
	if len(readers) == 0 {
		i.forgetIfAbsent(name)
	}
	c.mu.Unlock()
	for _, reader := range readers {
		c.enqueue(reader)
	}
}

// watchChanged enqueues all readers of an informer, as their reads may now have another result.
func (c *Cache[K]) watchChanged(i *informer) {
	readers := map[K]struct{}{}
	c.mu.Lock()
	for _, ofObject := range c.readers[i.selection] {
		maps.Copy(readers, ofObject)
	}
	if len(readers) == 0 && i.health.err() != nil {
		i.stop(errUnused)
	}
	c.mu.Unlock()
	for reader := range readers {
		c.enqueue(reader)
	}
}

// ReadBy returns the stored objects of a kind that a reader has read, in this reconcile or an earlier one.
func (c *Cache[K]) ReadBy(reader K, kind schema.GroupKind) (found []*object.Live) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.reads[reader] {
		if i := c.informers[r.selection]; i != nil && r.kind.GroupKind() == kind {
			if live, _ := i.get(r.object); live != nil {
				found = append(found, live)
			}
		}
	}
	return found
}

// Retain ends a reader's interest in the objects for which keep is false.
func (c *Cache[K]) Retain(reader K, keep func(object.Ref) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.reads[reader] {
		if !keep(object.Ref{GroupVersionKind: r.kind, NamespacedName: r.object}) {
			c.unregisterLocked(reader, r)
		}
	}
	c.retainUnserved(reader, keep)
}

func (c *Cache[K]) unregister(reader K, r read) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unregisterLocked(reader, r)
}

func (c *Cache[K]) unregisterLocked(reader K, r read) {
	if _, known := c.reads[reader][r]; !known {
		return
	}
	if delete(c.reads[reader], r); len(c.reads[reader]) == 0 {
		delete(c.reads, reader)
	}
	byObject := c.readers[r.selection]
	if delete(byObject[r.object], reader); len(byObject[r.object]) > 0 {
		return
	}
	delete(byObject, r.object)
	i := c.informers[r.selection]
	if i != nil {
		i.forgetIfAbsent(r.object)
	}
	if len(byObject) == 0 {
		delete(c.readers, r.selection)
		// There is only one cluster-wide informer per kind, and the next reader will want it if it works.
		if i != nil && (!r.clusterWide() || i.health.err() != nil) {
			i.stop(errUnused)
		}
	}
}

// inner returns the map at key, making it if need be.
func inner[K, L comparable, V any](outer map[K]map[L]V, key K) map[L]V {
	if outer[key] == nil {
		outer[key] = map[L]V{}
	}
	return outer[key]
}
