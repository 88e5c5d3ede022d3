package backupentry_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	testingclock "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/shootstate"
	"github.com/deploykit/deploykit/kube"
)

func (l *lab) west(switchBucket bool, scopeOptions ...kube.ScopeOption) *backupentry.Core {
	return backupentry.NewCore(l.scope(scopeOptions...), backupentry.CoreValues{
		Name: l.name, BucketName: "new", SeedName: "west", OwnerReference: shoot, SwitchBucket: switchBucket,
	})
}

func TestSourceNeverDeletesBackups(t *testing.T) {
	each(t, allKinds, func(t *testing.T, l *lab) {
		o := options{Policy: kube.Policy{Keep: kube.KeepNever}}
		l.deploy(l.with(o))
		l.migrate(l.with(o))
		assert.ErrorIs(t, l.with(o).Deploy(l.ctx), component.ErrMigrated)
		for range 2 {
			l.restart(cp.Config())
			l.destroy(l.with(o))
		}
		if l.kind.name != extension.name {
			l.requireKept()
			return
		}
		_, err := l.get()
		assert.True(t, apierrors.IsNotFound(err))
		assert.Equal(t, "Reconcile Migrate", l.operations())
	})
}

func TestSourceThatCrashedInMigrateIsEitherActiveOrSparesBackups(t *testing.T) {
	for write := 1; write <= 4; write++ {
		t.Run(fmt.Sprint("after write ", write), func(t *testing.T) {
			each(t, entryKinds, func(t *testing.T, l *lab) {
				o := options{Policy: kube.Policy{Keep: kube.KeepNever}}
				l.deploy(l.with(o))
				l.tap.CrashAfter(write)
				err := l.with(o).Migrate(l.ctx)
				require.Equal(t, l.tap.Crashed(), err != nil, "%v", err)

				l.restart(cp.Config())
				if err := l.with(o).Deploy(l.ctx); !errors.Is(err, component.ErrMigrated) {
					require.NoError(t, err)
					l.migrate(l.with(o))
				}
				l.destroy(l.with(o))
				assert.NotContains(t, l.operations(), "Delete")
			})
		})
	}
}

func TestMigrateGoesOnWithoutTheRecordsNamespace(t *testing.T) {
	l := newLab(t, extension, kube.WithoutRecord())
	l.deploy(l.build())
	l.scopeOptions = []kube.ScopeOption{kube.WithRecordNamespace("gone")}
	l.migrate(l.build())
	assert.Equal(t, "Reconcile Migrate", l.operations())
}

func TestRestoreIsTheWayBack(t *testing.T) {
	each(t, allKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		state := l.migrate(l.build())
		l.restore(l.build(), state)

		l.restart(cp.Config())
		l.restore(l.build(), state)
		l.deploy(l.build())
		assert.Empty(t, l.tap.Writes())
		l.destroy(l.build())
		assert.Contains(t, l.operations(), "Delete")
	})
}

func TestOnlyDestinationDeletesMovedCoreEntry(t *testing.T) {
	for name, destination := range map[string][]kube.ScopeOption{"same scope": nil, "other scope": {kube.WithName("west")}} {
		for how, recreated := range map[string]bool{"moved": false, "created anew": true} {
			t.Run(name+" "+how, func(t *testing.T) {
				each(t, []kind{core}, func(t *testing.T, l *lab) {
					l.deploy(l.build())
					state := l.migrate(l.build())
					if recreated {
						noFinalizers := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
						require.NoError(t, cp.Client().Patch(l.ctx, l.live(), noFinalizers))
						require.NoError(t, cp.Client().Delete(l.ctx, l.live()))
						l.restart(cp.Config())
					}
					l.restore(l.west(false, destination...), state)
					assert.Equal(t, v1beta1.BackupEntrySpec{BucketName: "old", SeedName: new("west")}, l.live().(*v1beta1.BackupEntry).Spec)

					for range 2 {
						l.restart(cp.Config())
						l.destroy(l.build())
					}
					l.requireKept()
					l.destroy(l.west(false, destination...))
					assert.Equal(t, "Reconcile Migrate Restore Delete", l.operations())
				})
			})
		}
	}
}

func TestRestoreSwitchesBucketWhenTold(t *testing.T) {
	l := newLab(t, core)
	l.deploy(l.build())
	destination := l.west(true)
	l.restore(destination, l.migrate(l.build()))
	assert.Equal(t, "new", destination.GetActualBucketName())
	assert.Equal(t, "new", l.live().(*v1beta1.BackupEntry).Spec.BucketName)
}

