package reconciler_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// named returns a controller that deploys a ConfigMap of its name, with the spec's value for that name.
func named(name string) options {
	return options{
		For: &owner{}, Name: name, Conditions: func(o *owner) *[]metav1.Condition { return &o.Status.Conditions },
		Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add(name, configMap(s, name, "v"+o.Spec[name]))
			return g, nil
		},
	}
}

// forClass serves only the owners of one class, and shares all else with the other classes' controllers.
func forClass(class string) options {
	opts := named(class)
	opts.Handles = func(o *owner) bool { return o.Spec["class"] == class || o.Spec["class"] == "all" }
	return opts
}

// forPart serves every owner, under a scope, condition, finalizer and pause of its own.
func forPart(part string) options {
	opts := named(part)
	opts.Scope, opts.ConditionType = []kube.ScopeOption{kube.WithName(part)}, part
	opts.Finalizer, opts.PausedAnnotation = "example.com/"+part, "example.com/pause-"+part
	return opts
}

// withNode adds a node to the graph of opts.
func withNode(opts options, node func(*kube.Scope) component.Deployer) options {
	build := opts.Build
	opts.Build = func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, err := build(ctx, s, o)
		g.Add("more", node(s))
		return g, err
	}
	return opts
}

func startControllers(t *testing.T, all ...options) *operator {
	t.Helper()
	op := &operator{Env: fixture.New(t, cp), t: t}
	mgr, cluster := op.newManager(cp.Config())
	for _, opts := range all {
		require.NoError(t, reconciler.Setup(mgr, cluster, opts))
	}
	op.run(mgr)
	return op
}

func (op *operator) awaitCondition(name, conditionType, text string) *owner {
	op.t.Helper()
	var o *owner
	op.EventuallyWithT(func(t *assert.CollectT) {
		o = fixture.Get(op.Env, name, &owner{})
		c := meta.FindStatusCondition(o.Status.Conditions, conditionType)
		require.NotNil(t, c)
		require.Equal(t, o.Generation, c.ObservedGeneration)
		require.Contains(t, string(c.Status)+" "+c.Reason+": "+c.Message, text)
	})
	return o
}

func TestSetupRefusesControllersThatCannotWorkTogether(t *testing.T) {
	op := &operator{Env: fixture.New(t, cp), t: t}
	nodes := func(o *owner) *[]reconciler.NodeStatus { return &o.Status.Nodes }
	for name, c := range map[string]struct {
		change  func(a, b *options)
		refusal string
	}{
		"nothing shared":     {func(_, _ *options) {}, ""},
		"a name":             {func(a, b *options) { b.Name = a.Name }, "its own Name"},
		"a scope":            {func(a, b *options) { b.Scope = a.Scope }, "its own scope name"},
		"a finalizer":        {func(a, b *options) { b.Finalizer = a.Finalizer }, "its own Finalizer"},
		"a legacy finalizer": {func(a, b *options) { b.LegacyFinalizers = []string{a.Finalizer} }, "LegacyFinalizers"},
		"a condition":        {func(a, b *options) { b.ConditionType = a.ConditionType }, "its own ConditionType"},
		"the nodes":          {func(a, b *options) { a.Nodes, b.Nodes = nodes, nodes }, "its own field for Nodes"},
		"Handles on one":     {func(a, b *options) { *a, *b = named("a"), forClass("b") }, "by Handles"},
		"Handles on both":    {func(a, b *options) { *a, *b = forClass("a"), forClass("b") }, ""},
		"an observer":        {func(a, b *options) { *b = *a; b.ObserveOnly = true }, ""},
	} {
		a, b := forPart("a"), forPart("b")
		c.change(&a, &b)
		mgr, cluster := op.newManager(cp.Config())
		require.NoError(t, reconciler.Setup(mgr, cluster, a), name)
		if err := reconciler.Setup(mgr, cluster, b); c.refusal == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.refusal, name)
		}
	}
}

// lastBackup holds a teardown up until it is done, and counts the calls.
type lastBackup struct {
	calls  atomic.Int32
	isDone atomic.Bool
}

func (b *lastBackup) node(*kube.Scope) component.Deployer {
	return component.Funcs{DestroyFunc: func(context.Context) error {
		if b.calls.Add(1); !b.isDone.Load() {
			return component.Pending("BackingUp", "the last backup is running")
		}
		return nil
	}}
}

func TestAControllerLeavesAnOwnerThatItDoesNotHandleAlone(t *testing.T) {
	t.Parallel()
	for name, ownScopes := range map[string]bool{"one scope": false, "a scope each": true} {
		t.Run(name, func(t *testing.T) {
			var ofGold, ofSilver lastBackup
			silver, gold := withNode(forClass("silver"), ofSilver.node), withNode(forClass("gold"), ofGold.node)
			if ownScopes {
				gold.Scope = []kube.ScopeOption{kube.WithName("gold")}
			}
			op := startControllers(t, silver, gold)
			op.create("o", map[string]string{"class": "gold"})
			op.ready("o")
			// With one worker, a later owner being ready shows that silver has dealt with the earlier one.
			op.create("later", map[string]string{"class": "silver"})
			op.ready("later")
			op.Delete("gold", &corev1.ConfigMap{})
			op.Eventually("the watches of gold still work", func() bool { return op.value("gold") != "" })

			op.Delete("o", &owner{})
			op.await("o", "the last backup is running")
			op.edit("later", func(o *owner) { o.Spec["silver"] = "2" })
			op.ready("later")
			assert.Equal(t, []string{finalizer}, fixture.Get(op.Env, "o", &owner{}).Finalizers)
			ofGold.isDone.Store(true)
			op.annotate("o", "poke", "true")
			op.awaitGone("o")
			assert.Zero(t, ofSilver.calls.Load())
		})
	}
}

