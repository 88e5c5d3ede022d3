package provider_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func (s *seed) awaitError(text string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		failure := s.live("").Status.LastError
		require.NotNil(t, failure)
		assert.Contains(t, failure.Description, text)
	}, patience, tick)
}

func (s *seed) patch(suffix, patch string) {
	s.t.Helper()
	require.NoError(s.t, cp.Client().Patch(s.t.Context(), s.live(suffix), client.RawPatch(types.MergePatchType, []byte(patch))))
}

func TestWholeLifeUnderDocumentedRights(t *testing.T) {
	s, ctx := newSeed(t), t.Context()
	s.serve(cp.User(t, "", documentedRules...), provider.Options{})
	s.script(func(ctx context.Context, method string, entry *v1alpha1.BackupEntry) error {
		switch method {
		case "Migrate":
			entry.Status.State = &runtime.RawExtension{Raw: []byte(`{"upload":7}`)}
			return cp.Client().Status().Update(ctx, entry)
		case "Restore":
			assert.JSONEq(t, `{"upload":7}`, string(entry.Status.State.Raw))
		}
		return nil
	})
	entry, state := component.OpWait(s.entry("")), new(component.State)

	require.NoError(t, entry.Deploy(ctx))
	assert.Equal(t, v1beta1.LastOperationTypeCreate, s.live("").Status.LastOperation.Type)
	assert.Equal(t, []string{finalizer}, s.live("").Finalizers)
	assert.Equal(t, []string{finalizer}, s.secretFinalizers())

	require.NoError(t, entry.Migrate(ctx))
	assert.Empty(t, s.live("").Finalizers)
	assert.Empty(t, s.secretFinalizers())
	require.NoError(t, s.entry("").Export(ctx, state))
	require.NoError(t, entry.Destroy(ctx))

	require.NoError(t, entry.Restore(ctx, state))
	require.NoError(t, entry.Destroy(ctx))
	assert.Equal(t, []string{"Reconcile", "Migrate", "Restore", "Delete"}, s.called())
	assert.Empty(t, s.secretFinalizers())
}

func TestFailureIsReportedWithCodesAndRetried(t *testing.T) {
	s := newSeed(t)
	s.script(func(context.Context, string, *v1alpha1.BackupEntry) error {
		return fmt.Errorf("list: %w", backupentry.WithCodes(errors.New("bad key"), v1beta1.ErrorInfraUnauthenticated))
	})
	s.serve(cp.Config(), provider.Options{})
	err := component.OpWait(s.entry("")).Deploy(t.Context())
	var coded *backupentry.Error
	require.ErrorAs(t, err, &coded)
	assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraUnauthenticated}, coded.Codes())
	assert.ErrorContains(t, err, "list: bad key")

	s.script(nil)
	// A wait ends at once for as long as the watch still shows the failure.
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.NoError(c, s.entry("").Wait(t.Context())) }, patience, tick)
	assert.Nil(t, s.live("").Status.LastError)
}

func TestTimeoutIsReported(t *testing.T) {
	s := newSeed(t)
	s.script(func(ctx context.Context, _ string, _ *v1alpha1.BackupEntry) error { <-ctx.Done(); return ctx.Err() })
	s.serve(cp.Config(), provider.Options{Controller: controller.Options{ReconciliationTimeout: time.Second}})
	require.NoError(t, s.entry("").Deploy(t.Context()))
	s.awaitError("deadline exceeded")
}

func TestRequestDuringWorkGetsItsOwnAnswer(t *testing.T) {
	s := newSeed(t)
	moved := s.entry("", func(v *backupentry.ExtensionValues) { v.Region = "us" })
	regions := make(chan string, 10)
	s.script(func(ctx context.Context, _ string, entry *v1alpha1.BackupEntry) error {
		if regions <- entry.Spec.Region; entry.Spec.Region == "eu" {
			return moved.Deploy(ctx)
		}
		return nil
	})
	require.NoError(t, s.entry("").Deploy(t.Context()))
	s.serve(cp.Config(), provider.Options{})
	require.Eventually(t, func() bool { return s.live("").Status.ObservedGeneration == 2 }, patience, tick)
	require.NoError(t, moved.Wait(t.Context()))
	assert.Equal(t, []string{"eu", "us"}, []string{<-regions, <-regions})
}