func TestSourceStaysMigratedOnceNewSeedHasReconciled(t *testing.T) {
	l := newLab(t, core, kube.WithoutRecord())
	l.deploy(l.build())
	l.migrate(l.build())
	l.deploy(l.west(false, kube.WithName("west")))
	require.Equal(t, "Reconcile Migrate Reconcile", l.operations())
	assert.NoError(t, l.build().WaitMigrate(l.ctx))
}

func TestNothingIsHandedOutOrDeletedDuringMigration(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		l.script(backupentrytest.Behavior{Hold: true})
		require.NoError(t, l.build().Migrate(l.ctx))
		assert.ErrorContains(t, l.build().Export(l.ctx, new(component.State)), "not passive")
		if err := l.build().Destroy(component.NonBlocking(l.ctx)); l.kind.name == extension.name {
			assert.ErrorAs(t, err, new(*component.PendingError))
		}
		l.requireKept()
	})
}

func TestFailedMigrationIsAskedForAgain(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		clock := testingclock.NewFakePassiveClock(time.Now().Add(-time.Hour))
		o := options{Clock: clock}
		l.deploy(l.with(o))
		l.script(backupentrytest.Behavior{Error: "busy"})
		require.NoError(t, l.with(o).Migrate(l.ctx))
		l.awaitStatus(l.with(o), component.Migrated, "busy")

		l.script(backupentrytest.Behavior{})
		l.tap.Reset()
		require.NoError(t, l.with(o).Migrate(l.ctx))
		assert.Empty(t, l.tap.Writes(), "before the back-off has passed")
		clock.SetTime(clock.Now().Add(time.Minute))
		l.migrate(l.with(o))
		assert.Equal(t, "Reconcile Migrate", l.operations())
	})
}

func TestAbsentEntryMigratesWithoutBeingCreated(t *testing.T) {
	each(t, entryKinds, func(t *testing.T, l *lab) {
		assert.Empty(t, l.migrate(l.build()).Names())
		_, err := l.get()
		assert.True(t, apierrors.IsNotFound(err))
	})
}

func TestEntryMigratedByOthersRefusesDeploy(t *testing.T) {
	l := newLab(t, extension, kube.WithoutRecord())
	other := extension.build(l.scope(kube.WithName("other")), l.name, options{})
	l.deploy(other)
	l.migrate(other)
	assert.ErrorIs(t, l.build().Deploy(l.ctx), component.ErrMigrated)
}

func TestProviderStateAndBucketSurviveMigrationAndAnyCrash(t *testing.T) {
	each(t, []kind{extension}, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		status := `{"status":{"state":{"upload":7},"resources":[{"name":"key","resourceRef":{"kind":"Secret","name":"key"}}]}}`
		require.NoError(t, cp.Client().Status().Patch(l.ctx, l.live(), client.RawPatch(types.MergePatchType, []byte(status))))
		values := extensionValues(l.name)
		values.BucketName = "new"
		state := new(component.State)

		for write, crashed := 1, true; crashed; write++ {
			require.NoError(t, state.Merge(l.migrate(l.build())))
			l.destroy(l.build())
			require.NoError(t, state.Merge(l.migrate(l.build())), "a source that is gone adds nothing")

			l.tap.CrashAfter(write)
			err := backupentry.NewExtension(l.scope(), values).Restore(l.ctx, state)
			crashed = l.tap.Crashed()
			require.Equal(t, crashed, err != nil, "%v", err)
			l.restart(cp.Config())
			l.restore(backupentry.NewExtension(l.scope(), values), state)

			entry := l.live().(*v1alpha1.BackupEntry)
			require.JSONEq(t, `{"upload":7}`, string(entry.Status.State.Raw), "write %d", write)
			require.Len(t, entry.Status.Resources, 1)
			require.Equal(t, "old", entry.Spec.BucketName)
		}
		assert.NotContains(t, l.operations(), "Delete")
	})
}

func TestExtensionRestoresItsPartOfShootState(t *testing.T) {
	l := newLab(t, extension)
	raw := func(text string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(text)} }
	state := new(component.State)
	require.NoError(t, shootstate.Import(state, &v1beta1.ShootState{Spec: v1beta1.ShootStateSpec{
		Extensions: []v1beta1.ExtensionResourceState{
			{Kind: "BackupEntry", Name: &l.name, State: raw(`{"ours":true}`)},
			{Kind: "BackupEntry", Name: new("other"), State: raw(`{"ours":false}`)},
			{Kind: "BackupEntry"},
			{Kind: "Worker", Name: &l.name, State: raw(`{"ours":false}`)},
		},
	}}))
	graph := component.NewGraph()
	graph.Add("entry", l.build())
	l.restore(graph, state)
	assert.JSONEq(t, `{"ours":true}`, string(l.live().(*v1alpha1.BackupEntry).Status.State.Raw))
	assert.Equal(t, "Restore", l.operations())
}

