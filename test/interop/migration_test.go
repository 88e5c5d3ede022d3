package interop

import (
	"context"
	"maps"
	"strings"
	"sync"
	"testing"

	theircontroller "github.com/gardener/gardener/extensions/pkg/controller/backupentry"
	"github.com/gardener/gardener/pkg/api/indexer"
	gardenletconfig "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	theircore "github.com/gardener/gardener/pkg/component/garden/backupentry"
	gardenlet "github.com/gardener/gardener/pkg/gardenlet/controller/backupentry"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/gardener"
	"github.com/deploykit/deploykit/kube"
)

const storageType = "storage"

// storage is a provider's buckets, and its actuator.
type storage struct {
	mu sync.Mutex
	// backups are by "<bucket>/<directory>".
	backups map[string][]string
}

func (*storage) Reconcile(context.Context, logr.Logger, *v1alpha1.BackupEntry) error { return nil }
func (*storage) Restore(context.Context, logr.Logger, *v1alpha1.BackupEntry) error   { return nil }
func (*storage) Migrate(context.Context, logr.Logger, *v1alpha1.BackupEntry) error   { return nil }

// Delete does what Gardener's providers do: a source entry stands for the directory of the entry that it was made for.
func (s *storage) Delete(_ context.Context, _ logr.Logger, entry *v1alpha1.BackupEntry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.backups, entry.Spec.BucketName+"/"+strings.TrimPrefix(entry.Name, "source-"))
	return nil
}

func (s *storage) add(path string, backups ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backups[path] = append(s.backups[path], backups...)
}

// of returns a directory's backups in all buckets.
func (s *storage) of(directory string) map[string][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := maps.Clone(s.backups)
	maps.DeleteFunc(found, func(path string, _ []string) bool { return !strings.HasSuffix(path, "/"+directory) })
	return found
}

// startSeeds runs Gardener's own controllers for the core and the extension entries. Each seed has a bucket of its name.
func startSeeds(t *testing.T, seeds ...string) *storage {
	ctx, namespace, s := t.Context(), newNamespace(t), &storage{backups: map[string][]string{}}
	require.NoError(t, admin.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "keys"}}))
	gardenlet.RequeueDurationWhenResourceDeletionStillPresent = tick
	startManager(t, func(mgr manager.Manager) {
		require.NoError(t, indexer.AddBackupEntryBucketName(ctx, mgr.GetFieldIndexer()))
		require.NoError(t, theircontroller.Add(mgr, theircontroller.AddArgs{Actuator: s, Type: storageType, Predicates: theircontroller.DefaultPredicates(false)}))
		for _, seed := range seeds {
			bucket := &v1beta1.BackupBucket{ObjectMeta: metav1.ObjectMeta{Name: seed}, Spec: v1beta1.BackupBucketSpec{
				Provider: v1beta1.BackupBucketProvider{Type: storageType, Region: "eu"}, SeedName: &seed,
				CredentialsRef: &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: "keys"},
			}}
			require.NoError(t, admin.Create(ctx, bucket))
			t.Cleanup(func() { assert.NoError(t, admin.Delete(context.WithoutCancel(ctx), bucket)) })
			bucket.Status = v1beta1.BackupBucketStatus{ObservedGeneration: bucket.Generation, LastOperation: succeeded(v1beta1.LastOperationTypeCreate)}
			require.NoError(t, admin.Status().Update(ctx, bucket))

			controller := &gardenlet.Reconciler{
				GardenClient: admin, SeedClient: admin, SeedName: seed, GardenNamespace: namespace,
				Config: gardenletconfig.BackupEntryControllerConfiguration{ConcurrentSyncs: new(int32(1)), DeletionGracePeriodHours: new(int32(24))},
			}
			require.NoError(t, controller.AddToManager(mgr, mgr, mgr))
		}
	})
	return s
}

// shootFlow plays the steps of the gardenlet's shoot flows that concern backups, with deploykit's deployers in Gardener's place.
type shootFlow struct {
	t            *testing.T
	storage      *storage
	shoot        *v1beta1.Shoot
	state        *v1beta1.ShootState
	name         string
	scopePerSeed bool
}

func newShootFlow(t *testing.T, s *storage, scopePerSeed bool) *shootFlow {
	namespace := newNamespace(t)
	controlPlane := "shoot--" + namespace + "--shop"
	f := &shootFlow{
		t: t, storage: s, name: controlPlane + "--1", scopePerSeed: scopePerSeed,
		state: &v1beta1.ShootState{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "shop"}},
		shoot: &v1beta1.Shoot{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Shoot"},
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "shop", UID: "1"},
		},
	}
	require.NoError(t, admin.Create(t.Context(), f.state))
	// The gardenlet finds the core entry of an extension entry through the Cluster.
	empty := runtime.RawExtension{Raw: []byte("{}")}
	require.NoError(t, admin.Create(t.Context(), &v1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Name: controlPlane},
		Spec:       v1alpha1.ClusterSpec{CloudProfile: empty, Seed: &empty, Shoot: runtime.RawExtension{Object: f.shoot}},
	}))
	return f
}

