package manifest

import (
	"crypto/sha256"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/sized"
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
	*sized.Cache[digest, []*unstructured.Unstructured]
}

func newCache(maxFiles, maxBytes int) *cache {
	return &cache{sized.NewWithCount[digest, []*unstructured.Unstructured](maxBytes, maxFiles)}
}

func (c *cache) parse(key digest, name string, data []byte) ([]*unstructured.Unstructured, error) {
	if objects, found := c.Get(key); found {
		return slices.Clone(objects), nil
	}
	file, err := parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	c.Add(key, file.objects, file.bytes)
	return slices.Clone(file.objects), nil
}
