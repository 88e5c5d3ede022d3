package cache

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// reader is a key, and what it has read. There are many reads, so each holds pointers in place of keys.
type reader[K comparable] struct {
	key   K
	reads map[read[K]]struct{}
	// endedReads counts those that have been unregistered.
	endedReads atomic.Uint64
}

// audience is who reads which object of a selection. It outlives an informer that has failed.
type audience[K comparable] struct {
	selection
	byObject map[types.NamespacedName][]*reader[K]
}

// read is a reader's interest in one object of a watch.
type read[K comparable] struct {
	from   *audience[K]
	object types.NamespacedName
}

// watchedKind is what the informers of one kind have in common.
type watchedKind struct {
	namedWatches int
	// redials has a slot for each informer that is reconnecting.
	redials chan struct{}
}

// register notes that a reader reads an object, and returns the running informer for it.
func (c *Cache[K]) register(key K, from selection, name types.NamespacedName) *informer {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, i := c.registerLocked(key, from, name)
	return i
}

func (c *Cache[K]) registerLocked(key K, from selection, name types.NamespacedName) (read[K], *informer) {
	who, r := c.readers[key], read[K]{c.audiences[from], name}
	if who == nil {
		who = &reader[K]{key: key, reads: map[read[K]]struct{}{}}
		c.readers[key] = who
	}
	if r.from == nil {
		r.from = &audience[K]{selection: from, byObject: map[types.NamespacedName][]*reader[K]{}}
		c.audiences[from] = r.from
	}
	if _, known := who.reads[r]; !known {
		who.reads[r] = struct{}{}
		r.from.byObject[name] = append(r.from.byObject[name], who)
	}
	i := c.ensureStarted(from)
	if from.wide {
		i.track(name)
	}
	return r, i
}

// ensureStarted needs c.mu.
func (c *Cache[K]) ensureStarted(s selection) *informer {
	if i := c.runningLocked(s); i != nil {
		return i
	}
	var i *informer
	i = newInformer(c.lifetime, &c.config, s, c.countWatch(s, 1).redials,
		func(name types.NamespacedName) { c.objectChanged(i, name) },
		func() { c.watchChanged(i) })
	c.informers[s] = i
	go func() {
		i.run()
		c.mu.Lock()
		if c.countWatch(s, -1); c.informers[s] == i {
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

// countWatch needs c.mu.
func (c *Cache[K]) countWatch(s selection, more int) watchedKind {
	kind := c.kinds[s.kind]
	if kind.redials == nil {
		kind.redials = make(chan struct{}, maxRedials)
	}
	if s.name != "" {
		kind.namedWatches += more
	}
	c.kinds[s.kind] = kind
	return kind
}

// readersOf needs c.mu.
func (c *Cache[K]) readersOf(s selection) map[types.NamespacedName][]*reader[K] {
	if a := c.audiences[s]; a != nil {
		return a.byObject
	}
	return nil
}

func (c *Cache[K]) objectChanged(i *informer, name types.NamespacedName) {
	c.mu.Lock()
	readers := slices.Clone(c.readersOf(i.selection)[name])
	if len(readers) == 0 {
		i.forget(name)
	}
	c.mu.Unlock()
	for _, who := range readers {
		c.Enqueue(who.key)
	}
}

// watchChanged enqueues all readers of an informer, as their reads may now have another result.
func (c *Cache[K]) watchChanged(i *informer) {
	readers := map[*reader[K]]struct{}{}
	c.mu.Lock()
	for _, ofObject := range c.readersOf(i.selection) {
		for _, who := range ofObject {
			readers[who] = struct{}{}
		}
	}
	if len(readers) == 0 && i.health.err() != nil {
		i.stop(errUnused)
	}
	c.mu.Unlock()
	for who := range readers {
		c.Enqueue(who.key)
	}
}

// readsOf needs c.mu.
func (c *Cache[K]) readsOf(key K) map[read[K]]struct{} {
	if who := c.readers[key]; who != nil {
		return who.reads
	}
	return nil
}

// ReadBy returns the stored objects of a kind that a reader has read, in this reconcile or an earlier one.
func (c *Cache[K]) ReadBy(key K, kind schema.GroupKind) (found []*object.Live) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.readsOf(key) {
		if r.from.kind.GroupKind() != kind {
			continue
		}
		if i := c.informers[r.from.selection]; i != nil {
			if live, _ := i.get(r.object); live != nil {
				found = append(found, live)
			}
		}
	}
	return found
}

// Retain ends a reader's interest in the objects for which keep is false.
func (c *Cache[K]) Retain(key K, keep func(object.Ref) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.readsOf(key) {
		if !keep(object.Ref{GroupVersionKind: r.from.kind, NamespacedName: r.object}) {
			c.unregisterLocked(c.readers[key], r)
		}
	}
	c.retainUnserved(key, keep)
}

func (c *Cache[K]) unregister(key K, name types.NamespacedName, from ...selection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range from {
		c.unregisterLocked(c.readers[key], read[K]{c.audiences[s], name})
	}
}

func (c *Cache[K]) unregisterLocked(who *reader[K], r read[K]) {
	if who == nil {
		return
	}
	if _, known := who.reads[r]; !known {
		return
	}
	who.endedReads.Add(1)
	if delete(who.reads, r); len(who.reads) == 0 {
		delete(c.readers, who.key)
	}
	a := r.from
	if a.byObject[r.object] = slices.DeleteFunc(a.byObject[r.object], func(other *reader[K]) bool { return other == who }); len(a.byObject[r.object]) > 0 {
		return
	}
	delete(a.byObject, r.object)
	i := c.informers[a.selection]
	if i != nil {
		i.forget(r.object)
	}
	if len(a.byObject) == 0 {
		delete(c.audiences, a.selection)
		// There is only one such informer per kind, and the next reader will want it if it works.
		staysUp := a.isByLabel() && a.namespace == ""
		if i != nil && (!staysUp || i.health.err() != nil) {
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