// deployers returns the entry and its source entry as the gardenlet of that seed builds them, in a new process.
func (f *shootFlow) deployers(seed string) (entry, source theircore.Interface) {
	cluster, err := kube.FromConfig(f.t.Context(), config, kube.Options{Name: "interop", Scheme: scheme, WaitTimeout: patience})
	require.NoError(f.t, err)
	options := []kube.ScopeOption{kube.WithoutRecord()}
	if f.scopePerSeed {
		options = append(options, kube.WithName(seed))
	}
	scope := cluster.Scope(f.shoot.Namespace, f.shoot.Name, options...)
	build := func(name, bucket string) theircore.Interface {
		return gardener.WrapCoreEntry("interop", backupentry.NewCore(scope, backupentry.CoreValues{
			Name: name, BucketName: bucket, SeedName: *f.shoot.Spec.SeedName, OwnerReference: metav1.NewControllerRef(f.shoot, f.shoot.GroupVersionKind()),
		}))
	}
	return build(f.name, seed), build("source-"+f.name, "")
}

func (f *shootFlow) live(name string) *v1beta1.BackupEntry {
	entry := &v1beta1.BackupEntry{}
	require.NoError(f.t, admin.Get(f.t.Context(), client.ObjectKey{Namespace: f.shoot.Namespace, Name: name}, entry))
	return entry
}

// reconcile ends with a backup into the entry's bucket.
func (f *shootFlow) reconcile(seed, backup string) {
	entry, _ := f.deployers(seed)
	require.NoError(f.t, entry.Deploy(f.t.Context()))
	require.NoError(f.t, entry.Wait(f.t.Context()))
	f.storage.add(entry.GetActualBucketName()+"/"+f.name, backup)
}

func (f *shootFlow) migrate(seed string) {
	entry, _ := f.deployers(seed)
	require.NoError(f.t, entry.Migrate(f.t.Context()))
	require.NoError(f.t, entry.WaitMigrate(f.t.Context()))
	live := f.live(f.name)
	require.Equal(f.t, f.shoot.Spec.SeedName, live.Spec.SeedName)
	require.Nil(f.t, live.Status.SeedName, "the old seed has let go")
}

// restoreEntry is the restore up to the copy of the backups. It returns the source entry's deployer.
func (f *shootFlow) restoreEntry(seed string) theircore.Interface {
	t, ctx := f.t, f.t.Context()
	entry, source := f.deployers(seed)
	original, err := entry.Get(ctx)
	require.NoError(t, err)
	source.SetBucketName(entry.GetActualBucketName())
	_, absent := source.Get(ctx)
	require.NoError(t, client.IgnoreNotFound(absent))
	if absent == nil {
		source.SetBucketName(source.GetActualBucketName())
	}
	require.NoError(t, source.Deploy(ctx))
	if absent != nil {
		require.Equal(t, original.Spec, f.live("source-"+f.name).Spec, "Gardener's admission demands that")
	}
	require.NoError(t, source.Wait(ctx))
	require.NoError(t, entry.Restore(ctx, f.state))
	require.NoError(t, entry.Wait(ctx))
	return source
}

func (f *shootFlow) restore(seed string) {
	t, ctx := f.t, f.t.Context()
	f.restoreEntry(seed)
	source := f.restoreEntry(seed) // The gardenlet starts over if any step fails.

	// The copy goes by the extension entries.
	var from, to v1alpha1.BackupEntry
	require.NoError(t, admin.Get(ctx, client.ObjectKey{Name: "source-" + f.name}, &from))
	require.NoError(t, admin.Get(ctx, client.ObjectKey{Name: f.name}, &to))
	f.storage.add(to.Spec.BucketName+"/"+f.name, f.storage.of(f.name)[from.Spec.BucketName+"/"+f.name]...)

	require.NoError(t, source.SetForceDeletionAnnotation(ctx))
	require.NoError(t, source.Destroy(ctx))
	require.NoError(t, source.WaitCleanup(ctx))
}

func TestBackupsSurviveThreeMoves(t *testing.T) {
	s := startSeeds(t, "red", "green", "blue")
	for name, trip := range map[string]struct {
		seeds        []string
		scopePerSeed bool
	}{
		"a scope for each seed": {[]string{"red", "green", "red", "blue"}, true},
		"one scope":             {[]string{"red", "green", "blue", "red"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newShootFlow(t, s, trip.scopePerSeed)
			for i, seed := range trip.seeds {
				f.shoot.Spec.SeedName = &seed
				if i > 0 {
					f.migrate(trip.seeds[i-1])
					f.restore(seed)
				}
				f.reconcile(seed, seed)
				require.Equal(t, map[string][]string{seed + "/" + f.name: trip.seeds[:i+1]}, s.of(f.name), "after %d moves", i)
				assert.Equal(t, &seed, f.live(f.name).Status.SeedName)
			}
		})
	}
}
