package targets_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

func TestATargetIsDeployedRepairedPrunedAndTornDown(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a b", "value": "1"})
	assert.Equal(t, []string{"a", "b", "record"}, op.onShoot())
	assert.Equal(t, []string{"record"}, configMaps(t, hub, op.Namespace))
	assert.Empty(t, fixture.Get(op.there, "a", &corev1.ConfigMap{}).OwnerReferences)

	op.step()
	op.sent.take()
	op.Tap.Reset()
	op.step()
	assert.Empty(t, op.sent.take(), "idle")
	for _, r := range op.Tap.Requests() {
		assert.Contains(t, fmt.Sprint(r), "owners", "idle")
	}

	fixture.Edit(op.there, "a", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["value"] = "edited" })
	op.Eventually("the edit is undone", func() bool { return fixture.Get(op.there, "a", &corev1.ConfigMap{}).Data["value"] == "1" })

	op.set("objects", "a")
	op.ready("o")
	assert.Equal(t, []string{"a", "record"}, op.onShoot())

	op.remove("o")
	assert.Empty(t, op.onShoot())
	assert.Empty(t, configMaps(t, hub, op.Namespace))
}

func TestATargetThatLeavesTheGraphIsEmptiedAndDisconnected(t *testing.T) {
	op := newOperator(t, options{})
	relay, cfg := newRelay(t, shoot.Config())
	op.setKubeconfig("kubeconfig", cfg)
	op.start().deploy(spec{"objects": "a"})

	op.stop()
	op.set("objects", "")
	op.start().ready("o")

	assert.Empty(t, op.onShoot())
	assert.Empty(t, configMaps(t, hub, op.Namespace))
	op.Eventually("the connections end", func() bool { return relay.open.Load() == 0 })
}

func TestATeardownWithoutAGraphEmptiesTheTarget(t *testing.T) {
	for name, change := range map[string][]string{"Build fails": {"build", "fails"}, "the target is invalid": {"account", "a:b"}} {
		t.Run(name, func(t *testing.T) {
			op := newOperator(t, options{}).start()
			op.deploy(spec{"objects": "a"})
			op.set(change...)
			op.await("o", "TerminalError")

			op.start().remove("o")

			assert.Empty(t, op.onShoot())
		})
	}
}

func TestObjectsMoveBetweenPlacesOfOneClusterAsTheyAre(t *testing.T) {
	op := newOperator(t, options{}).start()
	addAccount(op.Env, "tenant", onConfigMaps)
	op.deploy(spec{"objects": "a", "where": "own"})
	uid := fixture.Get(op.Env, "a", &corev1.ConfigMap{}).UID

	for _, change := range [][]string{{"where", "hub", "account", "tenant"}, {"name", "renamed"}, {"where", "own"}} {
		op.set(change...)
		op.ready("o")
		live := fixture.Get(op.Env, "a", &corev1.ConfigMap{})
		assert.Equal(t, uid, live.UID, change)
		assert.Equal(t, change[1] == "own", len(live.OwnerReferences) > 0, change)
	}
	assert.Equal(t, []string{"a", "record"}, configMaps(t, hub, op.Namespace))
}

func TestANewNamespaceEmptiesTheOldOne(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	next := shoot.Namespace(t)

	op.set("namespace", next)
	op.ready("o")

	assert.Empty(t, op.onShoot())
	assert.Equal(t, []string{"a", "record"}, configMaps(t, shoot, next))
}

func TestOnlyTheGraphCreatesTheNamespace(t *testing.T) {
	op := newOperator(t, options{})
	op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, target := component.NewGraph(), op.target(s, o)
		first := g.Add("namespace", component.When(o.Spec["declares"] != "", resources.New(target, resources.Values{
			Name: "namespace", Objects: []client.Object{&corev1.Namespace{ObjectMeta: fixture.Meta("", target.Namespace())}},
		})))
		g.Add("a", configMap(target, "a", ""), first)
		return g, nil
	}
	op.start().create("o", spec{"namespace": op.Namespace})
	op.await("o", "not found")

	op.set("declares", "true")
	op.ready("o")

	assert.Equal(t, []string{"a", "record"}, configMaps(t, shoot, op.Namespace))
}

func TestAPlanNamesTheTargetAndWritesNothing(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	op.stop()
	op.Restart()
	next := fixture.Get(op.Env, "o", &owner{})
	next.Spec["name"], next.Spec["objects"] = "other", "b"

	plan, err := reconciler.Plan(t.Context(), op.Cluster, op.opts, next)

	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "ConfigMap "+op.there.Namespace+"/b in target other created")
	assert.Contains(t, plan.Summary(), "ConfigMap "+op.there.Namespace+"/a in target shoot deleted")
	assert.Equal(t, []string{"a", "record"}, op.onShoot())
	assert.Empty(t, op.Tap.Writes())
}

