package formats_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// This file has Gardener's cluster-scoped kinds. Their tests come before those that start Gardener's stand-in, which
// would answer in the provider's place.

const providerState = `{"prefix":"shop"}`

// stateKeeper is a provider that has nothing to do but to leave a state for the next seed.
type stateKeeper struct{}

func (stateKeeper) Reconcile(context.Context, logr.Logger, *v1alpha1.BackupEntry) error { return nil }
func (stateKeeper) Restore(context.Context, logr.Logger, *v1alpha1.BackupEntry) error   { return nil }

func (stateKeeper) Delete(context.Context, logr.Logger, *v1alpha1.BackupEntry) error {
	return errors.New("no backup is to be deleted")
}

func (stateKeeper) Migrate(ctx context.Context, _ logr.Logger, entry *v1alpha1.BackupEntry) error {
	return cp.Client().Status().Patch(ctx, entry, client.RawPatch(types.MergePatchType, []byte(`{"status":{"state":`+providerState+`}}`)))
}

func (e *env) startProvider() {
	e.t.Helper()
	mgr, err := manager.New(cp.Config(), manager.Options{
		Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(e.t, err)
	require.NoError(e.t, provider.Add(mgr, stateKeeper{}, provider.Options{Type: "s3"}))
	done := make(chan error)
	go func() { done <- mgr.Start(e.t.Context()) }()
	e.t.Cleanup(func() { assert.NoError(e.t, <-done) })
}

func TestAProviderRemembersTheSecretThatItHolds(t *testing.T) {
	const sample = "extension-entry"
	entry := func(e *env, secret string) *backupentry.Extension {
		return backupentry.NewExtension(e.Scope(), backupentry.ExtensionValues{
			Name: sample, Type: "s3", Region: "eu", BucketName: "bucket", SecretRef: corev1.SecretReference{Namespace: sample, Name: secret},
		})
	}
	e := openSerial(t, sample, func(e *env) {
		e.startProvider()
		for _, name := range []string{"keys", "next"} {
			e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", name)})
		}
		e.Deploy(entry(e, "keys"))
		e.exported = entry(e, "keys")
	})
	finalizers := func(secret string) []string { return fixture.Get(e.Env, secret, &corev1.Secret{}).Finalizers }
	e.Deploy(entry(e, "keys"))
	require.Empty(t, e.Tap.Writes())
	held := finalizers("keys")
	require.NotEmpty(t, held)

	switched := entry(e, "next")
	require.NoError(t, switched.Deploy(t.Context()))
	e.startProvider()
	require.NoError(t, switched.Wait(t.Context()))
	assert.Empty(t, finalizers("keys"), "only the sample says that this Secret was held")
	assert.Equal(t, held, finalizers("next"))

	e.Move(switched)
	e.Destroy(switched)
	require.NoError(t, component.OpWait(entry(newEnv(t), "keys")).Restore(t.Context(), e.state()))
	assert.Equal(t, &runtime.RawExtension{Raw: []byte(providerState)}, fixture.Get(e.Env, sample, &v1alpha1.BackupEntry{}).Status.State)
}

func TestBackupBucketsRememberTheirMigration(t *testing.T) {
	const sample = "buckets"
	type bucket interface {
		component.DeployWaiter
		fixture.Movable
	}
	buckets := func(s *kube.Scope, suffix string) []bucket {
		return []bucket{
			backupentry.NewCoreBucket(s, backupentry.CoreBucketValues{
				Name: sample + suffix, Type: "s3", Region: "eu", SeedName: "one", CredentialsRef: corev1.ObjectReference{Name: "keys"},
			}),
			backupentry.NewExtensionBucket(s, backupentry.ExtensionBucketValues{
				Name: sample + suffix, Type: "s3", Region: "eu", SecretRef: corev1.SecretReference{Name: "keys"},
			}),
		}
	}
	e := openSerial(t, sample, func(e *env) {
		gardener(t)
		for _, b := range buckets(e.Scope(), ".stays") {
			e.Deploy(b)
		}
		for _, b := range buckets(e.Scope(), ".left") {
			e.Deploy(b)
			e.Move(b)
		}
	})
	t.Parallel()
	for _, b := range buckets(e.Scope(), ".stays") {
		e.Deploy(b)
	}
	for _, b := range buckets(e.Scope(), ".left") {
		require.ErrorIs(t, b.Deploy(t.Context()), component.ErrMigrated)
	}
	require.Empty(t, e.Tap.Writes())

	for _, b := range buckets(e.Scope(kube.WithoutRecord()), ".left") {
		e.Destroy(b)
	}
	var kept []string
	for _, u := range e.objects() {
		if u.GetKind() == "BackupBucket" && u.GetDeletionTimestamp() == nil {
			kept = append(kept, u.GetName())
		}
	}
	assert.Equal(t, []string{"buckets.left", "buckets.stays", "buckets.left", "buckets.stays"}, kept, "the source deletes no backup")
}
