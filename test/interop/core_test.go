package interop

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	theircore "github.com/gardener/gardener/pkg/component/garden/backupentry"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	theirhealth "github.com/gardener/gardener/pkg/utils/kubernetes/health"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/gardener"
)

// garden has one entry on Gardener's API server. The test plays the gardenlet.
type garden struct {
	t         *testing.T
	namespace string
}

func (g garden) deployer(seed string, change func(*backupentry.CoreValues)) theircore.Interface {
	values := backupentry.CoreValues{Name: "shop", BucketName: seed + "-bucket", SeedName: seed, Purpose: v1beta1.ShootPurposeProduction}
	values.OwnerReference = &metav1.OwnerReference{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Shoot", Name: "shop", UID: "1"}
	if change != nil {
		change(&values)
	}
	return gardener.WrapCoreEntry("interop", backupentry.NewCore(newScope(g.t, config, g.namespace, seed), values))
}

func (g garden) live() *v1beta1.BackupEntry {
	entry := &v1beta1.BackupEntry{}
	require.NoError(g.t, admin.Get(g.t.Context(), client.ObjectKey{Namespace: g.namespace, Name: "shop"}, entry))
	return entry
}

// answer checks that wait is not over before the gardenlet's success, and is after it.
func (g garden) answer(operation v1beta1.LastOperationType, wait func(context.Context) error) {
	g.t.Helper()
	ctx, entry := g.t.Context(), g.live()
	require.ErrorAs(g.t, wait(component.NonBlocking(ctx)), new(*component.PendingError))
	delete(entry.Annotations, constants.GardenerOperation)
	entry.Finalizers = []string{v1beta1.GardenerName}
	require.NoError(g.t, admin.Update(ctx, entry))
	entry.Status = v1beta1.BackupEntryStatus{ObservedGeneration: entry.Generation, LastOperation: succeeded(operation)}
	if operation != v1beta1.LastOperationTypeMigrate {
		entry.Status.SeedName = entry.Spec.SeedName
	}
	require.NoError(g.t, admin.Status().Update(ctx, entry))
	require.NoError(g.t, wait(ctx))
	require.NoError(g.t, theirhealth.CheckBackupEntry(g.live()))
}

func succeeded(operation v1beta1.LastOperationType) *v1beta1.LastOperation {
	return &v1beta1.LastOperation{Type: operation, State: v1beta1.LastOperationStateSucceeded, Progress: 100, LastUpdateTime: metav1.Now()}
}

func TestCoreEntryLivesItsWholeLife(t *testing.T) {
	g, ctx := garden{t, newNamespace(t)}, t.Context()
	east := g.deployer("east", nil)
	require.NoError(t, east.Deploy(ctx))
	g.answer(v1beta1.LastOperationTypeCreate, east.Wait)

	idle := g.live()
	require.NoError(t, g.deployer("east", nil).Deploy(ctx))
	assert.Equal(t, idle, g.live())

	again := g.deployer("east", func(v *backupentry.CoreValues) { v.ReconcileToken = "again" })
	require.NoError(t, again.Deploy(ctx))
	assert.Equal(t, idle.Generation+1, g.live().Generation)
	g.answer(v1beta1.LastOperationTypeReconcile, again.Wait)

	source := func() theircore.Interface {
		return g.deployer("east", func(v *backupentry.CoreValues) { v.MigrateTo = "west" })
	}
	require.NoError(t, source().Migrate(ctx))
	g.answer(v1beta1.LastOperationTypeMigrate, source().WaitMigrate)

	west := g.deployer("west", nil)
	require.ErrorContains(t, west.Restore(ctx, nil), "ShootState shop")
	shootState := &v1beta1.ShootState{ObjectMeta: metav1.ObjectMeta{Namespace: g.namespace, Name: gardenerutils.GetShootNameFromOwnerReferences(g.live())}}
	require.NoError(t, admin.Create(ctx, shootState))
	require.NoError(t, west.Restore(ctx, nil))
	assert.Equal(t, "restore", g.live().Annotations[constants.GardenerOperation])
	g.answer(v1beta1.LastOperationTypeRestore, west.Wait)
	assert.Equal(t, v1beta1.BackupEntrySpec{BucketName: "east-bucket", SeedName: new("west")}, g.live().Spec)

	restored := g.live()
	require.NoError(t, g.deployer("west", nil).Restore(ctx, nil))
	require.NoError(t, source().Destroy(ctx))
	require.NoError(t, source().WaitCleanup(ctx))
	assert.Equal(t, restored, g.live(), "neither a repeated Restore nor the source's Destroy touches it")

	require.NoError(t, west.Destroy(ctx))
	require.NoError(t, west.SetForceDeletionAnnotation(ctx))
	require.ErrorAs(t, west.WaitCleanup(component.NonBlocking(ctx)), new(*component.PendingError))
	entry := g.live()
	assert.Equal(t, "true", entry.Annotations[v1beta1.BackupEntryForceDeletion])
	entry.Finalizers = nil
	require.NoError(t, admin.Update(ctx, entry))
	require.NoError(t, west.WaitCleanup(ctx))
	_, err := west.Get(ctx)
	assert.True(t, apierrors.IsNotFound(err), "%v", err)
}

// pollCounter stops a wait at its limit. Gardener's error is the same whether it gave up or was stopped.
type pollCounter struct {
	client.Client
	polls, limit int
	stop         context.CancelFunc
}

func (c *pollCounter) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	if c.polls++; c.polls == c.limit {
		defer c.stop()
	}
	return c.Client.Get(ctx, key, obj, opts...)
}

