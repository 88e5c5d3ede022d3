package render_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/helm/internal/render"
)

func TestAllDocumentsOfACRDFileAreRead(t *testing.T) {
	const one, two = `{"apiVersion": "v1", "kind": "List", "items": []}`, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}`
	const asYAML = "# first\n" + one + "\n---\n---\n" + two
	for _, text := range []string{asYAML, one + two, "\ufeff" + asYAML, strings.ReplaceAll(asYAML, "\n", "\r\n"), strings.ReplaceAll(asYAML, "\n", "\r")} {
		source, err := render.FromFS(fstest.MapFS{"Chart.yaml": {Data: []byte("{apiVersion: v2, name: a, version: 1.0.0}")}, "crds/a.yaml": {Data: []byte(text)}})
		require.NoError(t, err)
		objects, err := render.CRDs(source, nil)
		require.NoError(t, err, "%q", text)
		assert.Len(t, objects, 1, "%q", text)
	}
}
