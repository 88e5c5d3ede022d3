package backupentrytest_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
)

const (
	patience = 30 * time.Second
	tick     = 5 * time.Millisecond
)

// fixture is a controller and one object, whose name no other test uses.
type fixture struct {
	*backupentrytest.Controller
	t    *testing.T
	obj  client.Object
	name string
}

func setUp(t *testing.T, obj client.Object) *fixture {
	t.Helper()
	c, err := backupentrytest.Start(t.Context(), cp.Config())
	require.NoError(t, err)
	name := cp.Namespace(t)
	obj.SetName(name)
	if _, namespaced := obj.(*v1beta1.BackupEntry); namespaced {
		obj.SetNamespace(name)
	}
	return &fixture{Controller: c, t: t, obj: obj, name: name}
}

func coreEntry() *v1beta1.BackupEntry {
	return &v1beta1.BackupEntry{Spec: v1beta1.BackupEntrySpec{BucketName: "backups", SeedName: new("east")}}
}

func (f *fixture) create(operation string) {
	f.t.Helper()
	f.obj.SetAnnotations(map[string]string{constants.GardenerOperation: operation})
	require.NoError(f.t, cp.Client().Create(f.t.Context(), f.obj))
}

func (f *fixture) patch(mergePatch string) {
	f.t.Helper()
	require.NoError(f.t, cp.Client().Patch(f.t.Context(), f.obj, client.RawPatch(types.MergePatchType, []byte(mergePatch))))
}

func (f *fixture) annotate(key, value string) {
	f.t.Helper()
	f.patch(`{"metadata":{"annotations":{"` + key + `":"` + value + `"}}}`)
}

func (f *fixture) delete() {
	f.t.Helper()
	f.annotate(constants.ConfirmationDeletion, "true")
	require.NoError(f.t, cp.Client().Delete(f.t.Context(), f.obj))
}

// await waits for a last operation such as "Create/Succeeded" and an operation annotation.
func (f *fixture) await(last, annotation string) v1alpha1.DefaultStatus {
	f.t.Helper()
	var seen v1alpha1.BackupEntry // has the fields that all kinds share
	require.EventuallyWithT(f.t, func(c *assert.CollectT) {
		require.NoError(c, cp.Client().Get(f.t.Context(), client.ObjectKeyFromObject(f.obj), f.obj))
		data, err := json.Marshal(f.obj)
		require.NoError(c, err)
		seen = v1alpha1.BackupEntry{}
		require.NoError(c, json.Unmarshal(data, &seen))
		op := seen.Status.LastOperation
		require.NotNil(c, op)
		assert.Equal(c, last, string(op.Type)+"/"+string(op.State))
		assert.Equal(c, annotation, seen.Annotations[constants.GardenerOperation])
	}, patience, tick)
	return seen.Status.DefaultStatus
}

func (f *fixture) awaitGone() {
	f.t.Helper()
	require.Eventually(f.t, func() bool {
		return apierrors.IsNotFound(cp.Client().Get(f.t.Context(), client.ObjectKeyFromObject(f.obj), f.obj))
	}, patience, tick)
}

func (f *fixture) staysIdle() {
	f.t.Helper()
	before := len(f.Operations(f.name))
	assert.Never(f.t, func() bool { return len(f.Operations(f.name)) != before }, 200*time.Millisecond, tick)
}

func TestEveryKindIsReconciledRetriedAndDeleted(t *testing.T) {
	for name, obj := range map[string]client.Object{
		"core entry":       coreEntry(),
		"core bucket":      &v1beta1.BackupBucket{},
		"extension entry":  &v1alpha1.BackupEntry{},
		"extension bucket": &v1alpha1.BackupBucket{},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, obj)
			f.Script(f.name, backupentrytest.Behavior{Hold: true})
			f.create("reconcile")
			f.await("Create/Processing", "")
			assert.Len(t, obj.GetFinalizers(), 1)

			f.Script(f.name, backupentrytest.Behavior{Error: "no quota", Codes: []v1beta1.ErrorCode{v1beta1.ErrorInfraQuotaExceeded}})
			failure := f.await("Create/Error", "").LastError
			assert.Equal(t, "no quota", failure.Description)
			assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraQuotaExceeded}, failure.Codes)

			f.Script(f.name, backupentrytest.Behavior{})
			f.staysIdle()
			f.annotate(constants.GardenerOperation, "reconcile")
			status := f.await("Create/Succeeded", "")
			assert.Nil(t, status.LastError)
			assert.Equal(t, obj.GetGeneration(), status.ObservedGeneration)

			f.annotate(constants.GardenerOperation, "reconcile")
			f.await("Reconcile/Succeeded", "")

			f.Script(f.name, backupentrytest.Behavior{Error: "busy"})
			f.delete()
			f.await("Delete/Error", "")
			f.Script(f.name, backupentrytest.Behavior{})
			f.awaitGone()
			assert.Equal(t, []string{"Reconcile", "Reconcile", "Delete"}, f.Operations(f.name))
		})
	}
}

