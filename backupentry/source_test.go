package backupentry_test

import (
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// atDestination builds an entry of the lab's kind in the destination's scope.
func (l *lab) atDestination(name, bucket string, patches ...patch.Patch) deployer {
	scope := l.scope(kube.WithName("west"))
	if l.kind.name == core.name {
		return backupentry.NewCore(scope, backupentry.CoreValues{Name: name, BucketName: bucket, SeedName: "west", OwnerReference: shoot, Patches: patches})
	}
	v := extensionValues(name)
	v.BucketName, v.Patches = bucket, patches
	return backupentry.NewExtension(scope, v)
}

func (l *lab) sourceEntry() deployer { return l.atDestination("source-"+l.name, "old") }

func (l *lab) bucketInUse() string {
	if entry, isCore := l.live().(*v1beta1.BackupEntry); isCore {
		return entry.Spec.BucketName
	}
	return l.live().(*v1alpha1.BackupEntry).Spec.BucketName
}

func TestRestoreLeavesTheBucketOfTheSourceEntry(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		state := l.migrate(l.build())
		l.deploy(l.sourceEntry())
		for _, staying := range []deployer{l.atDestination(l.name, "old"), l.atDestination(l.name, "new", patch.Patch{Patch: "spec: {bucketName: old}"})} {
			err := staying.Restore(l.ctx, state)
			assert.ErrorContains(t, err, "BucketName")
			assert.True(t, component.IsTerminal(err))
		}

		l.restore(l.atDestination(l.name, "new"), state)
		assert.Equal(t, "new", l.bucketInUse())
		l.destroy(l.sourceEntry())

		l.tap.Reset()
		l.restore(l.atDestination(l.name, "new"), state)
		assert.Empty(t, l.tap.Writes())
		assert.Equal(t, "Reconcile Migrate Restore", l.operations())
	})
}

func TestSourceEntryIsNotDeletedWhileItSharesTheBucket(t *testing.T) {
	l := newLab(t, core, kube.WithoutRecord())
	l.deploy(l.build())
	state := l.migrate(l.build())
	l.restore(l.atDestination(l.name, "new"), state)
	require.Equal(t, "old", l.bucketInUse(), "nothing says that the backups are copied")

	l.deploy(l.sourceEntry())
	require.ErrorContains(t, l.sourceEntry().Destroy(l.ctx), "would delete the backups of "+l.name)
	assert.NotContains(t, standIn().Operations("source-"+l.name), "Delete")

	l.restart(cp.Config())
	l.restore(l.atDestination(l.name, "new"), state)
	assert.Equal(t, "new", l.bucketInUse())
	l.destroy(l.sourceEntry())
	assert.Contains(t, standIn().Operations("source-"+l.name), "Delete")
}