func TestDeletionDuringFailingMigrationSparesBackups(t *testing.T) {
	s, ctx := newSeed(t), t.Context()
	s.serve(cp.Config(), provider.Options{})
	require.NoError(t, component.OpWait(s.entry("")).Deploy(ctx))
	s.script(func(context.Context, string, *v1alpha1.BackupEntry) error { return errors.New("busy") })
	require.NoError(t, s.entry("").Migrate(ctx))
	s.awaitError("busy")

	s.patch("", `{"metadata":{"annotations":null}}`)
	require.NoError(t, cp.Client().Delete(ctx, s.live("")))
	s.script(nil)
	require.NoError(t, s.entry("").WaitCleanup(ctx))
	assert.NotContains(t, s.called(), "Delete")
}

func TestOnlyRequestsForOurTypeAndClassAreServed(t *testing.T) {
	s, ctx := newSeed(t), t.Context()
	require.NoError(t, s.entry("-a", func(v *backupentry.ExtensionValues) { v.Type = "other" }).Deploy(ctx))
	require.NoError(t, s.entry("-b", func(v *backupentry.ExtensionValues) { v.Class = v1alpha1.ExtensionClassGarden }).Deploy(ctx))
	require.NoError(t, s.entry("-c").Deploy(ctx))
	s.patch("-c", `{"metadata":{"annotations":{"gardener.cloud/operation":"wait-for-state"}}}`)
	// The one worker gets to this entry after the others.
	s.serve(cp.Config(), provider.Options{})
	require.NoError(t, component.OpWait(s.entry("-e")).Deploy(ctx))
	require.NoError(t, component.OpWait(s.entry("-e")).Destroy(ctx))
	assert.Equal(t, []string{"Reconcile", "Delete"}, s.called())
}

func TestSharedSecretIsHeldUntilLastEntryLeaves(t *testing.T) {
	s, ctx := newSeed(t), t.Context()
	s.serve(cp.Config(), provider.Options{Controller: controller.Options{MaxConcurrentReconciles: 3}})
	rest := component.NewGraph()
	rest.Add("b", s.entry("-b"))
	rest.Add("c", s.entry("-c"))
	require.NoError(t, component.OpWait(s.entry("-a"), rest).Deploy(ctx))
	require.NoError(t, component.OpWait(s.entry("-a")).Destroy(ctx))
	assert.Equal(t, []string{finalizer}, s.secretFinalizers())
	require.NoError(t, component.OpWait(rest).Destroy(ctx))
	assert.Empty(t, s.secretFinalizers())
}

func TestMissingSecretIsReportedAndDoesNotBlockDeletion(t *testing.T) {
	s := newSeed(t)
	require.NoError(t, cp.Client().Delete(t.Context(), s.secret))
	s.serve(cp.Config(), provider.Options{})
	require.NoError(t, s.entry("").Deploy(t.Context()))
	s.awaitError("spec.secretRef " + s.name + "/keys")
	require.NoError(t, component.OpWait(s.entry("")).Destroy(t.Context()))
	assert.Empty(t, s.called())
}

