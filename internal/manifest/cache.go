package manifest

import (
	"crypto/sha256"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/lru"
)

const (
	maxCachedFiles = 2 * maxObjects
	// maxCachedBytes has room for any one file within the limits.
	maxCachedBytes = 96 << 20
	// bytesPerValue is about what a value takes in memory beside its text, mostly in its parent's map.
	bytesPerValue = 160
)

var files = newCache(maxCachedFiles, maxCachedBytes)

// ParseCached is Parse that parses the same content only once. The objects are shared with all other callers in
// the process, and must not be modified.
func ParseCached(name string, data []byte) ([]*unstructured.Unstructured, error) {
	return files.parse(sha256.Sum256(data), name, data)
}

// digest identifies a file's content.
type digest [sha256.Size]byte

type parsedFile struct {
	objects []*unstructured.Unstructured
	// bytes estimates the memory that the objects take.
	bytes int
}

// cache keeps the files that were used last. It keeps no error, since an error names its file.
type cache struct {
	maxBytes int

	// mu makes changes of entries and bytes one step.
	mu      sync.Mutex
	entries *lru.Cache
	bytes   int
}

func newCache(maxFiles, maxBytes int) *cache {
	c := &cache{maxBytes: maxBytes}
	c.entries = lru.NewWithEvictionFunc(maxFiles, func(_ lru.Key, evicted any) { c.bytes -= evicted.(parsedFile).bytes })
	return c
}

func (c *cache) parse(key digest, name string, data []byte) ([]*unstructured.Unstructured, error) {
	if cached, found := c.entries.Get(key); found {
		return slices.Clone(cached.(parsedFile).objects), nil
	}
	file, err := parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	c.add(key, file)
	return slices.Clone(file.objects), nil
}

func (c *cache) add(key digest, file parsedFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, found := c.entries.Get(key); found || file.bytes > c.maxBytes {
		return
	}
	c.entries.Add(key, file)
	c.bytes += file.bytes
	for c.bytes > c.maxBytes {
		c.entries.RemoveOldest()
	}
}
