package kube_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// The counts of test/bench show that costs stay flat or linear. These tests show that the shortcuts are right.

func secretNumber(i int) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: fixture.Meta("", fmt.Sprint("secret-", i))}
}

func TestEachOfManyForeignObjectsWakesItsReaderAloneUnderAnyRole(t *testing.T) {
	const owners = 20
	named := fixture.Rule("", "secrets", "get", "list", "watch")
	for i := range owners {
		named.ResourceNames = append(named.ResourceNames, secretNumber(i).Name)
	}
	for role, tc := range map[string]struct {
		rule    rbacv1.PolicyRule
		watches int
	}{
		"on the kind":       {fixture.Rule("", "secrets", "get", "list", "watch"), 9},
		"without get":       {fixture.Rule("", "secrets", "list", "watch"), 2*owners - 8},
		"on single objects": {named, owners},
	} {
		t.Run(role, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.RestartAs(cp.User(t, e.Namespace, tc.rule))
			queue := enqueued(t, e.Cluster)
			read := func(i int) (*corev1.Secret, error) {
				secret := secretNumber(i)
				return secret, e.Cluster.Scope(e.Namespace, secret.Name).Get(t.Context(), client.ObjectKeyFromObject(secret), secret)
			}
			for i := range owners {
				_, err := read(i)
				require.True(t, apierrors.IsNotFound(err), err)
			}
			assert.LessOrEqual(t, len(slices.DeleteFunc(e.Tap.Requests(), func(r deploytest.Request) bool { return !r.Watch })), tc.watches)

			e.Tap.Reset()
			for _, i := range []int{0, owners - 1} {
				name := secretNumber(i).Name
				expect := func(holds func(*corev1.Secret, error) bool) {
					request, _ := queue.Get()
					queue.Done(request)
					assert.Equal(t, name, request.Name)
					assert.True(t, holds(read(i)))
				}
				e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "unread-"+name)})
				e.Create(secretNumber(i))
				expect(func(_ *corev1.Secret, err error) bool { return err == nil })
				fixture.Edit(e, name, &corev1.Secret{}, func(s *corev1.Secret) { s.Data = map[string][]byte{"key": []byte("new")} })
				expect(func(s *corev1.Secret, _ error) bool { return string(s.Data["key"]) == "new" })
				e.Delete(name, &corev1.Secret{})
				expect(func(_ *corev1.Secret, err error) bool { return apierrors.IsNotFound(err) })
			}
			assert.Empty(t, e.Tap.Requests())
		})
	}
}

// enqueued returns the queue that the cluster's source fills for scopes without an owner object.
func enqueued(t *testing.T, cluster *kube.Cluster) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	t.Helper()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	t.Cleanup(queue.ShutDown)
	require.NoError(t, cluster.Source(nil).Start(t.Context(), queue))
	return queue
}

func TestCoOwnersThatHaveJoinedByAPatchAreCoOwnersInFull(t *testing.T) {
	e := fixture.New(t, cp)
	shared := func(owner string, isShared bool, pairs ...string) *kube.Component {
		return setWith(e.Cluster.Scope(e.Namespace, owner), kube.Policy{Shared: isShared}, fixture.ConfigMap("common", pairs...))
	}
	common := func() *corev1.ConfigMap { return fixture.Get(e, "common", &corev1.ConfigMap{}) }
	for _, owner := range []string{"a", "b", "c"} {
		e.Deploy(shared(owner, true, "one", "1", "two", "2"))
	}
	assert.Len(t, common().ManagedFields, 2, "one for the content, and one for all who have joined")

	e.Destroy(shared("a", true))
	e.Restart()
	e.Deploy(shared("c", true, "one", "1", "two", "2"))
	assert.Empty(t, e.Tap.Writes())

	require.ErrorIs(t, shared("b", true, "one", "1").Deploy(t.Context()), kube.ErrDisagreement)
	e.Deploy(shared("c", true, "one", "1"))
	assert.Equal(t, map[string]string{"one": "1"}, common().Data)

	e.Destroy(shared("c", true))
	e.Deploy(shared("b", false, "one", "1"))
	holders := kube.Holders(common(), nil)
	require.Len(t, holders, 1)
	assert.Equal(t, kube.Owns, holders[0].Relation)
}

