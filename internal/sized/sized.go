// Package sized is a cache whose limit is in bytes.
package sized

import (
	"sync"

	"k8s.io/utils/lru"
)

// Cache forgets the values that were used least recently. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu          sync.Mutex
	entries     *lru.Cache
	size, limit int
}

type entry[V any] struct {
	value V
	size  int
}

// New returns a cache that holds up to limit bytes.
func New[K comparable, V any](limit int) *Cache[K, V] { return NewWithCount[K, V](limit, 0) }

// NewWithCount is [New] with a limit on the number of values too. Zero is none.
func NewWithCount[K comparable, V any](limit, count int) *Cache[K, V] {
	c := &Cache[K, V]{limit: limit}
	c.entries = lru.NewWithEvictionFunc(count, func(_ lru.Key, evicted any) {
		e, _ := evicted.(entry[V])
		c.size -= e.size
	})
	return c
}

// Get returns the value for a key, and whether there is one.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached, found := c.entries.Get(key)
	e, _ := cached.(entry[V])
	return e.value, found
}

// Size returns the bytes of all values.
func (c *Cache[K, V]) Size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}

// Remove forgets the value for a key.
func (c *Cache[K, V]) Remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}

// Add replaces the value for a key. A value that is larger than the limit is not kept, and evicts no other.
func (c *Cache[K, V]) Add(key K, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries.Remove(key); size > c.limit {
		return
	}
	c.entries.Add(key, entry[V]{value, size})
	for c.size += size; c.size > c.limit; {
		c.entries.RemoveOldest()
	}
}
