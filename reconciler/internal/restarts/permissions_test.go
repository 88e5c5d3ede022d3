package restarts

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
)

func TestTheTemplatesOfOrphansAreReadOnlyWhereWorkloadsAreCreated(t *testing.T) {
	assert.Equal(t, component.Permissions{
		component.Allow("a", "apps", "replicasets", "list"), component.Allow("b", "apps", "controllerrevisions", "get"),
	}, Permissions(component.Permissions{
		component.Allow("a", "apps", "deployments", "create"), component.Allow("b", "apps", "daemonsets", "create"),
		component.Allow("c", "apps", "statefulsets", "get", "patch"),
	}))
}
