package backupentry_test

import (
	"context"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	testingclock "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

var denied = backupentrytest.Behavior{Error: "access denied", Codes: []v1beta1.ErrorCode{v1beta1.ErrorInfraUnauthorized}}

func requireDenied(t *testing.T, err error) {
	t.Helper()
	var coded *backupentry.Error
	require.ErrorAs(t, err, &coded)
	require.Equal(t, denied.Codes, coded.Codes())
	require.ErrorContains(t, err, denied.Error)
	require.True(t, component.IsTerminal(err), "%v", err)
}

func TestIdleDeploySendsNothing(t *testing.T) {
	each(t, allKinds, func(t *testing.T, l *lab) {
		for _, keep := range []kube.Keep{kube.KeepData, kube.KeepNever} {
			o := options{Policy: kube.Policy{Keep: keep}}
			l.deploy(l.with(o))
			l.restart(cp.Config())
			l.deploy(l.with(o))
			assert.Empty(t, l.tap.Writes(), "a new process")
			l.tap.Reset()
			l.deploy(l.with(o))
			for _, request := range l.tap.Requests() {
				assert.True(t, request.Watch, "%s with warm caches", request)
			}
		}
	})
}

func TestEachTokenAsksForOneReconcile(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		for _, token := range []string{"", "a", "a", "", "b"} {
			l.deploy(l.with(options{ReconcileToken: token}))
		}
		assert.Equal(t, "Reconcile Reconcile Reconcile", l.operations())
	})
}

func TestFailureIsRetriedWithBackOff(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		clock := testingclock.NewFakePassiveClock(time.Now().Add(-time.Hour))
		o := options{Clock: clock}
		requestsAfter := func(d time.Duration) bool {
			clock.SetTime(clock.Now().Add(d))
			l.tap.Reset()
			require.NoError(t, l.with(o).Deploy(l.ctx))
			return len(l.tap.Writes()) > 0
		}
		l.script(backupentrytest.Behavior{Error: "first failure"})
		require.True(t, requestsAfter(0))
		assert.Equal(t, clock.Now().UTC().Format(time.RFC3339Nano), l.live().GetAnnotations()[constants.GardenerTimestamp])
		assert.Equal(t, 5*time.Second, l.awaitStatus(l.with(o), component.Ready, "first failure").RetryAfter)

		l.script(backupentrytest.Behavior{Error: "second failure"})
		assert.False(t, requestsAfter(4*time.Second))
		assert.True(t, requestsAfter(time.Second))
		l.awaitStatus(l.with(o), component.Ready, "second failure")

		l.script(backupentrytest.Behavior{})
		assert.False(t, requestsAfter(9*time.Second))
		assert.True(t, requestsAfter(time.Second))
		require.NoError(t, l.with(o).Wait(l.ctx))
		assert.False(t, requestsAfter(time.Minute))
	})
}

func TestWaitIgnoresEarlierSuccessWhileReadsLag(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		l.script(backupentrytest.Behavior{Hold: true})
		release := l.tap.HoldWatches()
		again := options{ReconcileToken: "again"}
		c := l.with(again)
		require.NoError(t, c.Deploy(l.ctx))
		for _, observer := range []deployer{c, l.with(again)} {
			seen, err := observer.Observe(l.ctx, component.Ready)
			require.NoError(t, err)
			assert.False(t, seen.Done)
		}
		release()
		l.script(backupentrytest.Behavior{})
		require.NoError(t, c.Wait(l.ctx))
		assert.Equal(t, "Reconcile Reconcile", l.operations())
	})
}

func TestHopelessCodeEndsEveryWaitAtOnce(t *testing.T) {
	for name, verb := range map[string]func(context.Context, component.DeployMigrateWaiter) error{
		"migrate": func(ctx context.Context, c component.DeployMigrateWaiter) error { return c.Migrate(ctx) },
		"restore": func(ctx context.Context, c component.DeployMigrateWaiter) error { return c.Restore(ctx, nil) },
		"destroy": func(ctx context.Context, c component.DeployMigrateWaiter) error { return c.Destroy(ctx) },
	} {
		t.Run(name, func(t *testing.T) {
			each(t, entryKinds, func(t *testing.T, l *lab) {
				l.deploy(l.build())
				l.script(denied)
				requireDenied(t, verb(l.ctx, component.OpWait(l.build())))
			})
		})
	}
	t.Run("deploy", func(t *testing.T) {
		each(t, allKinds, func(t *testing.T, l *lab) {
			l.script(denied)
			requireDenied(t, component.OpWait(l.build()).Deploy(l.ctx))
		})
	})
}

