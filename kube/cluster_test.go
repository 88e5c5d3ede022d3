package kube_test

import (
	"context"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestNamespacedRightsAreEnoughAndAMissingOneIsNamed(t *testing.T) {
	e := fixture.New(t, cp)
	needs, err := set(e.Scope(), web(nil)).Permissions(t.Context())
	require.NoError(t, err)
	assert.Empty(t, needs.In(""))
	e.RestartAs(cp.User(t, e.Namespace, needs.Role(e.Namespace, "operator").Rules...))
	e.Deploy(set(e.Scope(), web(nil)))
	e.Tap.Reset()
	e.Deploy(set(e.Scope(), web(nil)))
	assert.Empty(t, e.Tap.Requests())
	e.Destroy(set(e.Scope(), web(nil)))

	for missing, has := range map[string]string{"list": "watch", "watch": "list"} {
		e.RestartAs(cp.User(t, e.Namespace, fixture.Rule("apps", "deployments", "get", "create", "patch", has)))
		err := set(e.Scope(kube.WithoutRecord()), web(nil)).Deploy(t.Context())
		assert.True(t, apierrors.IsForbidden(err))
		assert.ErrorContains(t, err, "cannot "+missing+` resource "deployments"`)
	}
}

func TestTheSourceWakesAnOwnerForWhatItWroteOrRead(t *testing.T) {
	e := fixture.New(t, cp)
	o := owner(e)
	s := e.Cluster.ScopeFor(o)
	e.Deploy(set(s, fixture.ConfigMap("written")))
	assert.True(t, apierrors.IsNotFound(s.Get(t.Context(), client.ObjectKey{Name: "read"}, &corev1.Secret{})))

	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	require.NoError(t, e.Cluster.Source(&corev1.ConfigMap{}).Start(t.Context(), queue))
	for _, change := range []func(){
		func() { e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "read")}) },
		func() { e.Delete("written", &corev1.ConfigMap{}) },
	} {
		change()
		e.Eventually("the owner is woken", func() bool { return queue.Len() > 0 })
		request, _ := queue.Get()
		queue.Done(request)
		assert.Equal(t, client.ObjectKeyFromObject(o), request.NamespacedName)
	}
	e.Tap.Reset()
	require.NoError(t, s.Get(t.Context(), client.ObjectKey{Name: "read"}, &corev1.Secret{}))
	assert.Empty(t, e.Tap.Requests())
}

func TestNoGoroutineOutlivesItsReaderOrItsContext(t *testing.T) {
	namespace := cp.Namespace(t)
	informers := func() int {
		var stacks strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 2))
		return strings.Count(stacks.String(), "cache.(*informer).run(")
	}
	await := func(count int) {
		t.Helper()
		require.Eventually(t, func() bool { return informers() == count }, time.Minute, 10*time.Millisecond)
	}
	await(0)
	// Connections outlive a context by design, and the stand-ins are not under test.
	ignore := []goleak.Option{goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"),
		goleak.IgnoreAnyFunction("golang.org/x/net/http2.(*ClientConn).readLoop")}

	ctx, cancel := context.WithCancel(t.Context())
	cluster, err := kube.FromConfig(ctx, cp.Config(), kube.Options{Name: "leaks"})
	require.NoError(t, err)
	s := cluster.Scope(namespace, "owner")
	require.NoError(t, set(s, fixture.ConfigMap("c")).Deploy(ctx))
	require.Error(t, s.Get(ctx, client.ObjectKey{Name: "absent"}, &corev1.Secret{}))
	await(2)
	_, err = cluster.Scope(namespace, "owner").Destroy(ctx)
	require.NoError(t, err)
	await(1)
	cancel()
	await(0)
	goleak.VerifyNone(t, ignore...)
}

func TestDerivedNamesAreValidDistinctAndFixedForGood(t *testing.T) {
	cluster, err := kube.FromClient(cp.Client(), kube.Options{Name: "operator"})
	require.NoError(t, err)
	assert.Equal(t, "shop-backup", cluster.Scope("a", "shop").Name("backup"))
	assert.NotEqual(t, cluster.Scope("a", "shop").ClusterName("backup"), cluster.Scope("b", "shop").ClusterName("backup"))

	seen := map[string]bool{}
	for _, name := range []string{strings.Repeat("n", 59) + "1", strings.Repeat("n", 59) + "2", "a.b", "a-b", "1st", "Upper:Case", "ünï"} {
		derived := cluster.Scope("a", name).Name("backup")
		assert.Empty(t, validation.IsDNS1035Label(derived), name)
		assert.LessOrEqual(t, len(derived), 52, name)
		assert.False(t, seen[derived], name)
		assert.Equal(t, derived, cluster.Scope("b", name).Name("backup"), "a migration must find the same name")
		seen[derived] = true
	}
}

func TestAClusterOrScopeMadeWronglySaysWhy(t *testing.T) {
	_, err := kube.FromClient(cp.Client(), kube.Options{})
	assert.ErrorContains(t, err, "Options.Name")

	e := fixture.New(t, cp)
	c := fixture.ConfigMap("c")
	assert.ErrorContains(t, set(e.Cluster.Scope("", "wide"), c).Deploy(t.Context()), "RecordNamespace")
	assert.ErrorContains(t, set(e.Cluster.Scope("", "wide", kube.WithRecordNamespace(e.Namespace)), c).Deploy(t.Context()), "metadata.namespace")
	assert.ErrorContains(t, set(e.Scope(), nil).Deploy(t.Context()), "nil")
	assert.ErrorContains(t, setWith(e.Scope(), kube.Policy{Keep: "never"}, c).Deploy(t.Context()), "Policy.Keep")
	assert.Empty(t, e.Tap.Writes())
}

func TestAnyClientServesAsACluster(t *testing.T) {
	e := fixture.New(t, cp)
	direct, err := client.New(e.Tap.Config(), client.Options{})
	require.NoError(t, err)
	e.Cluster, err = kube.FromClient(direct, kube.Options{Name: fixture.Operator, PollInterval: 10 * time.Millisecond})
	require.NoError(t, err)
	e.Deploy(set(e.Scope(), web(nil)))
	e.Tap.Reset()
	e.Deploy(set(e.Scope(), web(nil)))
	assert.Empty(t, e.Tap.Writes())
	e.Destroy(set(e.Scope(), web(nil)))
	assert.False(t, e.Exists("web", &appsv1.Deployment{}))
}
