package backupentry_test

import (
	"fmt"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/backupentry"
)

func (l *lab) bucket(credentials string, config *runtime.RawExtension) deployer {
	return backupentry.NewCoreBucket(l.scope(), backupentry.CoreBucketValues{
		Name: l.name, Type: "s3", Region: "eu", SeedName: "east", CredentialsRef: corev1.ObjectReference{Name: credentials}, ProviderConfig: config,
	})
}

func TestBucketIsReadyAfterEachChangeOfSpec(t *testing.T) {
	each(t, []kind{coreBucket}, func(t *testing.T, l *lab) {
		l.deploy(l.bucket("first", nil))
		l.deploy(l.bucket("second", nil))
		l.deploy(l.bucket("second", &runtime.RawExtension{Raw: []byte(`{"tier":"cold"}`)}))
		l.deploy(l.bucket("second", nil))
		assert.Equal(t, "Reconcile Reconcile Reconcile Reconcile", l.operations())

		l.tap.Reset()
		l.deploy(l.bucket("second", nil))
		assert.Empty(t, l.tap.Writes())
	})
}

func TestChangeOfSpecConvergesAfterAnyCrash(t *testing.T) {
	each(t, []kind{coreBucket}, func(t *testing.T, l *lab) {
		l.deploy(l.bucket("first", nil))
		for _, write := range []int{2, 1} { // The first change also takes over the fields of the create.
			credentials := fmt.Sprint("keys-", write)
			l.tap.CrashAfter(write)
			require.Error(t, l.bucket(credentials, nil).Deploy(l.ctx))
			require.Equal(t, "reconcile", l.live().GetAnnotations()[constants.GardenerOperation])
			l.restart(cp.Config())
			l.deploy(l.bucket(credentials, nil))
		}
	})
}

func TestDeployRemovesAReconcileThatStayed(t *testing.T) {
	l := newLab(t, coreBucket)
	l.deploy(l.build())
	l.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"reconcile"}},"spec":{"providerConfig":{"tier":"cold"}}}`)
	l.awaitOperations("Reconcile Reconcile")
	l.restart(cp.Config())
	l.deploy(l.build())
	assert.Equal(t, "Reconcile Reconcile", l.operations())
}

func TestMigrateRemovesAReconcileThatStayed(t *testing.T) {
	l := newLab(t, core)
	l.deploy(l.build())
	l.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"reconcile"}},"spec":{"bucketName":"other"}}`)
	l.migrate(l.build())
	assert.Equal(t, new("west"), l.live().(*v1beta1.BackupEntry).Spec.SeedName)
}
