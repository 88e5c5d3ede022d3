package volume_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/volume"
)

func patched(size, text string) volume.Values {
	v := sized(size)
	v.Patches = []patch.Patch{{Patch: text}}
	return v
}

func TestAPatchNeverSeesItsOwnResult(t *testing.T) {
	t.Parallel()
	type modes = []corev1.PersistentVolumeAccessMode
	for name, c := range map[string]struct {
		patch, size string
		modes       modes
	}{
		"append": {`[{"op": "add", "path": "/spec/accessModes/-", "value": "ReadOnlyMany"}]`, "1Gi", modes{corev1.ReadWriteOnce, corev1.ReadOnlyMany}},
		"test and replace": {`[{"op": "test", "path": "/spec/resources/requests/storage", "value": "1Gi"},
			{"op": "replace", "path": "/spec/resources/requests/storage", "value": "2048Mi"}]`, "2Gi", modes{corev1.ReadWriteOnce}},
		"remove": {`[{"op": "add", "path": "/spec/accessModes/-", "value": "ReadOnlyMany"}, {"op": "remove", "path": "/spec/accessModes/0"},
			{"op": "remove", "path": "/spec/volumeMode"}]`, "1Gi", modes{corev1.ReadOnlyMany}},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(volume.New(e.Scope(), patched("1Gi", c.patch)))
			e.Restart()
			e.Deploy(volume.New(e.Scope(), patched("1Gi", c.patch)))
			assert.Empty(t, e.Tap.Writes())
			assert.Equal(t, c.modes, live(e).Spec.AccessModes)
			assert.Equal(t, c.size, live(e).Spec.Resources.Requests.Storage().String())
		})
	}
}

func TestAPatchLeavesWhatAnExistingClaimCannotChange(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(volume.New(e.Scope(), sized("2Gi")))
	before := live(e).Spec
	e.Deploy(volume.New(e.Scope(), patched("2Gi", `{metadata: {labels: {tier: fast}},
		spec: {storageClassName: other, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}`)))
	assert.Equal(t, before, live(e).Spec)
	assert.Equal(t, "fast", live(e).Labels["tier"])
}

func TestABadPatchIsRefusedBeforeAnyWrite(t *testing.T) {
	e := fixture.New(t, cp)
	for _, text := range []string{"{kind: Secret}", "{spec: {size: 1}}", "{spec: null}", "neither a map nor a list"} {
		err := volume.New(e.Scope(), patched("1Gi", text)).Deploy(t.Context())
		require.ErrorContains(t, err, "Patches", text)
		assert.True(t, component.IsTerminal(err), text)
	}
	assert.Empty(t, e.Tap.Writes())
}
