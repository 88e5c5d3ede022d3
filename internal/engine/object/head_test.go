package object

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheHeadOfALargeObjectIsAllButItsContent(t *testing.T) {
	metadata := `"metadata":{"name":"a","generation":3,"finalizers":["f"],"managedFields":[{"manager":"m"}]}`
	data := `"data":{"metadata":"` + strings.Repeat("x", 1<<16) + `"}`
	for _, text := range []string{`{"kind":"ConfigMap",` + metadata + `,` + data + `}`, `{` + data + `,` + metadata + `}`} {
		live, err := ParseLive(ConfigMap.WithVersion("v1"), []byte(text))
		require.NoError(t, err)
		want := live.DeepCopy()
		delete(want.Object, "data")
		assert.Equal(t, want, live.Head())
	}
}
