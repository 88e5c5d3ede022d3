package helm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestAHookIsSkippedWhileItsKindIsNotServed(t *testing.T) {
	e := fixture.New(t, cp)
	group := e.Namespace + ".example.com"
	hook := func(name, annotations string) string {
		return "{apiVersion: " + group + "/v1, kind: Widget, metadata: {name: " + name + ", annotations: {" + annotations + "}}}"
	}
	build := func() *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "small", Policy: kube.Policy{IfServed: true}, Chart: chartOf(
			"templates/lasting.yaml", hook("lasting", "helm.sh/hook: pre-install"),
			"templates/passing.yaml", hook("passing", "helm.sh/hook: 'post-install,pre-delete', helm.sh/hook-delete-policy: hook-succeeded"),
			"templates/work.yaml", workJob("helm.sh/hook: post-install, helm.sh/hook-weight: '1'"),
		)})
	}
	e.Deploy(build())
	assert.Equal(t, 1, cp.Runs(e.Namespace, "work"), "the next hook runs")
	requireIdle(t, e, build)
	e.Destroy(build())

	e.Deploy(build())
	e.Deploy(resources.New(e.Cluster.Scope(e.Namespace, "other"), resources.Values{Name: "crd", YAML: []byte(
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets." + group + "}, spec: {group: " + group +
			", scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}",
	)}))
	widget := &unstructured.Unstructured{Object: map[string]any{"apiVersion": group + "/v1", "kind": "Widget"}}
	e.Eventually("the lasting hook follows its kind", func() bool { return build().Deploy(t.Context()) == nil && e.Exists("lasting", widget) })
	assert.False(t, e.Exists("passing", widget))
}