func TestCoreEntryMovesWithItsSeed(t *testing.T) {
	entry := coreEntry()
	f := setUp(t, entry)
	f.create("reconcile")
	f.await("Create/Succeeded", "")
	assert.Equal(t, new("east"), entry.Status.SeedName)

	f.patch(`{"spec":{"seedName":"west"}}`)
	assert.Equal(t, int64(2), f.await("Migrate/Succeeded", "").ObservedGeneration)
	assert.Nil(t, entry.Status.SeedName)

	f.annotate(constants.GardenerOperation, "restore")
	assert.Nil(t, f.await("Restore/Processing", "restore").LastError, "it has no Shoot as its owner")
	f.patch(`{"metadata":{"ownerReferences":[{"apiVersion":"core.gardener.cloud/v1beta1","kind":"Shoot","name":"shop","uid":"1"}]}}`)
	f.await("Restore/Succeeded", "")
	assert.Equal(t, new("west"), entry.Status.SeedName)

	f.patch(`{"spec":{"bucketName":"other"}}`)
	f.await("Reconcile/Succeeded", "")
	assert.Equal(t, []string{"Reconcile", "Migrate", "Restore", "Reconcile"}, f.Operations(f.name))
}

func TestReconcileStaysAfterAChangeOfSpecUntilAnotherUpdate(t *testing.T) {
	f := setUp(t, coreEntry())
	f.create("reconcile")
	f.await("Create/Succeeded", "")

	f.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"reconcile"}},"spec":{"bucketName":"other"}}`)
	assert.Equal(t, int64(2), f.await("Reconcile/Succeeded", "reconcile").ObservedGeneration)
	f.staysIdle()

	f.annotate("any", "change")
	f.await("Reconcile/Succeeded", "")
	assert.Equal(t, []string{"Reconcile", "Reconcile", "Reconcile"}, f.Operations(f.name))
}

func TestForceDeletionEndsTheGracePeriod(t *testing.T) {
	f := setUp(t, coreEntry())
	f.create("reconcile")
	f.await("Create/Succeeded", "")
	f.Script(f.name, backupentrytest.Behavior{Hold: true})
	f.delete()
	f.await("Delete/Pending", "")

	f.annotate(v1beta1.BackupEntryForceDeletion, "true")
	f.awaitGone()
	assert.Equal(t, []string{"Reconcile", "Delete"}, f.Operations(f.name))
}

func TestMigratedExtensionEntryKeepsItsBackups(t *testing.T) {
	f := setUp(t, &v1alpha1.BackupEntry{})
	f.create("reconcile")
	f.await("Create/Succeeded", "")

	f.Script(f.name, backupentrytest.Behavior{Error: "busy"})
	f.annotate(constants.GardenerOperation, "migrate")
	f.await("Migrate/Error", "migrate")
	f.Script(f.name, backupentrytest.Behavior{})
	f.staysIdle()
	f.annotate(constants.GardenerTimestamp, time.Now().UTC().Format(time.RFC3339Nano))
	f.await("Migrate/Succeeded", "")
	assert.Empty(t, f.obj.GetFinalizers())

	f.annotate(constants.GardenerOperation, "reconcile")
	f.await("Migrate/Succeeded", "")
	f.delete()
	f.awaitGone()
	assert.Equal(t, []string{"Reconcile", "Migrate"}, f.Operations(f.name))
}

func TestExtensionEntryWaitsForItsState(t *testing.T) {
	entry := &v1alpha1.BackupEntry{}
	f := setUp(t, entry)
	f.create("wait-for-state")
	f.staysIdle()
	// This would conflict had the controller written anything.
	entry.Status.State = &runtime.RawExtension{Raw: []byte(`{"path":"a/b"}`)}
	require.NoError(t, cp.Client().Status().Update(t.Context(), entry))

	f.annotate(constants.GardenerOperation, "restore")
	assert.JSONEq(t, `{"path":"a/b"}`, string(f.await("Restore/Succeeded", "").State.Raw))
	assert.Equal(t, []string{"Restore"}, f.Operations(f.name))

	f.patch(`{"spec":{"bucketName":"other"}}`)
	f.staysIdle()
}

func TestExtensionDeletionNeedsConfirmation(t *testing.T) {
	f := setUp(t, &v1alpha1.BackupEntry{})
	require.NoError(t, cp.Client().Create(t.Context(), f.obj))
	err := cp.Client().Delete(t.Context(), f.obj)
	assert.True(t, apierrors.IsForbidden(err))
	assert.ErrorContains(t, err, constants.ConfirmationDeletion+"=true")
}

func TestStartFailsWithoutPermission(t *testing.T) {
	_, err := backupentrytest.Start(t.Context(), cp.User(t, metav1.NamespaceAll))
	assert.True(t, apierrors.IsForbidden(err), "got %v", err)
}

func TestNoGoroutineOutlivesTheContext(t *testing.T) {
	before := goleak.IgnoreCurrent()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := backupentrytest.Start(ctx, cp.Config())
	cancel()
	require.NoError(t, err)
	goleak.VerifyNone(t, before)
}
