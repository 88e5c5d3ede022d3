package statefulset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset"
)

func TestOnlyClaimsWhoseSizeIsNotCreateOnlyGrow(t *testing.T) {
	t.Parallel()
	for path, want := range map[string][]string{
		"spec":                         {"1Gi", "1Gi"},
		`spec["volumeClaimTemplates"]`: {"1Gi", "1Gi"},
		"spec.volumeClaimTemplates[*].spec.resources":   {"1Gi", "1Gi"},
		"spec.volumeClaimTemplates[name=logs]":          {"2Gi", "1Gi"},
		"spec.volumeClaimTemplates[*].spec.accessModes": {"2Gi", "2Gi"},
	} {
		t.Run(path, func(t *testing.T) {
			e := fixture.New(t, cp)
			build := func(size string) *statefulset.StatefulSet {
				set := members(1, size)
				logs := set.Spec.VolumeClaimTemplates[0].DeepCopy()
				logs.Name = "logs"
				set.Spec.VolumeClaimTemplates = append(set.Spec.VolumeClaimTemplates, *logs)
				return statefulset.New(e.Scope(), statefulset.Values{StatefulSet: set, Policy: kube.Policy{CreateOnlyFields: []string{path}}})
			}
			e.Deploy(build("1Gi"))
			e.Deploy(build("2Gi"))
			assert.Equal(t, want, []string{size(e, "data-db-0"), size(e, "logs-db-0")})
			for i, template := range fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.VolumeClaimTemplates {
				assert.Equal(t, want[i], template.Spec.Resources.Requests.Storage().String())
			}
			e.Tap.Reset()
			e.Deploy(build("2Gi"))
			assert.Empty(t, e.Tap.Writes())
		})
	}
}
