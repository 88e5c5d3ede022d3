package main

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/app/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	if err := addKinds(scheme); err != nil {
		panic(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDPaths: []string{"config/crds"}}))
}

func fakes() app.Values {
	manifest := func(text string) app.Image {
		return app.Image{ExposedPorts: []string{"80"}, Files: map[string][]byte{"/k8s/all.yaml": []byte(text)}}
	}
	return app.Values{
		Executor: &apptest.Executor{},
		Source: apptest.Source{
			`{"Name": "test/db", "Version": "1", "Image": "db", "ExposedCommands": [{"Name": "service-account-create", "Command": "/create"}]}`,
			`{"Name": "test/wiki", "Version": "1", "Image": "wiki", "ServiceAccounts": [{"Type": "db"}], "Volumes": [{"Name": "data", "Path": "/data"}]}`,
			`{"Name": "test/wiki", "Version": "2", "Image": "wiki", "ServiceAccounts": [{"Type": "db"}]}`,
			`{"Name": "test/notes", "Version": "1", "Image": "notes", "Volumes": [{"Name": "data", "Path": "/data", "NeedsBackup": true}]}`,
			`{"Name": "test/notes", "Version": "2", "Image": "notes", "Volumes": [{"Name": "data", "Path": "/data", "NeedsBackup": true}]}`,
			`{"Name": "test/greedy", "Version": "1", "Image": "greedy"}`,
		},
		Images: apptest.Images{
			"wiki:1":   manifest("{apiVersion: v1, kind: ServiceAccount, metadata: {name: wiki}}"),
			"greedy:1": manifest("{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: other}}"),
		},
	}
}

func newApp(namespace, name string) *v1alpha1.App {
	return &v1alpha1.App{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: v1alpha1.AppSpec{Name: "test/" + name, Version: "1"}}
}

// generatedRole comes from a sample that has a volume, and the one kind that only an image can bring.
func generatedRole(t *testing.T) *rbacv1.ClusterRole {
	t.Helper()
	c := fake.NewClientBuilder().WithScheme(cp.Client().Scheme()).WithRESTMapper(cp.Client().RESTMapper()).Build()
	cluster, err := kube.FromClient(c, kube.Options{Name: operatorName})
	require.NoError(t, err)
	needs, err := reconciler.Permissions(t.Context(), cluster, apps(fakes()), newApp("sample", "wiki"))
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

// start runs the operator under the generated rules, and returns a new namespace.
func start(t *testing.T) string {
	t.Helper()
	options := manager.Options{Scheme: cp.Client().Scheme()}
	options.Metrics.BindAddress, options.Controller.SkipNameValidation = "0", new(true)
	mgr, err := manager.New(cp.User(t, "", generatedRole(t).Rules...), options)
	require.NoError(t, err)
	shared := fakes()
	shared.AllowDescriptorOverride = true // As in config/operator.yaml.
	require.NoError(t, setup(mgr, shared))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
	return cp.Namespace(t)
}

func await(t *testing.T, a *v1alpha1.App, phase v1alpha1.Phase, version, message string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var live v1alpha1.App
		require.NoError(c, cp.Client().Get(t.Context(), client.ObjectKeyFromObject(a), &live))
		require.Len(c, live.Status.Conditions, 1)
		assert.Equal(c, phase, live.Status.Phase, live.Status.Conditions[0].Message)
		assert.Equal(c, version, live.Status.InstalledVersion)
		assert.Contains(c, live.Status.Conditions[0].Message, message)
	}, time.Minute, 20*time.Millisecond)
}

func TestPhasesFollowTheApplicationsLife(t *testing.T) {
	namespace, c, ctx := start(t), cp.Client(), t.Context()
	db, wiki := newApp(namespace, "db"), newApp(namespace, "wiki")
	require.NoError(t, c.Create(ctx, wiki))
	await(t, wiki, v1alpha1.Installing, "", "db is not installed")
	require.NoError(t, c.Create(ctx, db))
	await(t, wiki, v1alpha1.Installed, "1", "")

	cp.Script(namespace, "wiki", deploytest.Behavior{Running: true})
	require.NoError(t, c.Patch(ctx, wiki, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"version": "2"}}`))))
	await(t, wiki, v1alpha1.Upgrading, "1", "")
	cp.Script(namespace, "wiki", deploytest.Behavior{})
	await(t, wiki, v1alpha1.Installed, "2", "")

	require.NoError(t, c.Delete(ctx, db))
	await(t, db, v1alpha1.Deleting, "1", "uninstall wiki first")
	require.NoError(t, c.Delete(ctx, wiki))
	require.Eventually(t, func() bool {
		return apierrors.IsNotFound(c.Get(ctx, client.ObjectKeyFromObject(db), db)) && apierrors.IsNotFound(c.Get(ctx, client.ObjectKeyFromObject(wiki), wiki))
	}, time.Minute, 20*time.Millisecond)
	assert.NoError(t, c.Get(ctx, client.ObjectKeyFromObject(wiki), &corev1.PersistentVolumeClaim{}))
}

func TestImageMayNotWriteToAnotherNamespace(t *testing.T) {
	greedy := newApp(start(t), "greedy")
	require.NoError(t, cp.Client().Create(t.Context(), greedy))
	await(t, greedy, v1alpha1.Installing, "", "/k8s/all.yaml: ConfigMap x: an image may bring only")
}

func TestManifestsAreAcceptedAndTheSampleInstalls(t *testing.T) {
	namespace := start(t)
	cluster, err := kube.FromConfig(t.Context(), cp.Config(), kube.Options{Name: "installer"})
	require.NoError(t, err)
	require.NoError(t, resources.New(cluster.Scope(namespace, "all"), resources.Values{Name: "all", FS: withoutCRDs(t)}).Deploy(t.Context()))
	await(t, newApp(namespace, "web"), v1alpha1.Installed, "2.4", "")
}

func withoutCRDs(t *testing.T) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range []string{"operator.yaml", "role.yaml", "sample.yaml"} {
		content, err := os.ReadFile("config/" + name)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: content}
	}
	return files
}