func TestTimeoutCarriesLastErrorAndCodes(t *testing.T) {
	l := newLab(t, extension)
	l.script(backupentrytest.Behavior{Error: "no capacity", Codes: []v1beta1.ErrorCode{v1beta1.ErrorInfraResourcesDepleted}})
	require.NoError(t, l.build().Deploy(l.ctx))
	l.awaitStatus(l.build(), component.Ready, "no capacity")

	err := l.with(options{Timeout: 100 * time.Millisecond}).Wait(l.ctx)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "no capacity")
	var coded *backupentry.Error
	require.ErrorAs(t, err, &coded)
	assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraResourcesDepleted}, coded.Codes())
}

func TestIntervalOverridesPollingOfPlainClient(t *testing.T) {
	l := newLab(t, core)
	var err error
	l.cluster, err = kube.FromClient(cp.Client(), kube.Options{Name: "test", PollInterval: time.Hour, WaitTimeout: patience})
	require.NoError(t, err)
	l.deploy(l.with(options{Interval: 10 * time.Millisecond}))
	assert.Equal(t, "Reconcile", l.operations())
}

func TestWaitEndsWhenALaterRequestReplacesItsOwn(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		first := l.with(options{Clock: testingclock.NewFakePassiveClock(time.Now().Add(-time.Hour))})
		l.deploy(first)
		l.deploy(l.with(options{ReconcileToken: "again"}))

		_, err := first.Observe(l.ctx, component.Ready)
		require.ErrorContains(t, err, "a later request")
		assert.False(t, component.IsTerminal(err))
		require.ErrorContains(t, first.Wait(l.ctx), "a later request")
		l.deploy(first)
	})
}

func TestOldTimestampFormatIsReplaced(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		old := `{"metadata":{"annotations":{"gardener.cloud/timestamp":"2022-03-01 10:00:00.5 +0000 UTC"}}}`
		require.NoError(t, cp.Client().Patch(l.ctx, l.live(), client.RawPatch(types.MergePatchType, []byte(old))))
		l.restart(cp.Config())
		l.deploy(l.build())
		_, err := time.Parse(time.RFC3339Nano, l.live().GetAnnotations()[constants.GardenerTimestamp])
		assert.NoError(t, err)
	})
}

func TestRightsOnEntriesAloneAreEnough(t *testing.T) {
	t.Parallel()
	for _, k := range entryKinds {
		t.Run(k.name, func(t *testing.T) {
			l := newLab(t, k, kube.WithoutRecord())
			needed, err := l.build().Permissions(l.ctx)
			require.NoError(t, err)
			for _, rule := range needed.Rules() {
				assert.Subset(t, []string{"backupentries", "backupentries/status"}, rule.Resources)
			}
			namespace := ""
			if k.name == core.name {
				namespace = l.name
			}
			l.restart(cp.User(t, namespace, needed.Rules()...))

			l.deploy(l.build())
			l.restore(l.build(), l.migrate(l.build()))
			l.destroy(l.build())
			assert.Equal(t, "Reconcile Migrate Restore Delete", l.operations())
		})
	}
}

func TestBadValuesAreRefusedBeforeAnyWrite(t *testing.T) {
	l := newLab(t, core)
	for field, c := range map[string]component.Deployer{
		"Name":                backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: "A b", BucketName: "b", SeedName: "s"}),
		"BucketName":          backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: "a", SeedName: "s"}),
		"SeedName":            backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: "a", BucketName: "b"}),
		"Purpose":             backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: "a", BucketName: "b", SeedName: "s", Purpose: "fun"}),
		"Type":                backupentry.NewExtension(l.scope(), backupentry.ExtensionValues{Name: "a"}),
		"Region":              backupentry.NewExtensionBucket(l.scope(), backupentry.ExtensionBucketValues{Name: "a", Type: "s3"}),
		"CredentialsRef.Name": backupentry.NewCoreBucket(l.scope(), backupentry.CoreBucketValues{Name: "a", Type: "s3", Region: "eu"}),
		"Policy.Keep":         l.with(options{Policy: kube.Policy{Keep: "Sometimes"}}),
	} {
		err := c.Deploy(l.ctx)
		assert.ErrorContains(t, err, field)
		assert.True(t, component.IsTerminal(err), field)
	}
	assert.Empty(t, l.tap.Writes())
}