func TestOldErrorOfACoreEntryEndsNeitherSidesWait(t *testing.T) {
	g, ctx := garden{t, newNamespace(t)}, t.Context()
	report := func(state v1beta1.LastOperationState) {
		entry := g.live()
		delete(entry.Annotations, constants.GardenerOperation)
		require.NoError(t, admin.Update(ctx, entry))
		entry.Status.ObservedGeneration, entry.Status.LastOperation = entry.Generation, succeeded(v1beta1.LastOperationTypeReconcile)
		entry.Status.LastOperation.State = state
		entry.Status.LastError = &v1beta1.LastError{Description: "old key", Codes: []v1beta1.ErrorCode{v1beta1.ErrorInfraUnauthenticated}}
		require.NoError(t, admin.Status().Update(ctx, entry))
	}
	require.NoError(t, g.deployer("east", nil).Deploy(ctx))
	report(v1beta1.LastOperationStateError)

	for _, state := range []v1beta1.LastOperationState{v1beta1.LastOperationStateError, v1beta1.LastOperationStateProcessing} {
		change := func(v *backupentry.CoreValues) { v.ReconcileToken = string(state) }
		polling, stop := context.WithCancel(ctx)
		reader := &pollCounter{Client: admin, limit: 3, stop: stop}
		theirs := theircore.New(logr.Discard(), reader, &theircore.Values{Namespace: g.namespace, Name: "shop"}, tick, time.Minute)
		require.NoError(t, g.deployer("east", change).Deploy(ctx))
		report(state)
		assert.ErrorContains(t, theirs.Wait(polling), "old key")
		assert.GreaterOrEqual(t, reader.polls, reader.limit, "Gardener polls on until it is stopped")
		stop()
		assert.ErrorAs(t, g.deployer("east", change).Wait(component.NonBlocking(ctx)), new(*component.PendingError))
	}
	g.answer(v1beta1.LastOperationTypeReconcile, g.deployer("east", nil).Wait)
}

func TestCoreEntryWithOldTimestampIsTakenOver(t *testing.T) {
	g, ctx := garden{t, newNamespace(t)}, t.Context()
	existing := &v1beta1.BackupEntry{
		ObjectMeta: metav1.ObjectMeta{Namespace: g.namespace, Name: "shop", Annotations: map[string]string{
			constants.GardenerTimestamp: "2022-03-01 10:00:00.5 +0000 UTC",
		}},
		Spec: v1beta1.BackupEntrySpec{BucketName: "ancient", SeedName: new("north")},
	}
	require.NoError(t, admin.Create(ctx, existing))
	existing.Status = v1beta1.BackupEntryStatus{ObservedGeneration: 1, LastOperation: succeeded(v1beta1.LastOperationTypeReconcile)}
	require.NoError(t, admin.Status().Update(ctx, existing))
	require.ErrorContains(t, theirhealth.CheckBackupEntry(existing), "timestamp")

	east := g.deployer("east", nil)
	require.NoError(t, east.Deploy(ctx))
	g.answer(v1beta1.LastOperationTypeReconcile, east.Wait)
	assert.Equal(t, existing.Spec, g.live().Spec)
	assert.Equal(t, "ancient", east.GetActualBucketName())
}

