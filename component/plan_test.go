package component_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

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
		{Component: "backup", Object: inShop("Deployment", "web"), Action: component.Configured, Diff: "~ spec.replicas: 1 -> 2\n"},
		{Component: "logs", Object: inShop("Deployment", "web"), Action: component.Configured},
		{Component: "init", Object: inShop("Job", "init"), Action: component.Deleted},
		{Component: "init", Object: inShop("Job", "init"), Action: component.Created},
		{Component: "data", Object: inShop("PersistentVolumeClaim", "data"), Action: component.Created},
		{Component: "data", Object: inShop("PersistentVolumeClaim", "data"), Action: component.Configured},
		{Component: "data", Object: inShop("Secret", "login"), Action: component.Created},
		{Component: "old", Object: inShop("ConfigMap", "old"), Action: component.Configured},
		{Component: "old", Object: inShop("ConfigMap", "old"), Action: component.Deleted},
		{Component: "bucket", Action: component.Unknown},
		{Component: "schedule", Action: component.Unknown},
	}.Summary())
}

func inShop(kind, name string) component.Reference {
	return component.Reference{Kind: schema.GroupVersionKind{Kind: kind}, Key: types.NamespacedName{Namespace: "shop", Name: name}}
}
