package helm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func chartWithClaim(e *fixture.Env, annotations string) *helm.Chart {
	return helm.New(e.Scope(), helm.Values{Name: "shop", MigrateVia: fixture.Restic(), Chart: chartOf("templates/all.yaml", `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, annotations: {`+annotations+`}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: shop, image: shop}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
`)})
}

func TestAMigrationStopsAChartAndCarriesItsClaim(t *testing.T) {
	source, destination := fixture.New(t, cp), fixture.NewSerial(t, cp)
	source.Deploy(chartWithClaim(source, ""))
	state := source.Move(chartWithClaim(source, ""))
	assert.Zero(t, *fixture.Get(source, "shop", &appsv1.Deployment{}).Spec.Replicas)

	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{Running: true})
	require.ErrorContains(t, chartWithClaim(destination, "").Restore(component.NonBlocking(t.Context()), state), "Filling")
	assert.False(t, destination.Exists("shop", &appsv1.Deployment{}))
	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{})
	require.NoError(t, chartWithClaim(destination, "").Restore(t.Context(), state))
	assert.True(t, destination.Exists("shop", &appsv1.Deployment{}))
}

func TestAClaimThatIsAHookIsNotLeftBehind(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(chartWithClaim(e, "helm.sh/hook: pre-install"))
	assert.ErrorContains(t, chartWithClaim(e, "helm.sh/hook: pre-install").Migrate(t.Context()), "one of the chart's hooks")
	assert.EqualValues(t, 1, *fixture.Get(e, "shop", &appsv1.Deployment{}).Spec.Replicas)
}
