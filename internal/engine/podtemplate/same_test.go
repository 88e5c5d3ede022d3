package podtemplate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/deploykit/deploykit/internal/engine/podtemplate"
	"github.com/deploykit/deploykit/internal/fields"
)

func TestOnlyDefaultsAreNoDifference(t *testing.T) {
	template := func(container string) (content fields.Map) {
		require.NoError(t, yaml.Unmarshal([]byte("spec: {containers: [{name: a, "+container+"}]}"), &content))
		return content
	}
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"image: a:1", "image: a:1, imagePullPolicy: IfNotPresent, terminationMessagePolicy: File, resources: {}", true},
		{"image: host:5000/a", "image: host:5000/a, imagePullPolicy: Always", true},
		{"ports: [{containerPort: 80}]", "ports: [{containerPort: 80, protocol: TCP}]", true},
		{"livenessProbe: {exec: {}}", "livenessProbe: {exec: {}, periodSeconds: 10}", true},
		{"resources: {limits: {cpu: 1000m}}", "resources: {limits: {cpu: '1'}}", true},
		{"image: a:1", "image: a:1, imagePullPolicy: Always", false},
		{"args: [x]", "args: [x, z]", false},
		{"image: a:1", "image: a:1, env: [{name: A}]", false},
		{"securityContext: {}", "securityContext: {runAsUser: 0}", false},
		{"image: a:1", "image: a:1, aFieldOfALaterVersion: 1", false},
	} {
		assert.Equal(t, c.isSame, podtemplate.Same(template(c.a), template(c.b)), "%s and %s", c.a, c.b)
		assert.Equal(t, c.isSame, podtemplate.Same(template(c.b), template(c.a)), "%s and %s", c.b, c.a)
	}
}
