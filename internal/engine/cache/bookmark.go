package cache

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Bookmark repeats a [Labelled] read without the cache's lock and its lookups.
type Bookmark struct {
	from *informer
	name types.NamespacedName
	// isRegistered is false once the reader may have stopped hearing of the object's changes.
	isRegistered func() bool
}

// Bookmark returns nil unless a watch by label serves the reader with that object.
func (c *Cache[K]) Bookmark(key K, ref object.Ref) *Bookmark {
	c.mu.Lock()
	defer c.mu.Unlock()
	who := c.readers[key]
	if who == nil {
		return nil
	}
	for _, s := range [...]selection{byKind(ref), byNamespace(ref)} {
		if _, reads := who.reads[read[K]{c.audiences[s], ref.NamespacedName}]; reads && c.runningLocked(s) != nil {
			ended := who.endedReads.Load()
			return &Bookmark{c.informers[s], ref.NamespacedName, func() bool { return who.endedReads.Load() == ended }}
		}
	}
	return nil
}

// Get returns false if only [Cache.Get] can tell.
func (b *Bookmark) Get(ctx context.Context) (*object.Live, bool) {
	if b == nil || !b.isRegistered() || b.from.ready(ctx) != nil {
		return nil, false
	}
	return b.from.get(b.name)
}
