package backupentry_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

var _ backupentry.CoreDeployer = (*backupentry.Core)(nil)

func TestCoreWritesItsValues(t *testing.T) {
	l := newLab(t, core)
	owner := metav1.NewControllerRef(l.owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))
	c := backupentry.NewCore(l.scope(), backupentry.CoreValues{
		Name: l.name, SeedName: "east", Purpose: v1beta1.ShootPurposeProduction, OwnerReference: owner,
	})
	_, err := c.Get(l.ctx)
	assert.True(t, apierrors.IsNotFound(err), "%v", err)

	c.SetBucketName("late")
	l.deploy(c)
	entry, err := c.Get(l.ctx)
	require.NoError(t, err)
	assert.Equal(t, v1beta1.BackupEntrySpec{BucketName: "late", SeedName: new("east")}, entry.Spec)
	assert.Equal(t, "production", entry.Annotations[constants.ShootPurpose])
	assert.Equal(t, []metav1.OwnerReference{*owner}, entry.OwnerReferences)
}

func TestDeployTakesOverEntryAndKeepsItsBucketAndPlace(t *testing.T) {
	for name, spec := range map[string]v1beta1.BackupEntrySpec{
		"seed":  {BucketName: "theirs", SeedName: new("north")},
		"shoot": {BucketName: "theirs", ShootRef: &corev1.ObjectReference{Name: "shop"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, core)
			existing := &v1beta1.BackupEntry{ObjectMeta: metav1.ObjectMeta{Namespace: l.name, Name: l.name}, Spec: spec}
			require.NoError(t, cp.Client().Create(l.ctx, existing))
			c := l.build().(*backupentry.Core)
			l.deploy(c)
			assert.Equal(t, spec, l.live().(*v1beta1.BackupEntry).Spec)
			assert.Equal(t, existing.UID, l.live().GetUID())
			assert.Equal(t, "theirs", c.GetActualBucketName())
		})
	}
}

func TestForceDeletionEndsGracePeriod(t *testing.T) {
	l := newLab(t, core)
	c := l.build().(*backupentry.Core)
	require.NoError(t, c.SetForceDeletionAnnotation(l.ctx), "an absent entry")
	l.deploy(c)
	l.script(backupentrytest.Behavior{Hold: true})
	require.NoError(t, c.Destroy(l.ctx))
	l.awaitStatus(c, component.Gone, "Delete Pending")

	require.NoError(t, c.SetForceDeletionAnnotation(l.ctx))
	require.NoError(t, c.WaitCleanup(l.ctx))
	assert.Equal(t, "Reconcile Delete", l.operations())
}

func TestMigrateNeedsAnotherSeed(t *testing.T) {
	l := newLab(t, core)
	c := backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: l.name, BucketName: "old", SeedName: "east"})
	l.deploy(c)
	l.tap.Reset()
	assert.ErrorContains(t, c.Migrate(l.ctx), "MigrateTo")
	assert.NoError(t, c.Deploy(l.ctx))
	assert.Empty(t, l.tap.Writes())
}

func TestCoreKindsAreCreatedWithoutAPatchAndLaterLoseDroppedFields(t *testing.T) {
	each(t, []kind{core, coreBucket}, func(t *testing.T, l *lab) {
		_, err := l.build().(component.Planner).Plan(l.ctx)
		require.NoError(t, err)
		l.deploy(l.with(options{Policy: kube.Policy{Keep: kube.KeepNever}}))
		for _, request := range l.tap.Requests() {
			assert.False(t, request.Method == http.MethodPatch && strings.Contains(request.String(), "backup"), "%s", request)
		}
		l.deploy(l.build())
		l.requireKept()
	})
}

func TestRestoreNeedsTheShootAsOwner(t *testing.T) {
	l := newLab(t, core)
	withoutOwner := func() *backupentry.Core {
		return backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: l.name, BucketName: "new", SeedName: "west"})
	}
	err := withoutOwner().Restore(l.ctx, nil)
	assert.ErrorContains(t, err, "OwnerReference")
	assert.True(t, component.IsTerminal(err))
	_, err = l.get()
	assert.True(t, apierrors.IsNotFound(err))

	l.deploy(l.build())
	l.restore(withoutOwner(), l.migrate(l.build()))
	assert.Equal(t, "Reconcile Migrate Restore", l.operations(), "the entry's own reference will do")
}