func TestServerAcceptsBucketsAndIdleDeployWritesNothing(t *testing.T) {
	namespace, tap := newNamespace(t), deploytest.NewTap(config)
	buckets := func() component.DeployWaiter {
		scope, g := newScope(t, tap.Config(), namespace, "east"), component.NewGraph()
		g.Add("core", backupentry.NewCoreBucket(scope, backupentry.CoreBucketValues{
			Name: namespace, Type: "s3", Region: "eu", SeedName: "east",
			CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: "keys"},
		}))
		g.Add("extension", backupentry.NewExtensionBucket(scope, backupentry.ExtensionBucketValues{
			Name: namespace, Type: "s3", Region: "eu", SecretRef: corev1.SecretReference{Namespace: namespace, Name: "keys"},
		}))
		return g
	}
	require.NoError(t, buckets().Deploy(t.Context()))
	assert.Len(t, tap.Writes(), 2)
	require.NoError(t, buckets().Deploy(t.Context()))
	assert.Len(t, tap.Writes(), 2)
	require.NoError(t, component.OpWait(buckets()).Destroy(t.Context()))
	assert.True(t, apierrors.IsNotFound(admin.Get(t.Context(), client.ObjectKey{Name: namespace}, &v1beta1.BackupBucket{})))
}

func TestBucketWithNewCredentialsBecomesReady(t *testing.T) {
	ctx, name := t.Context(), newNamespace(t)
	live := &v1beta1.BackupBucket{ObjectMeta: metav1.ObjectMeta{Name: name}}
	for i, credentials := range []string{"first", "second"} {
		bucket := backupentry.NewCoreBucket(newScope(t, config, name, "east"), backupentry.CoreBucketValues{
			Name: name, Type: "s3", Region: "eu", SeedName: "east",
			CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: name, Name: credentials},
		})
		require.NoError(t, bucket.Deploy(ctx))
		require.ErrorAs(t, bucket.Wait(component.NonBlocking(ctx)), new(*component.PendingError))

		// The gardenlet adds its finalizer once. After that it writes only the status.
		require.NoError(t, admin.Get(ctx, client.ObjectKeyFromObject(live), live))
		if i == 0 {
			live.Finalizers = []string{v1beta1.GardenerName}
			require.NoError(t, admin.Update(ctx, live))
		}
		live.Status = v1beta1.BackupBucketStatus{ObservedGeneration: live.Generation, LastOperation: succeeded(v1beta1.LastOperationTypeReconcile)}
		require.NoError(t, admin.Status().Update(ctx, live))
		require.NoError(t, theirhealth.CheckBackupBucket(live))
		require.NoError(t, bucket.Wait(ctx))
	}
}

func TestServerKnowsTheSelectorsOfASelfHostedShoot(t *testing.T) {
	// Every read but a list by spec.shootRef is refused, as it is until the authorizer has learnt of the object.
	cfg := rest.CopyConfig(config)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return onlyByShoot{next} })
	namespace := newNamespace(t)
	scope := newScope(t, cfg, namespace, "shop")
	shoot := &corev1.ObjectReference{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Shoot", Namespace: namespace, Name: "shop"}
	entry := backupentry.NewCore(scope, backupentry.CoreValues{Name: "shop", BucketName: namespace, ShootRef: shoot})
	bucket := backupentry.NewCoreBucket(scope, backupentry.CoreBucketValues{
		Name: namespace, Type: "s3", Region: "eu", ShootRef: shoot,
		CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: "keys"},
	})
	for _, c := range []component.DeployWaiter{entry, bucket} {
		for range 2 {
			require.NoError(t, c.Deploy(t.Context()))
		}
		require.NoError(t, component.OpWait(c).Destroy(t.Context()))
	}
	assert.True(t, apierrors.IsNotFound(admin.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "shop"}, &v1beta1.BackupEntry{})))
	assert.True(t, apierrors.IsNotFound(admin.Get(t.Context(), client.ObjectKey{Name: namespace}, &v1beta1.BackupBucket{})))
}

type onlyByShoot struct{ next http.RoundTripper }

func (o onlyByShoot) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/backup") && !strings.Contains(r.URL.RawQuery, "spec.shootRef") {
		return &http.Response{StatusCode: http.StatusForbidden, Body: http.NoBody, Request: r}, nil
	}
	return o.next.RoundTrip(r)
}

func TestStateSurvivesRealShootState(t *testing.T) {
	shootState := &v1beta1.ShootState{ObjectMeta: metav1.ObjectMeta{Namespace: newNamespace(t), Name: "shop"}}
	saved := new(component.State)
	require.NoError(t, saved.Set("secret/password", map[string]any{"value": "<p&ss>", "count": int64(9007199254740993)}))
	require.NoError(t, gardener.SaveState(shootState, "interop", saved))
	before, err := gardener.LoadState(shootState, "interop")
	require.NoError(t, err)
	require.NoError(t, admin.Create(t.Context(), shootState))

	stored := &v1beta1.ShootState{}
	require.NoError(t, admin.Get(t.Context(), client.ObjectKeyFromObject(shootState), stored))
	after, err := gardener.LoadState(stored, "interop")
	require.NoError(t, err)
	assert.Equal(t, before, after)
}
