package reconciler_test

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

type restarts = reconciler.Restarts[*owner]

var byApproval = restarts{NeedsApproval: func(*owner) bool { return true }}

// web returns a Deployment by the keys image, replicas, config and tls of a spec.
func web(s *kube.Scope, name string, spec map[string]string) *resources.Resources {
	d := fixture.Deployment("", name)
	pod := &d.Spec.Template.Spec
	replicas, _ := strconv.Atoi(cmp.Or(spec["replicas"], "1"))
	d.Spec.Replicas, pod.Containers[0].Image = new(int32(replicas)), cmp.Or(spec["image"], "web:1")
	if name := spec["config"]; name != "" {
		pod.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}}
	}
	if name := spec["tls"]; name != "" {
		pod.Volumes[0].VolumeSource = corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
	}
	return resources.New(s, resources.Values{Name: "web", Objects: []client.Object{d}, Policy: kube.Policy{RestartOnConfigChange: true}})
}

func (op *operator) template() corev1.PodTemplateSpec {
	return fixture.Get(op.Env, "web", &appsv1.Deployment{}).Spec.Template
}

// approve approves the change that the status names.
func (op *operator) approve(name string) {
	op.t.Helper()
	held := op.await(name, "names the change")
	op.annotate(name, reconciler.ApproveAnnotation, regexp.MustCompile(`the change (\w+)`).FindStringSubmatch(held.Status.Conditions[0].Message)[1])
}

func TestAHeldRestartHoldsUpNothingElse(t *testing.T) {
	op := startOperator(t, options{Restarts: byApproval, Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		config := g.Add("config", resources.New(s, resources.Values{Name: "config", Objects: []client.Object{fixture.ConfigMap(cmp.Or(o.Spec["config"], "none"))}}))
		optional := g.Add("optional", component.When(o.Spec["image"] == "", configMap(s, "optional", "on")))
		app := g.Add("web", web(s, "web", o.Spec), config, optional)
		g.Add("route", configMap(s, "route", o.Spec["replicas"]), app)
		g.Add("after", job.New(s, job.Values{Name: "after", RunKey: o.Spec["image"], Pod: fixture.Pod("after:1")}), app)
		return g, nil
	}})
	op.create("shop", map[string]string{"config": "first"})
	op.ready("shop")
	before := op.template()

	op.edit("shop", func(o *owner) { o.Spec = map[string]string{"image": "web:2", "config": "second", "replicas": "2"} })
	held := op.await("shop", "RestartHeld: web: the restart of Deployment "+op.Namespace+"/web is held until the annotation")
	assert.Equal(t, before, op.template())
	assert.EqualValues(t, 2, *fixture.Get(op.Env, "web", &appsv1.Deployment{}).Spec.Replicas)
	assert.Equal(t, "2", op.value("route"), "a dependant that is deployed follows")
	assert.Equal(t, "Blocked", held.Status.Nodes[4].Phase, "a new run waits")
	assert.Equal(t, "SwitchedOff", held.Status.Nodes[1].Reason)
	assert.True(t, op.Exists("first", &corev1.ConfigMap{}), "the pods still need it")

	op.Eventually("the scaling is over", func() bool { return fixture.Get(op.Env, "web", &appsv1.Deployment{}).Status.AvailableReplicas == 2 })
	op.Eventually("a pass that is held sends no request", func() bool {
		builds := op.builds.Load()
		op.Tap.Reset()
		op.annotate("shop", "poke", strconv.Itoa(int(builds)))
		op.Eventually("a pass runs", func() bool { return op.builds.Load() > builds })
		op.annotate("shop", "poke", "again")
		op.Eventually("that pass is over", func() bool { return op.builds.Load() > builds+1 })
		return len(op.Tap.Requests()) == 0
	})

	// An approval is for one change.
	op.annotate("shop", reconciler.PausedAnnotation, "true")
	op.annotate("shop", reconciler.ApproveAnnotation, regexp.MustCompile(`the change (\w+)`).FindStringSubmatch(held.Status.Conditions[0].Message)[1])
	op.edit("shop", func(o *owner) { o.Spec["image"], o.Annotations[reconciler.PausedAnnotation] = "web:3", "false" })
	op.await("shop", "RestartHeld")
	assert.Equal(t, before, op.template())
	op.approve("shop")
	op.ready("shop")
	assert.Equal(t, "web:3", op.template().Spec.Containers[0].Image)
	assert.False(t, op.Exists("first", &corev1.ConfigMap{}))
	assert.Equal(t, 2, cp.Runs(op.Namespace, "after"))
	op.Eventually("the approval is spent", func() bool { return op.ready("shop").Annotations[reconciler.ApproveAnnotation] == "" })

	op.edit("shop", func(o *owner) { o.Spec["image"] = "web:4" })
	op.await("shop", "RestartHeld")
	op.remove("shop")
}