func TestASharedFinalizerStaysUntilAnEarlierControllerHasTornItsScopeDown(t *testing.T) {
	var backup lastBackup
	gold := withNode(forClass("gold"), backup.node)
	gold.Scope = []kube.ScopeOption{kube.WithName("gold")}
	build := gold.Build
	gold.Build = func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		if o.DeletionTimestamp == nil {
			return build(ctx, s, o)
		}
		g := component.NewGraph() // The ConfigMap stays in the record until the backup is done.
		g.Add("more", backup.node(s))
		return g, nil
	}
	op := startControllers(t, gold, forClass("silver"))
	op.create("o", map[string]string{"class": "gold"})
	op.ready("o")
	op.edit("o", func(o *owner) { o.Spec["class"] = "silver" })
	op.ready("o")
	op.Delete("o", &owner{})
	op.Eventually("silver is torn down", func() bool { return len(op.Records()) == 1 })
	op.await("o", "the last backup is running")
	backup.isDone.Store(true)
	op.annotate("o", "poke", "again")
	op.awaitGone("o")
	assert.Empty(t, op.Records())
}

func TestAnOwnerThatTwoControllersHandleIsRefused(t *testing.T) {
	op := startControllers(t, forClass("gold"), forClass("silver"))
	op.create("o", map[string]string{"class": "all"})
	op.await("o", "the controllers gold and silver would serve the same owner")
	assert.Empty(t, op.value("gold")+op.value("silver"))
	op.remove("o")
}

func TestAnAnnotationStaysUntilEveryControllerIsDoneWithIt(t *testing.T) {
	failing := func(name string) func(*kube.Scope) component.Deployer {
		return func(s *kube.Scope) component.Deployer {
			return resources.New(s, resources.Values{Name: "job", YAML: []byte("{apiVersion: batch/v1, kind: Job, metadata: {name: " + name +
				"}, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}")})
		}
	}
	op := startControllers(t, withNode(forPart("a"), failing("a")), withNode(forPart("b"), failing("b")))
	cp.Script(op.Namespace, "a", deploytest.Behavior{ExitCode: 3})
	cp.Script(op.Namespace, "b", deploytest.Behavior{ExitCode: 3})
	op.create("o", map[string]string{"a": "1"})
	op.awaitCondition("o", "a", "TerminalError") // A pod's exit code shows before its Job has failed.
	op.awaitCondition("o", "b", "TerminalError")

	op.annotate("o", "example.com/pause-b", "true")
	cp.Script(op.Namespace, "a", deploytest.Behavior{ExitCode: 4})
	cp.Script(op.Namespace, "b", deploytest.Behavior{})
	op.annotate("o", reconciler.RetryAnnotation, "1")
	op.awaitCondition("o", "a", "exit code 4")
	op.edit("o", func(o *owner) { o.Spec["a"] = "2" })
	assert.Contains(t, op.awaitCondition("o", "a", "exit code 4").Annotations, reconciler.RetryAnnotation)

	op.annotate("o", "example.com/pause-b", "false")
	op.awaitCondition("o", "b", "True")
	op.Eventually("the annotation is removed", func() bool { return fixture.Get(op.Env, "o", &owner{}).Annotations[reconciler.RetryAnnotation] == "" })
	assert.Equal(t, []int{2, 2}, []int{cp.Runs(op.Namespace, "a"), cp.Runs(op.Namespace, "b")})
}

func TestAnApprovalStaysForAControllerThatHasNotSeenIt(t *testing.T) {
	var image atomic.Value
	image.Store("web:1")
	b := withNode(forPart("b"), func(s *kube.Scope) component.Deployer {
		return web(s, "web", map[string]string{"image": image.Load().(string)})
	})
	b.Restarts = byApproval
	op := startControllers(t, forPart("a"), b)
	op.create("o", map[string]string{"a": "1"})
	op.awaitCondition("o", "b", "True")
	op.annotate("o", "example.com/pause-b", "true")
	op.awaitCondition("o", "b", "Paused")
	image.Store("web:2")
	op.annotate("o", reconciler.RestartNowAnnotation, "true")
	for _, value := range []string{"2", "3"} { // The second step shows that the first has ended.
		op.edit("o", func(o *owner) { o.Spec["a"] = value })
		assert.Contains(t, op.awaitCondition("o", "a", "True").Annotations, reconciler.RestartNowAnnotation)
	}
	op.annotate("o", "example.com/pause-b", "false")
	op.Eventually("the annotation is removed", func() bool {
		return fixture.Get(op.Env, "o", &owner{}).Annotations[reconciler.RestartNowAnnotation] == ""
	})
	assert.Equal(t, "web:2", op.template().Spec.Containers[0].Image)
}

func TestObserversShareOneCondition(t *testing.T) {
	op := startControllers(t, forPart("a"), forPart("b"))
	op.create("o", map[string]string{"a": "1"})
	op.awaitCondition("o", "a", "True")
	op.awaitCondition("o", "b", "True")
	op.annotate("o", reconciler.ObserveOnlyAnnotation, "true")
	op.awaitCondition("o", reconciler.ConditionUpToDate, "True")
	op.edit("o", func(o *owner) { o.Spec["b"] = "2" })
	op.awaitCondition("o", reconciler.ConditionUpToDate, "False WouldChange: resources/b")
	op.edit("o", func(o *owner) { o.Spec["a"] = "2" })
	planned := op.awaitCondition("o", reconciler.ConditionUpToDate, "False WouldChange: resources/a").Status.Conditions
	assert.Contains(t, meta.FindStatusCondition(planned, reconciler.ConditionUpToDate).Message, "resources/b")
}
