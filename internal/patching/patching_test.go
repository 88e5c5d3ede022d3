package patching_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/patch"
)

func apply(namespace string, patches ...patch.Patch) (*corev1.Pod, error) {
	return patching.Workload(patches, "home", &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	})
}

func TestAMistypedFieldIsNamed(t *testing.T) {
	for text, field := range map[string]string{
		`spec: {priority: "3"}`: "spec.priority has",
		`spec: {containers: [{name: app, resources: {limits: {memory: much}}}]}`: "spec.containers[0].resources.limits.memory has",
		`spec: {containers: [{name: app, env: [{name: A, value: 1}]}]}`:          "spec.containers[0].env[0].value has",
		`[{op: add, path: /spec/hostname, value: {a: b}}]`:                       "spec.hostname has",
		`[{op: add, path: /spec/nodeSelector, value: [a]}]`:                      "spec.nodeSelector has",
	} {
		_, err := apply("", patch.Patch{Patch: text})
		assert.ErrorContains(t, err, field)
	}
}

func TestOnlyAnAllowedPatchWidensRights(t *testing.T) {
	network := patch.Patch{Patch: "spec: {hostNetwork: true}"}
	for _, p := range []patch.Patch{network, {Patch: "[{op: add, path: /spec/hostNetwork, value: true}]"}} {
		_, err := apply("", p)
		require.ErrorContains(t, err, "Patches[0]: on Pod web: spec.hostNetwork gives access to the node")
		require.ErrorContains(t, err, "patch.AllowWiderRights")
		assert.True(t, component.IsTerminal(err))
	}

	own := patch.AllowWiderRights(network)
	pod, err := apply("", slices.Concat(own, []patch.Patch{{Patch: "spec: {hostname: web}"}})...)
	require.NoError(t, err)
	assert.True(t, pod.Spec.HostNetwork)
	_, err = apply("", slices.Concat(own, []patch.Patch{{Patch: "spec: {hostPID: true}"}})...)
	assert.ErrorContains(t, err, "Patches[1]")
}

func TestAPatchReadsSecretsOnlyAtHome(t *testing.T) {
	reads := patch.Patch{Patch: "spec: {volumes: [{name: v, secret: {secretName: s}}]}"}
	for _, namespace := range []string{"", "home"} {
		_, err := apply(namespace, reads)
		require.NoError(t, err)
	}
	_, err := apply("other", reads)
	assert.ErrorContains(t, err, "someone else's")
}

func TestAPatchSetsNoMarkInATemplate(t *testing.T) {
	marks := patch.Patch{Patch: "spec: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {annotations: {deploykit.io/keep: never}}}}}]}"}
	_, err := apply("", patch.AllowWiderRights(marks)...)
	assert.ErrorContains(t, err, "must not change spec.volumes.ephemeral.volumeClaimTemplate.metadata.annotations[deploykit.io/keep]")
}

func TestTheUsualOverridesPassOnAPodWithAnAccount(t *testing.T) {
	own := patch.AllowWiderRights(patch.Patch{Patch: "spec: {serviceAccountName: own, containers: [{name: app, env: [{name: LOG_LEVEL, value: info}]}]}"})
	for _, override := range []string{"image: app:2", "args: [--verbose]", "env: [{name: LOG_LEVEL, value: debug}]", "resources: {limits: {memory: 2Gi}}"} {
		_, err := apply("home", append(own, patch.Patch{Patch: "spec: {containers: [{name: app, " + override + "}]}"})...)
		assert.NoError(t, err, override)
	}
}
