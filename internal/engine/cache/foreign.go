package cache

import (
	"context"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// This file chooses the watch for an object that the watches by label do not cover.

const (
	// maxNamedWatches is how many objects of a kind get a watch of their own, if the rest can share a wide one.
	// A wide watch receives every change of the kind, which is not worth it for a few objects.
	maxNamedWatches = 8
	// refusalMemory is how long a wide watch is not tried again after the server has refused it.
	refusalMemory = time.Minute
)

func (c *Cache[K]) getForeign(ctx context.Context, reader K, ref object.Ref) (*object.Live, error) {
	for {
		r, i := c.registerForeign(reader, ref)
		live, err := c.await(ctx, reader, i, ref)
		switch {
		case isOver(err):
		case r.from.wide && apierrors.IsForbidden(err) && i.alive.Err() != nil:
			c.noteRefusal(reader, r)
		case r.from.wide && apierrors.IsForbidden(err): // A watch by name needs no right to get.
			c.unregister(reader, ref.NamespacedName, r.from.selection)
			return c.getFrom(ctx, reader, byName(ref), ref)
		default:
			return live, err
		}
	}
}

// registerForeign chooses and registers under one lock, or concurrent readers would exceed maxNamedWatches.
func (c *Cache[K]) registerForeign(reader K, ref object.Ref) (read[K], *informer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.registerLocked(reader, c.chooseForeign(ref), ref.NamespacedName)
}

func (c *Cache[K]) chooseForeign(ref object.Ref) selection {
	choices := foreignSelections(ref)
	for _, s := range choices {
		if c.runningLocked(s) != nil {
			return s
		}
	}
	if c.kinds[ref.GroupVersionKind].namedWatches >= maxNamedWatches {
		for _, s := range []selection{byKind(ref).widened(), byNamespace(ref).widened()} {
			if time.Since(c.refused[s]) > refusalMemory {
				return s
			}
		}
	}
	return byName(ref)
}

func foreignSelections(ref object.Ref) [3]selection {
	return [...]selection{byName(ref), byNamespace(ref).widened(), byKind(ref).widened()}
}

func (c *Cache[K]) noteRefusal(reader K, r read[K]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unregisterLocked(c.readers[reader], r)
	if now := time.Now(); now.Sub(c.refusalsSwept) > refusalMemory {
		c.refusalsSwept = now
		maps.DeleteFunc(c.refused, func(_ selection, at time.Time) bool { return now.Sub(at) > refusalMemory })
	}
	c.refused[r.from.selection] = time.Now()
}
