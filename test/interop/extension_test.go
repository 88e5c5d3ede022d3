package interop

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	theircontroller "github.com/gardener/gardener/extensions/pkg/controller/backupentry"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	theirs "github.com/gardener/gardener/pkg/component"
	theirextension "github.com/gardener/gardener/pkg/component/extensions/backupentry"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	managerconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/gardener"
)

// seed has one entry, whose name is also its type and its Secret's namespace. It is that type's actuator.
type seed struct {
	t      *testing.T
	name   string
	secret *corev1.Secret

	mu      sync.Mutex
	calls   []string
	failure error
}

func (s *seed) Reconcile(context.Context, logr.Logger, *v1alpha1.BackupEntry) error {
	return s.note("Reconcile")
}
func (s *seed) Delete(context.Context, logr.Logger, *v1alpha1.BackupEntry) error {
	return s.note("Delete")
}
func (s *seed) Migrate(context.Context, logr.Logger, *v1alpha1.BackupEntry) error {
	return s.note("Migrate")
}

func (s *seed) Restore(_ context.Context, _ logr.Logger, entry *v1alpha1.BackupEntry) error {
	if entry.Status.State == nil {
		return s.note("Restore")
	}
	return s.note("Restore " + string(entry.Status.State.Raw))
}

func (s *seed) note(call string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	return s.failure
}

// called drops repeats, which Gardener's controller makes when its own writes wake it.
func (s *seed) called() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Clone(s.calls))
}

func (s *seed) ourController(mgr manager.Manager) error {
	return provider.Add(mgr, s, provider.Options{Type: s.name})
}

func (s *seed) theirController(mgr manager.Manager) error {
	return theircontroller.Add(mgr, theircontroller.AddArgs{Actuator: s, Type: s.name, Predicates: theircontroller.DefaultPredicates(false)})
}

func (s *seed) entry() *backupentry.Extension {
	return backupentry.NewExtension(newScope(s.t, config, s.name, "seed"), backupentry.ExtensionValues{
		Name: s.name, Type: s.name, Region: "eu", BucketName: "b", SecretRef: corev1.SecretReference{Namespace: s.name, Name: s.secret.Name},
	})
}

func (s *seed) ourDeployer() theirs.DeployMigrateWaiter { return gardener.Wrap("interop", s.entry()) }

func (s *seed) theirDeployer() theirs.DeployMigrateWaiter {
	return theirextension.New(logr.Discard(), admin, clock.RealClock{}, &theirextension.Values{
		Name: s.name, Type: s.name, Region: "eu", BucketName: "b", SecretRef: corev1.SecretReference{Namespace: s.name, Name: s.secret.Name},
	}, tick, time.Second, patience)
}

func startSeed(t *testing.T, controller func(*seed, manager.Manager) error) *seed {
	s := &seed{t: t, name: newNamespace(t)}
	s.secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "keys"}}
	require.NoError(t, admin.Create(t.Context(), s.secret))
	startManager(t, func(mgr manager.Manager) { require.NoError(t, controller(s, mgr)) })
	return s
}

func startManager(t *testing.T, addControllers func(manager.Manager)) {
	mgr, err := manager.New(config, manager.Options{
		Scheme: scheme, Metrics: server.Options{BindAddress: "0"}, Controller: managerconfig.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(t, err)
	addControllers(mgr)
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, mgr.Start(t.Context())) })
	t.Cleanup(running.Wait)
}

func eachPairing(t *testing.T, test func(t *testing.T, s *seed, deployer func() theirs.DeployMigrateWaiter)) {
	t.Run("our deployer, Gardener's controller", func(t *testing.T) {
		s := startSeed(t, (*seed).theirController)
		test(t, s, s.ourDeployer)
	})
	t.Run("Gardener's deployer, our controller", func(t *testing.T) {
		s := startSeed(t, (*seed).ourController)
		test(t, s, s.theirDeployer)
	})
}

func (s *seed) run(steps ...func(context.Context) error) {
	s.t.Helper()
	for i, step := range steps {
		require.NoError(s.t, step(s.t.Context()), "step %d", i)
	}
}