func TestDirectDestroyDeletesBackups(t *testing.T) {
	each(t, allKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		l.restart(cp.Config())
		l.destroy(l.build())
		l.destroy(l.build())
		_, err := l.get()
		assert.True(t, apierrors.IsNotFound(err))
		assert.Equal(t, "Reconcile Delete", l.operations())
	})
}

func TestPruningAndTeardownDeleteBackupsOnlyWhenAsked(t *testing.T) {
	untilDone := func(l *lab, step func(*kube.Scope, context.Context) (component.Observation, error)) {
		require.EventuallyWithT(l.t, func(t *assert.CollectT) {
			seen, err := step(l.scope(), l.ctx)
			require.NoError(t, err)
			assert.True(t, seen.Done, "%s", seen)
		}, patience, 10*time.Millisecond)
	}
	removals := map[string]func(*lab, options){
		"prune":    func(l *lab, _ options) { untilDone(l, (*kube.Scope).Prune) },
		"record":   func(l *lab, _ options) { untilDone(l, (*kube.Scope).Destroy) },
		"teardown": func(l *lab, o options) { l.destroy(l.kind.build(l.scope(kube.ForTeardown()), l.name, o)) },
	}
	asked := options{Policy: kube.Policy{Keep: kube.KeepNever}}
	for _, k := range allKinds {
		for how, remove := range removals {
			t.Run(k.name+" "+how+" by default", func(t *testing.T) {
				l := newLab(t, k)
				l.deploy(l.build())
				remove(l, options{})
				l.requireKept()
			})
			t.Run(k.name+" "+how+" when asked", func(t *testing.T) {
				l := newLab(t, k)
				l.deploy(l.with(asked))
				remove(l, asked)
				assert.Equal(t, "Reconcile Delete", l.operations())
			})
			t.Run(k.name+" "+how+" at a source", func(t *testing.T) {
				l := newLab(t, k)
				l.deploy(l.with(asked))
				l.migrate(l.with(asked))
				remove(l, asked)
				assert.NotContains(t, l.operations(), "Delete")
				if k.name != extension.name {
					l.requireKept()
				}
			})
		}
	}
}

func TestKeepAlwaysSurvivesDirectDestroy(t *testing.T) {
	each(t, entryKinds, func(_ *testing.T, l *lab) {
		o := options{Policy: kube.Policy{Keep: kube.KeepAlways}}
		l.deploy(l.with(o))
		l.destroy(l.with(o))
		l.requireKept()
	})
}

func TestEarlierErrorDoesNotEndTheWaitForANewAttempt(t *testing.T) {
	each(t, []kind{core, coreBucket}, func(t *testing.T, l *lab) {
		clock := testingclock.NewFakePassiveClock(time.Now().Add(-time.Hour))
		l.script(denied)
		requireDenied(t, component.OpWait(l.with(options{Clock: clock})).Deploy(l.ctx))

		// One Error after the request may be the old one again, and Processing keeps the old one.
		for _, attempt := range []struct {
			behavior backupentrytest.Behavior
			state    v1beta1.LastOperationState
		}{
			{denied, v1beta1.LastOperationStateError},
			{backupentrytest.Behavior{Hold: true}, v1beta1.LastOperationStateProcessing},
		} {
			l.script(attempt.behavior)
			clock.SetTime(clock.Now().Add(time.Minute))
			require.NoError(t, l.with(options{Clock: clock}).Deploy(l.ctx))
			l.awaitAnswer(clock.Now(), attempt.state)
			l.restart(cp.Config()) // A new cache cannot be older than the answer.
			l.awaitStatus(l.with(options{Clock: clock}), component.Ready, denied.Error)

			err := l.with(options{Clock: clock, Timeout: 200 * time.Millisecond}).Wait(l.ctx)
			assert.ErrorIs(t, err, context.DeadlineExceeded)
			assert.ErrorContains(t, err, denied.Error)
		}
		l.script(backupentrytest.Behavior{})
		require.NoError(t, l.build().Wait(l.ctx))
	})
}
