package provider_test

import (
	"context"
	"log"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
)

const (
	patience  = 30 * time.Second
	tick      = 10 * time.Millisecond
	finalizer = "extensions.gardener.cloud/backupentry"
)

var (
	cp     *deploytest.ControlPlane
	scheme = runtime.NewScheme()
	// documentedRules are those in the package comment.
	documentedRules = []rbacv1.PolicyRule{
		{APIGroups: []string{"extensions.gardener.cloud"}, Resources: []string{"backupentries"}, Verbs: []string{"get", "list", "watch", "patch"}},
		{APIGroups: []string{"extensions.gardener.cloud"}, Resources: []string{"backupentries/status"}, Verbs: []string{"patch"}},
		{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"get", "patch"}},
	}
)

func TestMain(m *testing.M) {
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, backupentrytest.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDs: backupentrytest.CRDs()}))
}

func newManager(cfg *rest.Config) (manager.Manager, error) {
	return manager.New(cfg, manager.Options{
		Scheme: scheme, Metrics: server.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
}

// actuatorFunc is an actuator that gets the method's name.
type actuatorFunc func(ctx context.Context, method string, entry *v1alpha1.BackupEntry) error

func (f actuatorFunc) Reconcile(ctx context.Context, _ logr.Logger, e *v1alpha1.BackupEntry) error {
	return f(ctx, "Reconcile", e)
}

func (f actuatorFunc) Delete(ctx context.Context, _ logr.Logger, e *v1alpha1.BackupEntry) error {
	return f(ctx, "Delete", e)
}

func (f actuatorFunc) Migrate(ctx context.Context, _ logr.Logger, e *v1alpha1.BackupEntry) error {
	return f(ctx, "Migrate", e)
}

func (f actuatorFunc) Restore(ctx context.Context, _ logr.Logger, e *v1alpha1.BackupEntry) error {
	return f(ctx, "Restore", e)
}

// seed is one test's provider. Its namespace's name is also its type, and the start of its entries' names.
type seed struct {
	t       *testing.T
	name    string
	secret  *corev1.Secret
	cluster *kube.Cluster

	mu    sync.Mutex
	calls []string
	act   actuatorFunc
}

func newSeed(t *testing.T) *seed {
	t.Parallel()
	s := &seed{t: t, name: cp.Namespace(t)}
	s.secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "keys"}}
	require.NoError(t, cp.Client().Create(t.Context(), s.secret))
	var err error
	s.cluster, err = kube.FromConfig(t.Context(), cp.Config(), kube.Options{Name: "test", Scheme: scheme, WaitTimeout: patience})
	require.NoError(t, err)
	return s
}

func (s *seed) serve(cfg *rest.Config, opts provider.Options) (stop func()) {
	mgr, err := newManager(cfg)
	require.NoError(s.t, err)
	opts.Type = s.name
	require.NoError(s.t, provider.Add(mgr, actuatorFunc(func(ctx context.Context, method string, entry *v1alpha1.BackupEntry) error {
		s.mu.Lock()
		s.calls = append(s.calls, method)
		act := s.act
		s.mu.Unlock()
		if act == nil {
			return nil
		}
		return act(ctx, method, entry)
	}), opts))

	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(s.t, mgr.Start(ctx)) })
	stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(stop)
	return stop
}

func (s *seed) script(act actuatorFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.act = act
}

func (s *seed) called() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *seed) entry(suffix string, changes ...func(*backupentry.ExtensionValues)) *backupentry.Extension {
	values := backupentry.ExtensionValues{
		Name: s.name + suffix, Type: s.name, BucketName: "b", Region: "eu", SecretRef: corev1.SecretReference{Namespace: s.name, Name: "keys"},
	}
	for _, change := range changes {
		change(&values)
	}
	return backupentry.NewExtension(s.cluster.Scope("", "test", kube.WithoutRecord()), values)
}

func (s *seed) live(suffix string) *v1alpha1.BackupEntry {
	entry := &v1alpha1.BackupEntry{}
	require.NoError(s.t, cp.Client().Get(s.t.Context(), client.ObjectKey{Name: s.name + suffix}, entry))
	return entry
}

func (s *seed) secretFinalizers() []string {
	secret := &corev1.Secret{}
	require.NoError(s.t, cp.Client().Get(s.t.Context(), client.ObjectKeyFromObject(s.secret), secret))
	return secret.Finalizers
}
