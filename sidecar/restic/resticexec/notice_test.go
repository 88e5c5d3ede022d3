package resticexec

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoticeIsDroppedHoweverTheOutputIsSplit(t *testing.T) {
	output := []byte("first\n" + lockNotice + "10s for the lock\n\nlast")
	for size := 1; size <= len(output); size++ {
		var out strings.Builder
		filter := noticeFilter{out: &out}
		for chunk := range slices.Chunk(output, size) {
			n, err := filter.Write(chunk)
			require.NoError(t, err)
			require.Len(t, chunk, n)
		}
		require.NoError(t, filter.flush())
		assert.Equal(t, "first\n\nlast", out.String())
	}
}
