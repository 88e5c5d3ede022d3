package formats_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

var shoot = &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: "shop", UID: "1"}

// startGardener starts the cluster's one controller of BackupEntries, which ends with the test program.
var startGardener = sync.OnceValues(func() (*backupentrytest.Controller, error) {
	return backupentrytest.Start(context.Background(), cp.Config())
})

// gardener must wait for the parallel tests, or its controller would answer an entry whose status is yet to be loaded.
func gardener(t *testing.T) *backupentrytest.Controller {
	t.Helper()
	controller, err := startGardener()
	require.NoError(t, err)
	return controller
}

func entry(s *kube.Scope, name, seed string) *backupentry.Core {
	return backupentry.NewCore(s, backupentry.CoreValues{
		Name: name, BucketName: "bucket", SeedName: seed, MigrateTo: "two", OwnerReference: shoot, Options: backupentry.Options{ReconcileToken: "first"},
	})
}

func TestBackupEntriesRememberTheirMigration(t *testing.T) {
	e := openSerial(t, "backupentry-migrations", func(e *env) {
		gardener(t)
		for _, name := range []string{"stays", "left", "restored"} {
			e.Deploy(entry(e.Scope(), name, "one"))
		}
		e.Move(entry(e.Scope(), "left", "one"))
		state, destination := e.Move(entry(e.Scope(), "restored", "one")), entry(e.Scope(), "restored", "two")
		require.NoError(t, destination.Restore(t.Context(), state))
		require.NoError(t, destination.Wait(t.Context()))
		e.Deploy(entry(e.Scope(), "restored", "two"))
	})
	t.Parallel()
	e.Deploy(entry(e.Scope(), "stays", "one"))
	e.Deploy(entry(e.Scope(), "restored", "two"))
	require.ErrorIs(t, entry(e.Scope(), "left", "one").Deploy(t.Context()), component.ErrMigrated)
	require.Empty(t, e.Tap.Writes())

	for _, name := range []string{"left", "restored"} {
		e.Destroy(entry(e.Scope(kube.WithoutRecord()), name, "one"))
		assert.Nil(t, fixture.Get(e.Env, name, &backupentry.CoreEntry{}).DeletionTimestamp, "the source deletes no backup")
	}
}

func TestAFailingBackupEntryKeepsItsBackOff(t *testing.T) {
	const firstBackOff = 5 * time.Second
	deploy := func(e *env) { require.NoError(t, entry(e.Scope(), "failing", "one").Deploy(t.Context())) }
	retries := func(e *env) string {
		return fixture.Get(e.Env, "failing", &backupentry.CoreEntry{}).Annotations["deploykit.io/retries"]
	}
	e := openSerial(t, "backupentry-failing", func(e *env) {
		gardener(t).Script("failing", backupentrytest.Behavior{Error: "the bucket is full"})
		for range 2 {
			deploy(e)
			e.Eventually("the request has failed", func() bool {
				live := &backupentry.CoreEntry{}
				return e.Exists("failing", live) && live.Status.LastError != nil && live.Status.LastOperation.State == "Error" && live.Annotations["gardener.cloud/operation"] == ""
			})
			e.Restart()
			e.pass(firstBackOff)
		}
	})
	require.Equal(t, "1", retries(e))
	e.pass(2 * firstBackOff)
	deploy(e)
	require.Empty(t, e.Tap.Writes())
	e.pass(firstBackOff)
	deploy(e)
	assert.Equal(t, "2", retries(e))
}