func TestWhatASwitchedOffNodeHasStaysWhilePodsUseIt(t *testing.T) {
	op := startOperator(t, options{Restarts: byApproval, Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("web", web(s, "web", o.Spec), g.Add("config", component.When(o.Spec["config"] != "", configMap(s, "extra", "on"))))
		return g, nil
	}})
	op.create("shop", map[string]string{"config": "extra"})
	op.ready("shop")
	op.edit("shop", func(o *owner) { o.Spec["config"] = "" })
	op.await("shop", "RestartHeld")
	assert.Equal(t, "on", op.value("extra"))
	op.approve("shop")
	op.ready("shop")
	assert.Empty(t, op.value("extra"))
}

func TestASwitchedOffNodeGoesWithAWorkloadThatHasLeftTheGraph(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		if config := g.Add("config", component.When(o.Spec["config"] != "", configMap(s, "extra", "on"))); o.Spec["config"] != "" {
			g.Add("web", web(s, "web", o.Spec), config)
		}
	}))
	op.create("shop", map[string]string{"config": "extra"})
	op.ready("shop")
	op.setSpec("shop", "config", "")
	op.ready("shop")
	assert.Empty(t, op.value("extra"))
	assert.False(t, op.Exists("web", &appsv1.Deployment{}))
}

func TestASidecarComesAndGoesOnlyWhenAllowed(t *testing.T) {
	op := startOperator(t, options{Restarts: byApproval, Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		if image := o.Spec["image"]; image != "" {
			g.Add("backup", sidecar.New(s, sidecar.Values{
				Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: image}}},
			}))
		}
		return g, nil
	}})
	op.Create(fixture.Deployment("", "web"))
	op.create("shop", map[string]string{"image": "backup:1"})
	op.ready("shop")
	for _, image := range []string{"backup:2", "", "backup:3"} {
		before := op.template()
		op.edit("shop", func(o *owner) { o.Spec["image"] = image })
		op.await("shop", "RestartHeld")
		assert.Equal(t, before, op.template())
		op.annotate("shop", reconciler.RestartNowAnnotation, "true")
		op.Eventually("the annotation is spent", func() bool { return op.ready("shop").Annotations[reconciler.RestartNowAnnotation] == "" })
		assert.NotEqual(t, before, op.template())
	}
}

func TestAWindowHoldsARestartUnlessACertificateIsAboutToExpire(t *testing.T) {
	clock := clocktesting.NewFakePassiveClock(time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC))
	op := newOperator(t, fixture.New(t, cp), options{
		Restarts: restarts{Window: func(o *owner) *reconciler.Window {
			return &reconciler.Window{Schedule: o.Spec["schedule"], Duration: metav1.Duration{Duration: time.Hour}, TimeZone: "Europe/Berlin"}
		}},
		Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			g, ca := component.NewGraph(), certificate.NewCA(s, certificate.CAValues{Name: "ca"})
			g.Add("web", web(s, "web", o.Spec), g.Add("tls", certificate.New(s, certificate.Values{Name: "tls", CA: ca}), g.Add("ca", ca)))
			return g, nil
		},
	})
	op.Options.Clock = clock
	op.start(cp.Config())
	at := func(text string) {
		now, err := time.Parse(time.RFC3339, text)
		require.NoError(t, err)
		clock.SetTime(now)
		op.edit("shop", func(o *owner) { o.Spec["now"] = text })
	}
	op.create("shop", map[string]string{"schedule": "0 3 * * SAT", "tls": "tls"})
	op.ready("shop")
	op.edit("shop", func(o *owner) { o.Spec["image"] = "web:2" })
	op.await("shop", "until the window opens at 2027-01-09T03:00:00+01:00")
	at("2027-01-09T03:00:00Z")
	op.await("shop", "until the window opens at 2027-01-16")
	at("2027-01-16T02:59:00Z")
	op.ready("shop")

	before := op.template()
	op.edit("shop", func(o *owner) { o.Spec["schedule"] = "0 3 1 12 *" })
	at("2027-03-10T00:00:00Z")
	op.await("shop", "until the window opens at 2027-12-01")
	assert.Equal(t, before, op.template())
	at("2027-03-30T00:00:00Z")
	op.ready("shop")
	assert.NotEqual(t, before, op.template())
	op.awaitEvent("Warning HoldOverridden", "expires at 2027-04-04")

	op.edit("shop", func(o *owner) { o.Spec["image"], o.Spec["schedule"] = "web:3", "0 3 30 2 *" })
	op.await("shop", "a schedule of dates that exist")
}

