package formats_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/volume"
)

func TestPatchedObjectsKeepTheirDigests(t *testing.T) {
	build := func(s *kube.Scope) *component.Graph {
		g := graphOf(volume.New(s, volume.Values{Name: "data", Size: resource.MustParse("1Gi"), Patches: []patch.Patch{
			{Patch: "{metadata: {labels: {tier: fast}}, spec: {accessModes: [ReadWriteMany], volumeMode: null, resources: {requests: {storage: 2048Mi}}}}"},
		}}))
		g.Add("entry", backupentry.NewCore(s, backupentry.CoreValues{
			Name: "patched", BucketName: "bucket", SeedName: "one", Options: backupentry.Options{ReconcileToken: "first"},
			Patches: []patch.Patch{{Patch: "spec: {bucketName: other}"}, {Patch: "[{op: add, path: /metadata/annotations/tier, value: gold}]"}},
		}))
		return g
	}
	e := openSerial(t, "patched", func(e *env) {
		gardener(t)
		e.settle(build, ready)
	})
	t.Parallel()
	e.requireIdle(build, ready)
}
