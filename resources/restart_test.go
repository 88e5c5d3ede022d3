package resources_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const consumer = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {a: b}},
	template: {metadata: {labels: {a: b}}, spec: {imagePullSecrets: [{name: pull}],
		initContainers: [{name: init, image: v1, envFrom: [{secretRef: {name: theirs}}]}], containers: [{name: app, image: v1}],
		volumes: [{name: all, projected: {sources: [{configMap: {name: settings}}, {secret: {name: extra, optional: true}}]}}]}}}}`

func TestPodsRestartWhenTheirDataChangesAndAtNoOtherTime(t *testing.T) {
	e := fixture.New(t, cp)
	secret := func(name, value string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: fixture.Meta("", name), StringData: map[string]string{"key": value}}
	}
	e.Create(secret("theirs", "a"))
	policy, config, replicas := kube.Policy{}, "a: x", 1
	build := func() *resources.Resources {
		return fromYAML(e.Scope(), policy, fmt.Sprintf(consumer, replicas), settings("", config))
	}
	revision := func() string {
		return fixture.Get(e, "web", &appsv1.Deployment{}).Annotations["deployment.kubernetes.io/revision"]
	}
	e.Deploy(build())

	for _, c := range []struct {
		what     string
		do       func()
		revision string
	}{
		{"the policy is turned on", func() { policy.RestartOnConfigChange = true }, "1"},
		{"our data changes", func() { config = "a: z" }, "2"},
		{"their data changes", func() {
			fixture.Edit(e, "theirs", &corev1.Secret{}, func(s *corev1.Secret) { s.Data["key"] = []byte("b") })
		}, "3"},
		{"their labels change", func() {
			fixture.Edit(e, "theirs", &corev1.Secret{}, func(s *corev1.Secret) { s.Labels = map[string]string{"a": "b"} })
		}, "3"},
		{"drift in ours is repaired", func() {
			fixture.Edit(e, "settings", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["a"] = "drift" })
		}, "3"},
		{"a needed Secret goes", func() { e.Delete("theirs", &corev1.Secret{}) }, "3"},
		{"it comes back as it was", func() { e.Create(secret("theirs", "b")) }, "3"},
		{"a pull secret comes", func() { e.Create(secret("pull", "a")) }, "3"},
		{"an optional Secret comes", func() { e.Create(secret("extra", "a")) }, "4"},
		{"the policy is turned off", func() { policy.RestartOnConfigChange, replicas = false, 2 }, "4"},
	} {
		c.do()
		e.Restart()
		e.Deploy(build())
		require.Equal(t, c.revision, revision(), c.what)
		e.Tap.Reset()
		e.Deploy(build())
		assert.Empty(t, e.Tap.Requests(), c.what)
	}
}

func TestAPlanShowsTheRestartAndSomeoneElsesChangeWakesTheOwner(t *testing.T) {
	e := fixture.New(t, cp)
	build := func(config string) *resources.Resources {
		return fromYAML(e.Scope(), kube.Policy{RestartOnConfigChange: true}, fmt.Sprintf(consumer, 1), settings("", config))
	}
	needs, err := build("a: x").Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "theirs")})
	e.Deploy(build("a: x"))
	plan, err := build("a: z").Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "web configured")

	stamp := func() map[string]string { return fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Annotations }
	before, until := fmt.Sprint(stamp()), onEvents(t, e)
	fixture.Edit(e, "theirs", &corev1.Secret{}, func(s *corev1.Secret) { s.StringData = map[string]string{"a": "b"} })
	until("the pods restart", func() bool { return build("a: x").Deploy(t.Context()) == nil && fmt.Sprint(stamp()) != before })
}
