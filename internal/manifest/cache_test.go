package manifest

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func thing(name string) []byte {
	return fmt.Appendf(nil, "{apiVersion: v1, kind: Thing, metadata: {name: %s}}", name)
}

func parseIn(t *testing.T, c *cache, data []byte) *unstructured.Unstructured {
	t.Helper()
	objects, err := c.parse(sha256.Sum256(data), "a.yaml", data)
	require.NoError(t, err)
	return objects[0]
}

func TestContentIsParsedOnceAndAChangeIsSeen(t *testing.T) {
	data := thing("a")
	first, err := ParseCached("YAML", data)
	require.NoError(t, err)
	fsys := fstest.MapFS{"a.yaml": {Data: data}}
	again, err := ParseFS(fsys)
	require.NoError(t, err)
	assert.Same(t, first[0], again.Objects[0])

	copy(data, thing("b")) // The same buffer, name, size and time.
	changed, err := ParseFS(fsys)
	require.NoError(t, err)
	assert.Equal(t, "b", changed.Objects[0].GetName())
	assert.Equal(t, "a", first[0].GetName())
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	one, err := parse("a.yaml", thing("a"), nil)
	require.NoError(t, err)
	for limit, c := range map[string]*cache{"files": newCache(2, 1<<20), "bytes": newCache(100, 2*one.bytes)} {
		a, b := parseIn(t, c, thing("a")), parseIn(t, c, thing("b"))
		parseIn(t, c, thing("a"))
		parseIn(t, c, thing("c"))
		assert.Same(t, a, parseIn(t, c, thing("a")), limit)
		assert.NotSame(t, b, parseIn(t, c, thing("b")), limit)
		assert.Equal(t, 2*one.bytes, c.Size(), limit)
	}
}

func TestAFileThatIsTooLargeForTheCacheLeavesItAlone(t *testing.T) {
	c := newCache(10, 4096)
	small := parseIn(t, c, thing("a"))
	parseIn(t, c, thing(strings.Repeat("x", 4096)))
	assert.Same(t, small, parseIn(t, c, thing("a")))
}

func TestTheCacheCountsRightUnderConcurrentUse(t *testing.T) {
	c := newCache(3, 1<<20)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for i := range 50 {
				name := fmt.Sprint("n", i%5)
				objects, err := c.parse(sha256.Sum256(thing(name)), "a.yaml", thing(name))
				if assert.NoError(t, err) {
					assert.Equal(t, name, objects[0].GetName())
				}
			}
		})
	}
	wg.Wait()
	for i := range 5 {
		c.Remove(sha256.Sum256(thing(fmt.Sprint("n", i))))
	}
	assert.Zero(t, c.Size())
}

// BenchmarkIdlePass reads a source of about 1 MiB that has not changed.
func BenchmarkIdlePass(b *testing.B) {
	var data []byte
	for i := range 100 {
		data = fmt.Appendf(data, "---\napiVersion: v1\nkind: Thing\nmetadata: {name: n%d}\nspec:\n", i)
		for j := range 100 {
			data = fmt.Appendf(data, "  field%d:\n    type: string\n    description: %s\n", j, strings.Repeat("word ", 12))
		}
	}
	fsys := fstest.MapFS{"a.yaml": {Data: data}}
	for _, c := range []struct {
		name string
		read func() ([]*unstructured.Unstructured, error)
	}{
		{"uncached", func() ([]*unstructured.Unstructured, error) { return Parse("YAML", data) }},
		{"YAML", func() ([]*unstructured.Unstructured, error) { return ParseCached("YAML", data) }},
		{"FS", func() ([]*unstructured.Unstructured, error) {
			found, err := ParseFS(fsys)
			return found.Objects, err
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			_, err := c.read()
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				_, err = c.read()
			}
			require.NoError(b, err)
		})
	}
}
