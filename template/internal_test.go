package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCacheReusesProgramsAndStaysBounded(t *testing.T) {
	var cache programCache
	first, err := cache.get("{{ .a }}")
	require.NoError(t, err)
	again, err := cache.get("{{ .a }}")
	require.NoError(t, err)
	assert.Same(t, first, again)

	filler := strings.Repeat("a", 100<<10)
	for i := range 500 {
		_, err := cache.get(fmt.Sprint(filler, i))
		require.NoError(t, err)
		require.LessOrEqual(t, len(cache.bySource)*len(filler), maxCacheBytes)
	}
}

func TestEveryListedFunctionExists(t *testing.T) {
	for name := range fromSprig.Union(testers).Union(printers).Union(selectors).Difference(natives) {
		assert.NotNil(t, new(renderer).function(name), name)
	}
}
