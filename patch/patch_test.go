package patch_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/patch"
)

func TestNoDocumentCarriesThePermission(t *testing.T) {
	for _, key := range []string{"-", "allow", "Allow"} {
		content := map[string]any{"patch": "{}", key: map[string]any{"WiderRights": true, "widerRights": true}}
		text, err := json.Marshal(content)
		require.NoError(t, err)
		var decoded, converted patch.Patch
		require.NoError(t, json.Unmarshal(text, &decoded))
		require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(content, &converted))
		assert.Equal(t, []patch.Patch{{Patch: "{}"}, {Patch: "{}"}}, []patch.Patch{decoded, converted})
	}
}