func TestMigratedEntryIsNeverDeletedFromStorage(t *testing.T) {
	eachPairing(t, func(t *testing.T, s *seed, deployer func() theirs.DeployMigrateWaiter) {
		source := deployer()
		s.run(source.Deploy, source.Wait, source.Migrate, source.WaitMigrate)
		for range 2 {
			source = deployer()
			s.run(source.Destroy, source.WaitCleanup)
		}
		require.Equal(t, []string{"Reconcile", "Migrate"}, s.called())

		destination := deployer()
		require.NoError(t, destination.Restore(t.Context(), &v1beta1.ShootState{Spec: v1beta1.ShootStateSpec{
			Extensions: []v1beta1.ExtensionResourceState{{Kind: "BackupEntry", Name: &s.name, State: &runtime.RawExtension{Raw: []byte(`{"upload":7}`)}}},
		}}))
		s.run(destination.Wait, destination.Destroy, destination.WaitCleanup)
		calls := s.called()
		assert.Equal(t, `Restore {"upload":7}`, calls[2])
		assert.Equal(t, len(calls)-1, slices.Index(calls, "Delete"), "%v", calls)
		require.NoError(t, admin.Get(t.Context(), client.ObjectKeyFromObject(s.secret), s.secret))
		assert.Empty(t, s.secret.Finalizers)
	})
}

func TestErrorCodesReachTheDeployer(t *testing.T) {
	eachPairing(t, func(t *testing.T, s *seed, deployer func() theirs.DeployMigrateWaiter) {
		s.mu.Lock()
		s.failure = helper.NewErrorWithCodes(errors.New("bad key"), v1beta1.ErrorInfraUnauthenticated)
		s.mu.Unlock()
		entry := deployer()
		s.run(entry.Deploy)
		err := entry.Wait(t.Context())
		assert.ErrorContains(t, err, "ad key")
		assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraUnauthenticated}, helper.ExtractErrorCodes(err))
	})
}

func TestHopelessRestoreUnderGardenersControllerEndsWait(t *testing.T) {
	s := startSeed(t, (*seed).theirController)
	s.mu.Lock()
	s.failure = backupentry.WithCodes(errors.New("no right"), v1beta1.ErrorInfraUnauthorized)
	s.mu.Unlock()
	err := component.OpWait(s.entry()).Restore(t.Context(), nil)
	assert.True(t, component.IsTerminal(err), "%v", err)
}

func TestGardenersDeployerRunsInGraphAndOursTakesOver(t *testing.T) {
	s := startSeed(t, (*seed).theirController)
	graph := component.NewGraph()
	graph.Add("entry", gardener.AsComponent(s.theirDeployer(), nil))
	require.NoError(t, component.OpWait(graph).Restore(t.Context(), nil))

	ours := s.ourDeployer()
	s.run(ours.Deploy, ours.Wait, ours.Destroy, ours.WaitCleanup)
	calls := s.called()
	assert.Equal(t, []string{"Restore", "Delete"}, []string{calls[0], calls[len(calls)-1]})
}

func eachController(t *testing.T, test func(t *testing.T, s *seed)) {
	t.Run("Gardener's controller", func(t *testing.T) { test(t, startSeed(t, (*seed).theirController)) })
	t.Run("our controller", func(t *testing.T) { test(t, startSeed(t, (*seed).ourController)) })
}

func (s *seed) createByHand() *v1alpha1.BackupEntry {
	entry := &v1alpha1.BackupEntry{ObjectMeta: metav1.ObjectMeta{Name: s.name}, Spec: v1alpha1.BackupEntrySpec{
		DefaultSpec: v1alpha1.DefaultSpec{Type: s.name}, Region: "eu", BucketName: "b",
		SecretRef: corev1.SecretReference{Namespace: s.name, Name: s.secret.Name},
	}}
	require.NoError(s.t, admin.Create(s.t.Context(), entry))
	return entry
}

func TestEntryWithoutAnAnnotationIsTakenUp(t *testing.T) {
	eachController(t, func(t *testing.T, s *seed) {
		s.createByHand()
		require.Eventually(t, func() bool { return slices.Contains(s.called(), "Reconcile") }, patience, tick)
	})
}

func TestRequeueErrorHasItsCauseReportedAndItsDelayKept(t *testing.T) {
	eachController(t, func(t *testing.T, s *seed) {
		s.mu.Lock()
		cause := helper.NewErrorWithCodes(errors.New("slow down"), v1beta1.ErrorInfraRateLimitsExceeded)
		s.failure = &reconcilerutils.RequeueAfterError{Cause: cause, RequeueAfter: time.Hour}
		s.mu.Unlock()
		entry := s.createByHand()
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			require.NoError(c, admin.Get(t.Context(), client.ObjectKeyFromObject(entry), entry))
			require.NotNil(c, entry.Status.LastError)
		}, patience, tick)
		assert.Equal(t, []v1beta1.ErrorCode{v1beta1.ErrorInfraRateLimitsExceeded}, entry.Status.LastError.Codes)
		assert.NotContains(t, entry.Status.LastError.Description, "requeue")
		// With back-off, the next call would come within milliseconds.
		assert.Never(t, func() bool { return len(s.called()) > 1 }, time.Second, tick)
	})
}
