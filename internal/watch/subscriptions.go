package watch

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// subscribe notes that reader reads an object, and returns the running feed for it.
func (c *Cache[R]) subscribe(reader R, sub subscription) *feed {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.reads[reader][sub]; !known {
		inner(c.reads, reader)[sub] = struct{}{}
		inner(inner(c.readers, sub.selection), sub.object)[reader] = struct{}{}
	}
	f := c.feeds[sub.selection]
	if f == nil || f.alive.Err() != nil {
		f = c.start(sub.selection)
	}
	return f
}

func (c *Cache[R]) start(s selection) *feed {
	f := newFeed(c.lifetime, c.watcher, s, c.label+"="+c.value, func(name types.NamespacedName) { c.wakeReaders(s, name) })
	c.feeds[s] = f
	go func() {
		f.run()
		c.mu.Lock()
		if c.feeds[s] == f {
			delete(c.feeds, s)
		}
		names := slices.Collect(maps.Keys(c.readers[s]))
		c.mu.Unlock()
		// Readers of a feed that never started have had its error, and waking them would spin.
		if f.hasStarted() && !errors.Is(context.Cause(f.alive), errUnused) {
			c.wakeReaders(s, names...)
		}
	}()
	return f
}

func (c *Cache[R]) wakeReaders(s selection, names ...types.NamespacedName) {
	var readers []R
	c.mu.Lock()
	for _, name := range names {
		readers = slices.AppendSeq(readers, maps.Keys(c.readers[s][name]))
	}
	c.mu.Unlock()
	for _, reader := range readers {
		c.wake(reader)
	}
}

// Retain ends a reader's interest in the objects for which keep is false.
func (c *Cache[R]) Retain(reader R, keep func(Ref) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for sub := range c.reads[reader] {
		if !keep(Ref{sub.kind, sub.object}) {
			c.unsubscribe(reader, sub)
		}
	}
}

func (c *Cache[R]) unsubscribe(reader R, sub subscription) {
	if _, known := c.reads[reader][sub]; !known {
		return
	}
	if delete(c.reads[reader], sub); len(c.reads[reader]) == 0 {
		delete(c.reads, reader)
	}
	byObject := c.readers[sub.selection]
	if delete(byObject[sub.object], reader); len(byObject[sub.object]) > 0 {
		return
	}
	delete(byObject, sub.object)
	f := c.feeds[sub.selection]
	if f != nil {
		f.dropDoubtIfAbsent(sub.object)
	}
	if len(byObject) == 0 {
		delete(c.readers, sub.selection)
		// There is only one cluster-wide feed per kind, and the next reader will want it.
		if f != nil && !sub.clusterWide() {
			f.stop(errUnused)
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
