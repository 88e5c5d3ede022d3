package helm_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestAnUpgradeHookFindsTheHibernatedWorkloadsStarted(t *testing.T) {
	chart := fstest.MapFS{
		"Chart.yaml": {Data: []byte("{apiVersion: v2, name: shop, version: 1.0.0}")},
		"templates/shop.yaml": {Data: []byte(`
{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: shop, image: shop}]}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: dump, annotations: {helm.sh/hook: pre-upgrade, version: {{ .Values.version | quote }}}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: dump, image: dump}]}}}
`)},
	}
	e, version := fixture.New(t, cp), "1"
	graph := func() *component.Graph {
		g := component.NewGraph()
		g.Add("shop", helm.New(e.Scope(), helm.Values{Name: "shop", Chart: chart, Values: values{"version": version}}))
		return g
	}
	replicas := func() int32 { return *fixture.Get(e, "shop", &appsv1.Deployment{}).Spec.Replicas }
	hibernate := func() (component.Report, error) { return graph().StepHibernate(t.Context()) }
	e.Deploy(graph())
	e.StepUntil("done", hibernate)
	assert.Zero(t, replicas())

	cp.Script(e.Namespace, "dump", deploytest.Behavior{Running: true})
	version = "2"
	e.StepUntil("dump", func() (component.Report, error) { return graph().Step(t.Context()) })
	assert.EqualValues(t, 1, replicas())
	e.StepUntil("the hibernation waits", hibernate)
	assert.EqualValues(t, 1, replicas())
}
