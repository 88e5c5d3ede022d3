package sidecar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/sidecar"
)

func TestASidecarRestartsWhenItsDataChanges(t *testing.T) {
	e, original := withApp(t)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "s")})
	build := func(restart bool) *sidecar.Sidecar {
		e.Restart()
		return sidecar.New(e.Scope(), sidecar.Values{Target: target, Ensurer: backup("v1"), Policy: kube.Policy{RestartOnConfigChange: restart}})
	}
	e.Deploy(build(false))
	previous := pod(e)
	e.Deploy(build(true))
	assert.Equal(t, previous, pod(e), "turning the policy on restarts nothing")

	for _, value := range []string{"a", "b", "a"} {
		fixture.Edit(e, "s", &corev1.Secret{}, func(s *corev1.Secret) { s.StringData = map[string]string{"key": value} })
		e.Deploy(build(true))
		assert.NotEqual(t, previous, pod(e))
		previous = pod(e)
		e.Deploy(build(true))
		assert.Empty(t, e.Tap.Writes())
	}
	e.Deploy(build(false))
	assert.Equal(t, previous, pod(e), "nor does turning it off")
	e.Destroy(build(true))
	assert.Equal(t, original, pod(e))
}

func TestASidecarsPatchChangesOnlyTheAdditions(t *testing.T) {
	e, _ := withApp(t)
	build := func(text string) *sidecar.Sidecar {
		return sidecar.New(e.Scope(), sidecar.Values{Target: target, Ensurer: backup("v1"), Patches: []patch.Patch{{Patch: text}}})
	}
	require.ErrorContains(t, build("spec: {replicas: 0}").Deploy(t.Context()), "only spec.template")
	require.Error(t, build("spec: {template: {spec: {containers: [{name: app, image: other}]}}}").Deploy(t.Context()))
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(build("spec: {template: {spec: {containers: [{name: backup, image: mirrored}]}}}"))
	containers := pod(e).Spec.Containers
	assert.Equal(t, "app mirrored", containers[0].Name+" "+containers[1].Image)
}
