package backupentry_test

import (
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/patch"
)

func TestAPatchNeverSeesItsOwnResult(t *testing.T) {
	t.Parallel()
	replacing := func(field, from string) []patch.Patch {
		return []patch.Patch{{Patch: "[{op: test, path: /spec/" + field + ", value: " + from + "}, {op: replace, path: /spec/" + field + ", value: patched}]"}}
	}
	for _, c := range []struct {
		kind  kind
		field string
		build func(*lab) deployer
	}{
		{core, "bucketName", func(l *lab) deployer {
			return backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: l.name, BucketName: "old", SeedName: "east", Patches: replacing("bucketName", "old")})
		}},
		{extension, "bucketName", func(l *lab) deployer {
			v := extensionValues(l.name)
			v.Patches = replacing("bucketName", "old")
			return backupentry.NewExtension(l.scope(), v)
		}},
		{coreBucket, "seedName", func(l *lab) deployer {
			return backupentry.NewCoreBucket(l.scope(), backupentry.CoreBucketValues{
				Name: l.name, Type: "s3", Region: "eu", SeedName: "east", CredentialsRef: corev1.ObjectReference{Name: "keys"}, Patches: replacing("seedName", "east"),
			})
		}},
	} {
		t.Run(c.kind.name, func(t *testing.T) {
			l := newLab(t, c.kind)
			l.deploy(c.build(l))
			l.restart(cp.Config())
			l.deploy(c.build(l))
			assert.Empty(t, l.tap.Writes())
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(l.live())
			require.NoError(t, err)
			value, _, _ := unstructured.NestedString(content, "spec", c.field)
			assert.Equal(t, "patched", value)
		})
	}
}

func TestAPatchLeavesAnEntryInItsBucket(t *testing.T) {
	l := newLab(t, core)
	l.deploy(l.build())
	l.deploy(backupentry.NewCore(l.scope(), backupentry.CoreValues{
		Name: l.name, BucketName: "new", SeedName: "west", Patches: []patch.Patch{{Patch: "metadata: {labels: {tier: gold}}"}},
	}))
	live := l.live().(*v1beta1.BackupEntry)
	assert.Equal(t, v1beta1.BackupEntrySpec{BucketName: "old", SeedName: new("east")}, live.Spec)
	assert.Equal(t, "gold", live.Labels["tier"])
}
