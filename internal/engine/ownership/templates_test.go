package ownership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
)

func TestATemplateCarriesNoMark(t *testing.T) {
	for document, refused := range map[string]string{
		"spec: {volumeClaimTemplates: [{metadata: {annotations: {deploykit.io/keep: never}}}]}":                     "spec.volumeClaimTemplates.metadata.annotations[deploykit.io/keep]",
		"spec: {volumes: [{ephemeral: {volumeClaimTemplate: {metadata: {annotations: {deploykit.io/owner: a}}}}}]}": "[deploykit.io/owner]",
		"spec: {template: {metadata: {labels: {deploykit.io/operator: a}}}}":                                        "[deploykit.io/operator]",
		"spec: {jobTemplate: {metadata: {annotations: {holder.deploykit.io/a: b}}}}":                                "[holder.deploykit.io/a]",
		"spec: {storage: {claimAnnotations: {deploykit.io/set-owner: a}}}":                                          "[deploykit.io/set-owner]",

		"metadata: {labels: {deploykit.io/operator: a}}":                                                  "",
		"spec: {selector: {matchLabels: {deploykit.io/operator: a}}}":                                     "",
		"spec: {template: {metadata: {annotations: {deploykit.io/config: a, deploykit.io/config-b: c}}}}": "",
	} {
		var content fields.Map
		require.NoError(t, yaml.Unmarshal([]byte(document), &content))
		if err := ownership.CheckTemplates(content); refused == "" {
			assert.NoError(t, err, document)
		} else {
			assert.ErrorContains(t, err, refused, document)
		}
	}
}
