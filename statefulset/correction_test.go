package statefulset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestAGrowthThatTheStorageRefusesCanBeCorrected(t *testing.T) {
	for corrected, request := range map[string]string{"20Gi": "20Gi", "2Gi": "2049Mi"} {
		t.Run(corrected, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(build(e.Scope(), members(2, "2Gi")))
			pods := podUIDs(t, e)
			e.LimitCapacity("data-db-1")
			require.NoError(t, build(e.Scope(), members(2, "2000Gi")).Deploy(t.Context()))
			e.Eventually("the other claim has grown", func() bool {
				return fixture.Get(e, "data-db-0", &corev1.PersistentVolumeClaim{}).Status.Capacity.Storage().String() == "2000Gi"
			})
			assert.ErrorContains(t, build(e.Scope(), members(2, "1Gi")).Deploy(t.Context()), "cannot shrink from 2000Gi to 1Gi: ask for 2Gi again")

			e.Deploy(build(e.Scope(), members(2, corrected)))
			assert.Equal(t, []string{"2000Gi", request}, []string{size(e, "data-db-0"), size(e, "data-db-1")})
			assert.Equal(t, corrected, fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
			assert.Equal(t, pods, podUIDs(t, e))
		})
	}
}

func TestTheNoteOfAGrowthNamesOnlyTheSetsOwnClaims(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.Claim("others"))
	e.Deploy(build(e.Scope(), members(1, "2Gi")))
	e.EditEntry(func(entry map[string]any) { entry["notes"] = map[string]string{"growing": "others ../others"} })
	e.Deploy(build(e.Scope(), members(1, "2Gi")))
	for _, request := range e.Tap.Requests() {
		assert.NotContains(t, request.String(), "others")
		assert.NotContains(t, request.String(), "persistentvolumeclaims")
	}
}
