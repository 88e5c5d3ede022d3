package resticexec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMessageHasOnlyWholeLines(t *testing.T) {
	long := "password letmein " + strings.Repeat("x", maxMessageBytes)
	for name, c := range map[string]struct{ output, want string }{
		"short":                 {"a\nb\n", "a\nb"},
		"a long line before":    {long + "\nrefused\n", "refused"},
		"a long line at last":   {"a\n" + long + "\n", long},
		"a line beyond the end": {strings.Repeat(long, 10), ""},
	} {
		var end tail
		_, _ = end.Write([]byte(c.output))
		assert.Equal(t, c.want, end.message(), name)
	}
}
