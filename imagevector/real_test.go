//go:build realdata

package imagevector_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVectorOfRealProvider(t *testing.T) {
	data, err := os.ReadFile("../../shared/data/gardener/images-provider-aws.yaml")
	require.NoError(t, err)
	v := parse(t, string(data))
	for version, tag := range map[string]string{"1.32.1": "v1.32.8", "1.33.0": "v1.33.4"} {
		image, err := v.Find("cloud-controller-manager", query{TargetVersion: version})
		require.NoError(t, err)
		assert.Equal(t, tag, image.Tag)
	}
}
