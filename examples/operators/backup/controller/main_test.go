package controller

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar/restic"
)

var (
	cp       *deploytest.ControlPlane
	operator = Operator{Image: "backup:1"}
)

func TestMain(m *testing.M) {
	options := deploytest.Options{Scheme: runtime.NewScheme(), CRDPaths: []string{"../config/crds"}}
	if err := v1alpha1.AddToScheme(options.Scheme); err != nil {
		panic(err)
	}
	os.Exit(deploytest.Main(m, &cp, options))
}

// generatedRole asks each controller about a sample that uses every kind of target.
func generatedRole(t *testing.T) *rbacv1.ClusterRole {
	t.Helper()
	const namespace = "sample"
	cfg := configuration(namespace, web, db, uploads)
	cfg.Spec.Keep.Last, cfg.Status.RepositoryPath = 1, "sample"
	cfg.Spec.Drill = drillOf(web)
	c := fake.NewClientBuilder().WithScheme(cp.Client().Scheme()).WithRESTMapper(cp.Client().RESTMapper()).
		WithObjects(append(given(namespace), cfg)...).Build()
	cluster, err := kube.FromClient(c, kube.Options{Name: Name})
	require.NoError(t, err)

	configuring, err1 := reconciler.Permissions(t.Context(), cluster, operator.configurations(), cfg)
	backingUp, err2 := reconciler.Permissions(t.Context(), cluster, operator.backups(), backupSession(namespace))
	restoring, err3 := reconciler.Permissions(t.Context(), cluster, operator.restores(), restoreSession(namespace, db, "latest"))
	serving, err4 := reconciler.Permissions(t.Context(), cluster, operator.databases(), database(namespace, nil))
	storing, err5 := reconciler.Permissions(t.Context(), cluster, operator.volumes(), photos(namespace, nil))
	require.NoError(t, errors.Join(err1, err2, err3, err4, err5))
	needs := slices.Concat(configuring, backingUp, restoring, serving, storing)
	for i := range needs {
		needs[i].ResourceNames = nil // They are the sample's.
	}
	return needs.ClusterRole(Name)
}

func TestCommittedRoleIsWhatTheGraphsNeed(t *testing.T) {
	const path = "../config/role.yaml"
	role := generatedRole(t)
	if os.Getenv("UPDATE_ROLE") != "" {
		text, err := yaml.Marshal(role)
		require.NoError(t, errors.Join(err, os.WriteFile(path, text, 0o644)))
	}
	committed := &rbacv1.ClusterRole{}
	text, err := os.ReadFile(path)
	require.NoError(t, errors.Join(err, yaml.UnmarshalStrict(text, committed)))
	assert.Equal(t, role, committed, "run hack/generate-examples.sh")
}

// TestOperator runs one operator, under the generated rules alone, and each case in a namespace of its own.
func TestOperator(t *testing.T) {
	var options manager.Options
	options.Scheme, options.Metrics.BindAddress, options.Controller.SkipNameValidation = cp.Client().Scheme(), "0", new(true)
	mgr, err := manager.New(cp.User(t, "", generatedRole(t).Rules...), options)
	require.NoError(t, errors.Join(err, operator.Setup(mgr)))
	ended := make(chan error)
	go func() { ended <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { require.NoError(t, <-ended) })

	for _, test := range slices.Concat(configurationCases, drillCases, sessionCases, storageCases) {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(&world{T: t, namespace: cp.Namespace(t)})
		})
	}
}

func TestConfigurationGraphConforms(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	repository := restic.Repository{
		S3: &restic.S3{Endpoint: "s3.example.com", Bucket: "backups"}, Password: restic.SecretKey{Name: "offsite", Key: "RESTIC_PASSWORD"},
	}
	subject := conformance.Subject{
		Given: func(namespace string) []client.Object { return given(namespace)[1:3] },
		Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return operator.configurationGraph(t.Context(), s, configuration(s.Namespace(), web), repository)
		},
		Patience: 2 * time.Minute,
	}
	conformance.Run(t, cp, subject)
}
