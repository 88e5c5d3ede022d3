package kube_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// set declares the component "set" with the objects.
func set(s *kube.Scope, objects ...client.Object) *kube.Component {
	return setWith(s, kube.Policy{}, objects...)
}

func setWith(s *kube.Scope, policy kube.Policy, objects ...client.Object) *kube.Component {
	return named(s, "set", policy, objects...)
}

func named(s *kube.Scope, name string, policy kube.Policy, objects ...client.Object) *kube.Component {
	return s.Declare(kube.Definition{Name: name, Objects: policy.For(objects...)})
}

func web(change func(*appsv1.Deployment, *corev1.Container)) *appsv1.Deployment {
	d := fixture.Deployment("", "web")
	if change != nil {
		change(d, &d.Spec.Template.Spec.Containers[0])
	}
	return d
}

func service(ports ...corev1.ServicePort) *corev1.Service {
	return &corev1.Service{ObjectMeta: fixture.Meta("", "web"), Spec: corev1.ServiceSpec{Ports: ports}}
}

func parse(t *testing.T, text string) []client.Object {
	t.Helper()
	parsed, err := manifest.Parse("test", []byte(text))
	require.NoError(t, err)
	objects := make([]client.Object, len(parsed))
	for i := range parsed {
		objects[i] = parsed[i]
	}
	return objects
}

// widgets returns a CRD in a group of the test's own, and an instance with a schemaless spec.
func widgets(t *testing.T, e *fixture.Env, subresources string) (crd client.Object, widget *unstructured.Unstructured) {
	t.Helper()
	objects := parse(t, strings.ReplaceAll(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.GROUP}
spec:
  group: GROUP
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: `+subresources+`
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: GROUP/v1
kind: Widget
metadata: {name: one}
spec: {deep: {list: [1, 2], text: a}}
`, "GROUP", e.Namespace+".example.com"))
	return objects[0], objects[1].(*unstructured.Unstructured)
}

// owner creates a ConfigMap to own a scope.
func owner(e *fixture.Env) *corev1.ConfigMap {
	o := fixture.ConfigMap("owner")
	e.Create(o)
	return o
}

// settle calls a scope's Prune or Destroy until it is done.
func settle(t *testing.T, e *fixture.Env, step func(context.Context) (component.Observation, error)) {
	t.Helper()
	e.Eventually("the scope settles", func() bool {
		seen, err := step(t.Context())
		return !assert.NoError(t, err) || seen.Done
	})
}

func configMapIn(e *fixture.Env, name string) component.Reference {
	return component.Reference{Kind: corev1.SchemeGroupVersion.WithKind("ConfigMap"), Key: client.ObjectKey{Namespace: e.Namespace, Name: name}}
}
