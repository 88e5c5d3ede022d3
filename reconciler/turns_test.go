package reconciler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// startFleet starts the owners a and b, of which one restarts at a time. Each has a component of two Deployments,
// whose restart needs an approval if the spec says so.
func startFleet(t *testing.T) *operator {
	t.Helper()
	return startFleetWith(t, func(op *operator) { op.start(cp.Config()) })
}

func startFleetWith(t *testing.T, start func(*operator)) *operator {
	t.Helper()
	e := fixture.New(t, cp)
	opts := building(func(g *component.Graph, s *kube.Scope, o *owner) {
		g.Add("app", objectsOf(s, kube.Policy{}, deploymentOf(s.Name("web"), o.Spec["web"]), deploymentOf(s.Name("worker"), o.Spec["worker"])))
	})
	opts.Restarts = restarts{MaxConcurrent: 1, Namespace: e.Namespace, NeedsApproval: func(o *owner) bool { return o.Spec["approval"] != "" }}
	opts.Hibernated, opts.DeletionProtection = hibernatedBySpec, protectedByLabel
	op := newOperator(t, e, opts)
	start(op)
	for _, name := range []string{"a", "b"} {
		op.create(name, map[string]string{"web": "app:1", "worker": "app:1"})
		op.ready(name)
	}
	return op
}

// takeTurn leaves a in the middle of a rollout, and b waiting for it.
func (op *operator) takeTurn() {
	cp.Script(op.Namespace, "a-web", deploytest.Behavior{Running: true})
	op.setSpec("a", "web", "app:2")
	op.Eventually("the rollout begins", func() bool { return op.imageOf("a-web") == "app:2" })
	op.setSpec("b", "web", "app:2")
	op.await("b", "this owner's turn")
}

func TestATurnEndsWhenItsOwnerCannotBecomeReady(t *testing.T) {
	for name, leave := range map[string]func(*operator){
		"it is migrated": func(op *operator) { op.annotate("a", reconciler.OperationAnnotation, "migrate") },
		"it hibernates":  func(op *operator) { op.setSpec("a", "hibernated", "true") },
		"its deletion hangs": func(op *operator) {
			op.edit("a", func(o *owner) { o.Finalizers = append(o.Finalizers, "example.com/slow") })
			op.Delete("a", &owner{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			op := startFleet(t)
			op.takeTurn()
			leave(op)
			op.ready("b")
		})
	}
}

func TestADeletedOwnerKeepsItsTurnWhileItIsProtected(t *testing.T) {
	op := startFleet(t)
	op.protect("a", "production")
	op.takeTurn()
	op.Delete("a", &owner{})
	op.await("a", "DeletionProtected")
	op.setSpec("b", "web", "app:3")
	op.await("b", "this owner's turn")
	op.protect("a", "")
	op.ready("b")
}

func TestATurnEndsWhenItsOwnerMovesToAShardThatIsNotRunning(t *testing.T) {
	op := startFleetWith(t, func(op *operator) {
		shard := kube.Options{Name: op.Namespace, Shard: kube.Shard{Name: reconciler.UnlabeledShard, LeaseNamespace: op.Namespace}}
		opts, err := reconciler.Sharded(manager.Options{
			Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
			Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{op.Namespace: {}}},
		}, shard, &owner{})
		require.NoError(t, err)
		opts.Controller.SkipNameValidation = new(true)
		mgr, err := manager.New(cp.Config(), opts)
		require.NoError(t, err)
		cluster, err := kube.FromManager(mgr, shard)
		require.NoError(t, err)
		require.NoError(t, reconciler.Setup(mgr, cluster, op.opts))
		op.run(mgr)
	})
	op.takeTurn()
	op.edit("a", func(o *owner) { o.Labels[reconciler.ShardLabel] = "nowhere" })
	op.ready("b")
}

func TestAnOwnerThatRestsKeepsItsTurnUntilItsPodsAreHealthy(t *testing.T) {
	for says, rest := range map[string]func(*operator){
		"Paused":        func(op *operator) { op.annotate("a", reconciler.PausedAnnotation, "true") },
		"TerminalError": func(op *operator) { op.annotate("a", reconciler.OperationAnnotation, "typo") },
		"names the change": func(op *operator) {
			op.edit("a", func(o *owner) { o.Spec["approval"], o.Spec["worker"] = "true", "app:2" })
		},
	} {
		t.Run(says, func(t *testing.T) {
			op := startFleet(t)
			op.takeTurn()
			rest(op)
			op.await("a", says)
			op.setSpec("b", "poke", "1")
			op.await("b", "this owner's turn")
			cp.Script(op.Namespace, "a-web", deploytest.Behavior{})
			op.ready("b")
		})
	}
}

func TestEditedTurnsBlockNobody(t *testing.T) {
	op := startFleet(t)
	op.setSpec("b", "web", "app:2")
	op.ready("b")
	var all corev1.ConfigMapList
	require.NoError(t, cp.Client().List(t.Context(), &all, client.InNamespace(op.Namespace)))
	var name string
	for i := range all.Items {
		if strings.HasPrefix(all.Items[i].Name, "deploykit-turns-") {
			name = all.Items[i].Name
		}
	}
	for i, turns := range []string{
		"damaged",
		`{"a/b/c": {"uid": "1"}, "elsewhere/gone": {"uid": "2"}, "": {}, "x/..": {}}`,
		fmt.Sprintf(`{"%s/a": {"uid": %q, "since": "2999-01-01T00:00:00Z"}}`, op.Namespace, op.ready("a").UID),
	} {
		op.stop()
		fixture.Edit(op.Env, name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["turns.json"] = turns })
		image := fmt.Sprint("next:", i)
		op.setSpec("b", "web", image)
		op.start(cp.Config())
		op.ready("b")
		assert.Equal(t, image, op.imageOf("b-web"))
	}
}
