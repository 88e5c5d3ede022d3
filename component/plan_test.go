package component_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
)

func TestSummaryHasOneLinePerObjectAndTheCounts(t *testing.T) {
	assert.Equal(t, "no changes\n", component.Plan{}.Summary())
	assert.Equal(t, `backup, logs: Deployment shop/web configured
init: Job shop/init replaced
data: PersistentVolumeClaim shop/data created
data: Secret shop/login created
old: ConfigMap shop/old deleted
bucket: unknown
schedule: unknown
2 created, 1 configured, 1 replaced, 1 deleted, 2 unknown
`, component.Plan{
		{Component: "backup", Object: "Deployment shop/web", Action: component.Configured, Diff: "~ spec.replicas: 1 -> 2\n"},
		{Component: "logs", Object: "Deployment shop/web", Action: component.Configured},
		{Component: "init", Object: "Job shop/init", Action: component.Deleted},
		{Component: "init", Object: "Job shop/init", Action: component.Created},
		{Component: "data", Object: "PersistentVolumeClaim shop/data", Action: component.Created},
		{Component: "data", Object: "PersistentVolumeClaim shop/data", Action: component.Configured},
		{Component: "data", Object: "Secret shop/login", Action: component.Created},
		{Component: "old", Object: "ConfigMap shop/old", Action: component.Configured},
		{Component: "old", Object: "ConfigMap shop/old", Action: component.Deleted},
		{Component: "bucket", Action: component.Unknown},
		{Component: "schedule", Action: component.Unknown},
	}.Summary())
}