func TestCrashAfterAnyWriteConverges(t *testing.T) {
	fixture.SkipIfShort(t)
	s, ctx := newSeed(t), t.Context()
	for write, anyCrash := 1, true; anyCrash; write++ {
		anyCrash = false
		entry, before := s.entry(""), len(s.called())
		run := func(verb func(context.Context) error, goal component.Goal) {
			require.NoError(t, verb(ctx))
			tap := deploytest.NewTap(cp.Config())
			tap.CrashAfter(write)
			reached := func() bool { seen, _ := entry.Observe(ctx, goal); return seen.Done }
			stop := s.serve(tap.Config(), provider.Options{})
			require.Eventually(t, func() bool { return tap.Crashed() || reached() }, patience, tick)
			stop()
			anyCrash = anyCrash || tap.Crashed()
			defer s.serve(cp.Config(), provider.Options{})()
			require.Eventually(t, reached, patience, tick, "%s after write %d", goal, write)
		}
		run(entry.Deploy, component.Ready)
		run(entry.Migrate, component.Migrated)
		run(func(ctx context.Context) error { return entry.Restore(ctx, nil) }, component.Ready)
		run(entry.Destroy, component.Gone)
		assert.Equal(t, []string{"Reconcile", "Migrate", "Restore", "Delete"}, slices.Compact(s.called()[before:]))
		assert.Empty(t, s.secretFinalizers())
	}
}

func TestAddRefusesBadOptions(t *testing.T) {
	assert.ErrorContains(t, provider.Add(nil, actuatorFunc(nil), provider.Options{}), "Type")
	assert.ErrorContains(t, provider.Add(nil, nil, provider.Options{Type: "s3"}), "actuator")
}

func TestNewEntryIsServedWithoutAnAnnotation(t *testing.T) {
	s := newSeed(t)
	require.NoError(t, s.entry("").Deploy(t.Context()))
	s.patch("", `{"metadata":{"annotations":{"gardener.cloud/operation":null}}}`)
	s.serve(cp.Config(), provider.Options{})
	require.NoError(t, s.entry("").Wait(t.Context()))
	assert.Equal(t, []string{"Reconcile"}, s.called())
}

func TestSecretThatAnEntryNoLongerNamesIsReleased(t *testing.T) {
	for name, change := range map[string]func(s *seed, stop, switchSecret func()){
		"while running": func(_ *seed, _, switchSecret func()) { switchSecret() },
		"while stopped": func(s *seed, stop, switchSecret func()) {
			stop()
			switchSecret()
			s.serve(cp.Config(), provider.Options{})
		},
		"held by another controller": func(s *seed, _, switchSecret func()) {
			s.patch("", `{"metadata":{"annotations":{"deploykit.io/held-secret":null}}}`)
			switchSecret()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, ctx := newSeed(t), t.Context()
			stop := s.serve(cp.Config(), provider.Options{})
			require.NoError(t, component.OpWait(s.entry("")).Deploy(ctx))
			require.Equal(t, []string{finalizer}, s.secretFinalizers())

			next := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "next"}}
			require.NoError(t, cp.Client().Create(ctx, next))
			switched := s.entry("", func(v *backupentry.ExtensionValues) { v.SecretRef.Name = next.Name })
			change(s, stop, func() { require.NoError(t, switched.Deploy(ctx)) })
			require.NoError(t, switched.Wait(ctx))
			assert.Empty(t, s.secretFinalizers())
			s.secret = next
			assert.Equal(t, []string{finalizer}, s.secretFinalizers())
		})
	}
}

// requeueAfterError has the shape of Gardener's.
type requeueAfterError struct {
	Cause        error
	RequeueAfter time.Duration
}

func (e *requeueAfterError) Error() string { return "requeue" }

func TestRequeueErrorHasItsCauseReportedAndIsTriedAgain(t *testing.T) {
	s := newSeed(t)
	s.script(func(context.Context, string, *v1alpha1.BackupEntry) error {
		return &requeueAfterError{Cause: backupentry.WithCodes(errors.New("slow down"), v1beta1.ErrorInfraResourcesDepleted), RequeueAfter: tick}
	})
	// Only the error's own delay can bring a second call.
	never := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Hour, time.Hour)
	require.NoError(t, s.entry("").Deploy(t.Context()))
	s.serve(cp.Config(), provider.Options{Controller: controller.Options{RateLimiter: never}})
	s.awaitError("slow down")
	assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraResourcesDepleted}, s.live("").Status.LastError.Codes)
	s.script(nil)
	require.NoError(t, s.entry("").Wait(t.Context()))
}
