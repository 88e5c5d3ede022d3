package interop

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	gardenerenvtest "github.com/gardener/gardener/test/envtest"
	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/kube"
)

const (
	patience = time.Minute
	tick     = 20 * time.Millisecond
)

// One control plane is both the garden and a seed.
var (
	scheme = runtime.NewScheme()
	config *rest.Config
	admin  client.Client
)

func TestMain(m *testing.M) {
	if err := withGardener(m.Run); err != nil {
		log.Fatal(err)
	}
}

func withGardener(run func() int) (err error) {
	ctrllog.SetLogger(logr.Discard())
	types := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1beta1.AddToScheme, v1alpha1.AddToScheme)
	if err := types.AddToScheme(scheme); err != nil {
		return err
	}
	module, err := exec.CommandContext(context.Background(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/gardener/gardener").Output()
	if err != nil {
		return fmt.Errorf("find Gardener's CRDs: %w", err)
	}
	crd := filepath.Join(strings.TrimSpace(string(module)), "example", "seed-crds", "10-crd-extensions.gardener.cloud_")
	env := &gardenerenvtest.GardenerTestEnvironment{
		UseExistingGardener: new(false),
		Environment: &envtest.Environment{
			UseExistingCluster:       new(false),
			CRDDirectoryPaths:        []string{crd + "backupentries.yaml", crd + "backupbuckets.yaml", crd + "clusters.yaml"},
			ErrorIfCRDPathMissing:    true,
			ControlPlaneStartTimeout: 2 * patience,
			ControlPlaneStopTimeout:  2 * patience,
		},
		GardenerAPIServer: &gardenerenvtest.GardenerAPIServer{Args: []string{
			"--watch-cache=false",
			// These want Seeds, Projects and ControllerRegistrations to exist.
			"--disable-admission-plugins=DeletionConfirmation,Bastion,ResourceReferenceManager,ExtensionValidator,ExtensionLabels," +
				"ShootDNS,ShootQuotaValidator,ShootTolerationRestriction,ShootValidator,ShootMutator",
		}},
	}
	env.ControlPlane.GetAPIServer().Configure().
		Set("watch-cache", "false").Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	defer func() { err = errors.Join(err, env.Stop()) }()
	if config, err = env.Start(); err != nil {
		return err
	}
	if admin, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	run() // The test binary exits with its result.
	return nil
}

func newNamespace(t *testing.T) string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "garden-"}}
	require.NoError(t, admin.Create(t.Context(), namespace))
	return namespace.Name
}

// newScope returns a scope in a new process.
func newScope(t *testing.T, cfg *rest.Config, namespace, name string) *kube.Scope {
	cluster, err := kube.FromConfig(t.Context(), cfg, kube.Options{Name: "interop", Scheme: scheme, WaitTimeout: patience})
	require.NoError(t, err)
	return cluster.Scope(namespace, name, kube.WithoutRecord())
}
