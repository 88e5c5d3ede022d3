package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/etcd/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/statefulset"
)

var (
	cp    *deploytest.ControlPlane
	known = releases{"3.4.9": "etcd:3.4.9", "3.5.2": "etcd:3.5.2", "3.5.10": "etcd:3.5.10", "3.6.1": "etcd:3.6.1", "3.8.0": "etcd:3.8.0"}
	// The pods here run nothing. The tests with real pods have the real hooks.
	etcdOperator = operator{known, func(objects) *statefulset.Members {
		return &statefulset.Members{Inspect: func(context.Context, *corev1.Pod) (statefulset.Member, error) {
			return statefulset.Member{InSync: true}, nil
		}}
	}}
)

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		panic(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDPaths: []string{"config/crds"}, ControllerManager: true}))
}

func sample(namespace string) *v1alpha1.Etcd {
	return &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "store"}, Spec: v1alpha1.EtcdSpec{Version: "3.4.9", Replicas: 3, Storage: resource.MustParse("1Gi")}}
}

func generatedRole(t *testing.T) *rbacv1.ClusterRole {
	t.Helper()
	cluster, err := kube.FromClient(cp.Client(), kube.Options{Name: operatorName})
	require.NoError(t, err)
	needs, err := reconciler.Permissions(t.Context(), cluster, etcdOperator.options(), sample("default"))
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

func TestAnUpgradePassesThroughEachMinorVersionAfterABackup(t *testing.T) {
	options := manager.Options{Scheme: cp.Client().Scheme()}
	options.Metrics.BindAddress, options.Controller.SkipNameValidation = "0", new(true)
	mgr, err := manager.New(cp.User(t, "", generatedRole(t).Rules...), options)
	require.NoError(t, err)
	require.NoError(t, setup(mgr, etcdOperator))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })

	e, c := sample(cp.Namespace(t)), cp.Client()
	await := func(version, message string) {
		t.Helper()
		require.EventuallyWithT(t, func(collect *assert.CollectT) {
			require.NoError(collect, c.Get(t.Context(), client.ObjectKeyFromObject(e), e))
			ready := meta.FindStatusCondition(e.Status.Conditions, reconciler.ConditionReady)
			require.NotNil(collect, ready)
			require.Contains(collect, ready.Message, message)
			require.Equal(collect, version, e.Status.Version)
			require.Equal(collect, e.Generation, ready.ObservedGeneration)
		}, time.Minute, 20*time.Millisecond)
		members := &appsv1.StatefulSet{}
		require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(e), members))
		require.Equal(t, known[version], members.Spec.Template.Spec.Containers[0].Image)
	}
	ask := func(version string) {
		before := e.DeepCopy()
		e.Spec.Version = version
		require.NoError(t, c.Patch(t.Context(), e, client.MergeFrom(before)))
	}
	require.NoError(t, c.Create(t.Context(), e))
	await("3.4.9", "skipped ServiceMonitor")

	cp.Script(e.Namespace, "store-backup", deploytest.Behavior{Running: true})
	ask("3.6.1")
	await("3.4.9", "1 active")
	cp.Script(e.Namespace, "store-backup", deploytest.Behavior{})
	await("3.6.1", "all nodes are ready")
	assert.Equal(t, 2, cp.Runs(e.Namespace, "store-backup"))

	for version, refusal := range map[string]string{"3.5.10": "no way from 3.6.1", "3.8.0": "needs a --release of 3.7", "latest": "is none of"} {
		ask(version)
		await("3.6.1", refusal)
	}
}

func TestTheLatestOfTheNextMinorVersionComesNext(t *testing.T) {
	next, err := known.next("3.4.9", "3.6.1")
	require.NoError(t, err)
	assert.Equal(t, "3.5.10", next)
}