func TestACrashWhileAGraphIsDestroyedLeavesNothingForGood(t *testing.T) {
	e := fixture.New(t, cp)
	const nodes = 4
	graph := func() *component.Graph {
		s, g := e.Scope(), component.NewGraph()
		var last *component.Node
		for i := range nodes {
			name := fmt.Sprint("node-", i)
			last = g.Add(name, named(s, name, kube.Policy{}, fixture.ConfigMap(name)), last)
		}
		return g
	}
	for write := 1; write <= nodes+1; write++ {
		e.Deploy(graph())
		e.Tap.CrashBefore(write)
		_, err := graph().StepDestroy(t.Context())
		require.Error(t, err)
		e.Restart()
		e.Destroy(graph())
		require.Empty(t, e.Records())
		require.False(t, e.Exists("node-0", &corev1.ConfigMap{}))
	}
}

func TestAScopeThatChangesItsShardIsFoundAfterAnyCrash(t *testing.T) {
	e := fixture.New(t, cp)
	in := func(shard string) *kube.Component {
		e.Options.Shard.Name = shard
		e.Restart()
		return e.Scope().Declare(kube.Definition{Name: "set", Objects: append(kube.Policy{}.For(fixture.ConfigMap("own", "key", "value"), web(nil)),
			kube.Policy{Shared: true}.For(fixture.ConfigMap("common"))...)})
	}
	settled := func(shard string) {
		t.Helper()
		e.Deploy(in(shard))
		c := in(shard)
		e.Deploy(c)
		require.Empty(t, e.Tap.Writes())
		e.Tap.Reset()
		e.Deploy(c)
		require.Empty(t, e.Tap.Requests())
	}
	settled("")
	before := fixture.Get(e, "web", &appsv1.Deployment{})

	plan, err := in("a").Plan(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, plan.String(), component.Created)
	assert.Empty(t, e.Tap.Writes())
	settled("a")

	// The record loses its label, two objects are relabelled, and the record is last.
	for write := 1; write <= 4; write++ {
		for _, next := range []string{"a", "b"} {
			settled("a")
			c := in("b")
			e.Tap.CrashBefore(write)
			require.Error(t, c.Deploy(t.Context()))
			settled(next)
		}
	}
	settled("")
	after := fixture.Get(e, "web", &appsv1.Deployment{})
	assert.Equal(t, before.UID, after.UID)
	assert.Equal(t, before.Spec, after.Spec)

	e.Destroy(in("c"))
	assert.False(t, e.Exists("own", &corev1.ConfigMap{}))
	assert.Empty(t, e.Records())
}

func TestAStepListsEventsOnlyForAWorkloadThatStandsStill(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "web", deploytest.Behavior{Running: true})
	pods := web(nil).Spec
	members := &appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "web"), Spec: appsv1.StatefulSetSpec{Selector: pods.Selector, Template: pods.Template}}
	step := func() component.Report {
		g := component.NewGraph()
		g.Add("web", set(e.Scope(), members))
		report, err := g.Step(t.Context())
		assert.NoError(t, err)
		return report
	}
	step()
	assert.False(t, slices.ContainsFunc(e.Tap.Requests(), func(r deploytest.Request) bool { return strings.HasSuffix(r.Path, "/events") }))

	uid := fixture.Get(e, "web", &appsv1.StatefulSet{}).UID
	e.Create(&corev1.Event{
		ObjectMeta: fixture.Meta("", "refused"), Reason: "FailedCreate", Message: "exceeded quota",
		InvolvedObject: corev1.ObjectReference{Kind: "StatefulSet", Namespace: e.Namespace, Name: "web", UID: uid},
	})
	e.Eventually("the step names the cause", func() bool { return strings.Contains(step().Message, "exceeded quota") })
}