func TestAFleetRestartsFiveAtATimeAndHaltsOnABadImage(t *testing.T) {
	const limit = 5
	fleet := 100
	if testing.Short() {
		fleet = 12
	}
	clock, e := clocktesting.NewFakePassiveClock(time.Now()), fixture.New(t, cp)
	var image atomic.Value
	op := newOperator(t, e, options{
		Restarts: restarts{MaxConcurrent: limit, Namespace: e.Namespace},
		Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("web", web(s, o.Name, map[string]string{"image": fmt.Sprint(image.Load())}))
			return g, nil
		},
	})
	op.opts.Controller.MaxConcurrentReconciles, op.Options.Clock, op.stop = 8, clock, func() {}
	release := func(next string) {
		op.stop()
		image.Store(next)
		op.start(cp.Config())
	}
	// One list is one moment, so it shows how many restart at once.
	census := func(image string) (has, restarting []string) {
		var all appsv1.DeploymentList
		require.NoError(t, cp.Client().List(t.Context(), &all, client.InNamespace(e.Namespace)))
		for i := range all.Items {
			if d := &all.Items[i]; d.Spec.Template.Spec.Containers[0].Image == image {
				if has = append(has, d.Name); health.Check(d).State != health.Healthy {
					restarting = append(restarting, d.Name)
				}
			}
		}
		return has, restarting
	}
	awaitOwners := func(count int, text string) {
		require.EventuallyWithT(t, func(collect *assert.CollectT) {
			var all fixture.OwnerList
			require.NoError(collect, cp.Client().List(t.Context(), &all, client.InNamespace(e.Namespace)))
			assert.Len(collect, slices.DeleteFunc(all.Items, func(o owner) bool { return !strings.Contains(fmt.Sprint(o.Status.Conditions), text) }), count)
		}, 3*time.Minute, 100*time.Millisecond)
	}
	script := func(b deploytest.Behavior) {
		for i := range fleet {
			cp.Script(e.Namespace, "db-"+strconv.Itoa(i), b)
		}
	}
	release("db:1")
	for i := range fleet {
		op.create("db-"+strconv.Itoa(i), nil)
	}
	awaitOwners(fleet, "all nodes are ready")

	script(deploytest.Behavior{Waiting: "ImagePullBackOff"})
	release("db:bad")
	awaitOwners(fleet-limit, "this owner's turn")
	clock.SetTime(clock.Now().Add(time.Hour))
	release("db:bad")
	awaitOwners(fleet-limit, "the rollout has halted")
	reached, _ := census("db:bad")
	require.Len(t, reached, limit)

	op.stop()
	script(deploytest.Behavior{})
	release("db:2")
	restarted := false
	require.Eventually(t, func() bool {
		has, restarting := census("db:2")
		assert.LessOrEqual(t, len(restarting), limit)
		if len(has) > fleet/2 && !restarted {
			release("db:2")
			restarted = true
		}
		return len(has) == fleet
	}, 5*time.Minute, 20*time.Millisecond)
	awaitOwners(fleet, "all nodes are ready")
}
