package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	if err := addKinds(scheme); err != nil {
		panic(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDPaths: []string{"config/crds"}}))
}

// generatedRole has no rule for applications or storage: the sample names a kind that the record needs anyway.
func generatedRole(t *testing.T) *rbacv1.ClusterRole {
	t.Helper()
	sample := backupJob("sample", "sample")
	sample.Spec.ApplicationRef = sample.Spec.StorageRef
	c := fake.NewClientBuilder().WithScheme(cp.Client().Scheme()).WithRESTMapper(cp.Client().RESTMapper()).
		WithObjects(strategy("sample", echo), bucket("sample")).Build()
	cluster, err := kube.FromClient(c, kube.Options{Name: operatorName})
	require.NoError(t, err)
	needs, err := reconciler.Permissions(t.Context(), cluster, backupJobs, sample)
	require.NoError(t, err)
	return needs.ClusterRole(operatorName)
}

func TestCommittedRoleIsWhatTheGraphsNeed(t *testing.T) {
	generated, err := yaml.Marshal(generatedRole(t))
	require.NoError(t, err)
	if os.Getenv("UPDATE_ROLE") != "" {
		require.NoError(t, os.WriteFile("config/role.yaml", generated, 0o644))
	}
	committed, err := os.ReadFile("config/role.yaml")
	require.NoError(t, err)
	assert.YAMLEq(t, string(generated), string(committed), "run hack/generate-examples.sh")
}

// startOperator runs the operator under the generated rules, and the one in config/references.yaml.
func startOperator(t *testing.T) {
	t.Helper()
	rules := generatedRole(t).Rules
	rules = append(rules, component.Allow("", "apps", "deployments", "get", "list", "watch").PolicyRule)
	options := manager.Options{Scheme: cp.Client().Scheme()}
	options.Metrics.BindAddress, options.Controller.SkipNameValidation = "0", new(true)
	mgr, err := manager.New(cp.User(t, "", rules...), options)
	require.NoError(t, err)
	require.NoError(t, setup(mgr))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
}

func TestGraphConforms(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	require.NoError(t, cp.Client().Create(t.Context(), strategy("conformance", echo)))
	conformance.Run(t, cp, conformance.Subject{
		Patience: 2 * time.Minute,
		Given:    references,
		Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			// A nested graph, as the suite expects of a builder that it does no I/O.
			g := component.NewGraph()
			g.AddLazy("backup", func(ctx context.Context) (component.Deployer, error) {
				return build(ctx, s, backupJob(s.Namespace(), "conformance"))
			})
			return g
		},
	})
}