func TestRestoredEntryGetsTheObjectsThatItsStateRefersTo(t *testing.T) {
	each(t, []kind{extension}, func(t *testing.T, l *lab) {
		reference := autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "Secret", Name: "key"}
		unrelated := autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "Secret", Name: "unrelated"}
		data := runtime.RawExtension{Raw: []byte(`{"data":{"key":"c2VjcmV0"},"metadata":{"ownerReferences":[{"uid":"old"}]}}`)}
		state := new(component.State)
		require.NoError(t, shootstate.Import(state, &v1beta1.ShootState{Spec: v1beta1.ShootStateSpec{
			Extensions: []v1beta1.ExtensionResourceState{
				{Kind: "BackupEntry", Name: &l.name, Resources: []v1beta1.NamedResourceReference{{Name: "key", ResourceRef: reference}}},
			},
			Resources: []v1beta1.ResourceData{{CrossVersionObjectReference: unrelated, Data: data}, {CrossVersionObjectReference: reference, Data: data}},
		}}))

		// First from the ShootState, then from what the component has exported.
		for range 2 {
			l.restore(l.build(), state)
			l.deploy(l.build())
			state = l.migrate(l.build())
			l.destroy(l.build())

			var secrets corev1.SecretList
			require.NoError(t, cp.Client().List(l.ctx, &secrets, client.InNamespace(l.name)))
			require.Len(t, secrets.Items, 1)
			assert.Equal(t, "secret", string(secrets.Items[0].Data["key"]))
			assert.Empty(t, secrets.Items[0].OwnerReferences)
			require.NoError(t, cp.Client().Delete(l.ctx, &secrets.Items[0]))
			l.restart(cp.Config())
		}
	})
}

func TestASwitchedOffNodeDeletesBackupsOnlyUnderKeepNever(t *testing.T) {
	each(t, allKinds, func(t *testing.T, l *lab) {
		l.deploy(l.build())
		changes, err := component.When(false, l.build()).(component.Planner).Plan(l.ctx)
		require.NoError(t, err)
		assert.Empty(t, changes)
		l.deploy(component.When(false, l.build()))
		l.requireKept()

		l.deploy(component.When(false, l.with(options{Policy: kube.Policy{Keep: kube.KeepNever}})))
		_, err = l.get()
		assert.True(t, apierrors.IsNotFound(err))
	})
}

func TestAStateAddsNoObjectThatTheAuthorHasNotAllowed(t *testing.T) {
	l := newLab(t, extension)
	stateWith := func(kind, name, content string) *component.State {
		reference, state := autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: kind, Name: name}, new(component.State)
		require.NoError(t, state.Set(shootstate.EntryKey(l.name), shootstate.EntryStatus{
			Resources: []v1beta1.NamedResourceReference{{Name: name, ResourceRef: reference}},
			Objects:   []v1beta1.ResourceData{{CrossVersionObjectReference: reference, Data: runtime.RawExtension{Raw: []byte(content)}}},
		}))
		return state
	}
	assert.ErrorContains(t, l.build().Restore(l.ctx, stateWith("ServiceAccount", "robot", `{}`)), "ResourceKinds")
	assert.ErrorIs(t, l.build().Restore(l.ctx, stateWith("ConfigMap", l.owner.Name, `{"data": {"a": "b"}}`)), component.ErrNotOurs)

	l.restore(l.build(), stateWith("Secret", "key", `{"metadata": {"namespace": "`+cp.Namespace(t)+`"}}`))
	assert.NoError(t, cp.Client().Get(l.ctx, client.ObjectKey{Namespace: l.name, Name: "key"}, &corev1.Secret{}))

	values := extensionValues(l.name)
	values.ResourceKinds = []schema.GroupKind{{Kind: "ServiceAccount"}}
	l.restore(backupentry.NewExtension(l.scope(), values), stateWith("ServiceAccount", "robot", `{}`))
	assert.NoError(t, cp.Client().Get(l.ctx, client.ObjectKey{Namespace: l.name, Name: "robot"}, &corev1.ServiceAccount{}))
}
