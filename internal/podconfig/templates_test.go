package podconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/fields"
)

func TestTheCredentialsOfStorageDriversAreUsedButAreNoConfiguration(t *testing.T) {
	pod := fields.Map{"containers": []any{fields.Map{"name": "a"}}, "volumes": []any{
		fields.Map{"name": "a", "csi": fields.Map{"nodePublishSecretRef": fields.Map{"name": "tls"}}},
		fields.Map{"name": "b", "iscsi": fields.Map{"secretRef": fields.Map{"name": "chap"}}},
	}}
	assert.Equal(t, Sources{{"Secret", "tls"}: true, {"Secret", "chap"}: true}, SourcesIn(pod))
	assert.Empty(t, SourcesOf(pod))
}