func TestAnApprovalIsForOneTarget(t *testing.T) {
	op := newOperator(t, options{Restarts: reconciler.Restarts[*owner]{NeedsApproval: func(*owner) bool { return true }}})
	namespace := &corev1.Namespace{ObjectMeta: fixture.Meta("", op.Namespace)}
	require.NoError(t, shoot.Client().Create(t.Context(), namespace))
	op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, d := component.NewGraph(), fixture.Deployment("", "app")
		d.Spec.Template.Spec.Containers[0].Image = o.Spec["image"]
		for i, place := range []*kube.Scope{s, s.In("shoot", kube.Target{KubeconfigSecret: "kubeconfig"})} {
			g.Add(strconv.Itoa(i), resources.New(place, resources.Values{Name: "app", Objects: []client.Object{d}}))
		}
		return g, nil
	}
	imageOn := func(cp *deploytest.ControlPlane) string {
		var d appsv1.Deployment
		assert.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Namespace: op.Namespace, Name: "app"}, &d))
		return d.Spec.Template.Spec.Containers[0].Image
	}
	op.start().deploy(spec{"image": "app:1"})

	op.set("image", "app:2")
	id := regexp.MustCompile(`in target shoot is held .* the change (\w+)`).FindStringSubmatch(op.await("o", "in target shoot is held"))[1]
	assert.Equal(t, "app:1", imageOn(shoot))
	op.annotate(reconciler.ApproveAnnotation, id)

	op.Eventually("the target's pods restart", func() bool { return imageOn(shoot) == "app:2" })
	assert.Equal(t, "app:1", imageOn(hub))
}

func TestATargetFollowsItsOwnerToAnotherShard(t *testing.T) {
	op := newOperator(t, options{})
	op.Options.Shard = kube.Shard{Name: reconciler.UnlabeledShard, LeaseNamespace: op.Namespace}
	op.start().deploy(spec{"objects": "a b", "value": "1"})
	fixture.Edit(op.Env, "o", &owner{}, func(o *owner) { metav1.SetMetaDataLabel(&o.ObjectMeta, reconciler.ShardLabel, "two") })
	op.Eventually("the first shard lets go", func() bool { return len(fixture.Get(op.Env, "o", &owner{}).Labels) == 1 })

	op.Options.Shard.Name = "two"
	op.start().set("objects", "a")
	op.ready("o")

	assert.Equal(t, []string{"a", "record"}, op.onShoot())
	op.there.Delete("a", &corev1.ConfigMap{})
	op.Eventually("the new shard repairs", func() bool { return op.there.Exists("a", &corev1.ConfigMap{}) })
}

func TestAStepEndsAfterItsTimeLimit(t *testing.T) {
	op := newOperator(t, options{StepTimeout: 50 * time.Millisecond, Build: func(ctx context.Context, _ *kube.Scope, _ *owner) (*component.Graph, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}).start()

	op.create("o", spec{})

	op.await("o", "StepTimeout: the step has exceeded its StepTimeout of 50ms")
}

func TestComponentsMoveWithTheirHistory(t *testing.T) {
	op := newOperator(t, options{})
	chart := fstest.MapFS{
		"Chart.yaml": {Data: []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n")},
		"templates/all.yaml": {Data: []byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: farewell, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "x:1"}]}}}
`)},
	}
	op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, place, version := component.NewGraph(), op.target(s, o), o.Spec["version"]
		g.Add("chart", helm.New(place, helm.Values{Name: "app", Chart: chart}))
		g.Add("job", job.New(place, job.Values{Name: "convert", Pod: fixture.Pod("x:1"), TTL: new(time.Duration(0))}))
		g.Add("shared", resources.New(place, resources.Values{Name: "shared", Objects: []client.Object{fixture.ConfigMap("shared", "v", version)}, Policy: kube.Policy{Shared: true}}))
		g.Add("sidecar", sidecar.New(place, sidecar.Values{
			Target: sidecar.Workload{Kind: "Deployment", Name: "app"}, Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "agent", Image: "agent:" + version}}},
		}))
		return g, nil
	}
	op.Create(fixture.Deployment("", "app"))
	op.start().deploy(spec{"where": "own", "version": "1"})
	op.Eventually("the TTL removes the Job", func() bool { return len(op.Jobs()) == 0 })

	moved := fixture.Get(op.Env, "o", &owner{})
	moved.Spec["where"] = "hub"
	_, err := reconciler.Plan(t.Context(), op.Cluster, op.opts, moved)
	require.NoError(t, err, "the chart's delete hook is not due")

	for _, change := range [][]string{{"where", "hub", "version", "2"}, {"name", "renamed", "version", "3"}, {"where", "own", "version", "4"}} {
		op.set(change...)
		op.ready("o")
	}

	assert.Equal(t, "agent:4", fixture.Get(op.Env, "app", &appsv1.Deployment{}).Spec.Template.Spec.Containers[1].Image)
	assert.Zero(t, hub.Runs(op.Namespace, "farewell"))
	op.remove("o")
	assert.Equal(t, 1, hub.Runs(op.Namespace, "farewell"))
	assert.Equal(t, 1, hub.Runs(op.Namespace, "convert"))
}

func TestASwitchedOffTargetIsIdle(t *testing.T) {
	op := newOperator(t, options{})
	addAccount(op.there, "agent", onConfigMaps)
	op.start().deploy(spec{"objects": "a", "account": "agent"})
	op.set("off", "true")
	op.ready("o")
	op.step()
	op.sent.take()

	op.step()

	assert.Empty(t, op.sent.take())
}

func TestASwitchedOffNamesakeOnATargetDeletesNothingOfALazyNode(t *testing.T) {
	e := fixture.New(t, hub)
	e.Deploy(configMap(e.Scope(), "a", ""))
	s, g := e.Scope(), component.NewGraph()
	g.Add("off", component.When(false, configMap(s.In("tenant", kube.Target{}), "a", "")))
	g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return nil, component.Pending("Later", "not yet") })

	_, err := g.Step(t.Context())

	require.NoError(t, err)
	assert.True(t, e.Exists("a", &corev1.ConfigMap{}))
}
