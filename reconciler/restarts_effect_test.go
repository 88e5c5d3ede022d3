package reconciler_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

// building returns options that need an approval, and whose graph has what add adds.
func building(add func(*component.Graph, *kube.Scope, *owner)) options {
	return options{Restarts: byApproval, Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		add(g, s, o)
		return g, nil
	}}
}

func objectsOf(s *kube.Scope, policy kube.Policy, objects ...client.Object) *resources.Resources {
	return resources.New(s, resources.Values{Name: objects[0].GetName(), Objects: objects, Policy: policy})
}

func deploymentOf(name, image string) *appsv1.Deployment {
	d := fixture.Deployment("", name)
	d.Spec.Template.Spec.Containers[0].Image = image
	return d
}

// database returns a StatefulSet of two pods, by the keys image and strategy of a spec.
func database(spec map[string]string) *appsv1.StatefulSet {
	d := deploymentOf("db", spec["image"])
	return &appsv1.StatefulSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(2)), Selector: d.Spec.Selector, Template: d.Spec.Template,
		UpdateStrategy: appsv1.StatefulSetUpdateStrategy{Type: appsv1.StatefulSetUpdateStrategyType(spec["strategy"])},
	}}
}

func (op *operator) setSpec(name, key, value string) {
	op.edit(name, func(o *owner) { o.Spec[key] = value })
}

func (op *operator) imageOf(deployment string) string {
	return fixture.Get(op.Env, deployment, &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Image
}

func (op *operator) podsRun(image string) bool {
	return !slices.ContainsFunc([]string{"db-0", "db-1"}, func(name string) bool {
		pod := &corev1.Pod{}
		return !op.Exists(name, pod) || pod.Spec.Containers[0].Image != image
	})
}

// settled waits until the owner is ready, and its approvals are spent.
func (op *operator) settled(name string) {
	op.t.Helper()
	op.Eventually("the approvals are spent", func() bool { return op.ready(name).Annotations[reconciler.ApproveAnnotation] == "" })
}

func TestOneApprovalCoversARolloutThatAHookCarriesOut(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		g.Add("rollout", s.Declare(kube.Definition{Name: "rollout", Deploy: func(ctx context.Context, h *kube.Handle) error {
			set := &appsv1.StatefulSet{}
			if err := s.Get(ctx, client.ObjectKey{Name: "db"}, set); err != nil {
				return err
			}
			pods, err := h.Pods(ctx, set)
			for i := range pods {
				if pods[i].Labels[appsv1.StatefulSetRevisionLabel] != set.Status.UpdateRevision {
					return h.Delete(ctx, kube.Desired{Object: &pods[i], Policy: kube.Policy{Adopt: kube.AdoptAlways}})
				}
			}
			return err
		}}), g.Add("db", objectsOf(s, kube.Policy{}, database(o.Spec))))
	}))
	op.create("shop", map[string]string{"image": "db:1", "strategy": "OnDelete"})
	op.ready("shop")
	op.setSpec("shop", "image", "db:2")
	op.await("shop", "RestartHeld")
	assert.Equal(t, "db:1", fixture.Get(op.Env, "db", &appsv1.StatefulSet{}).Spec.Template.Spec.Containers[0].Image)
	op.approve("shop")
	op.Eventually("both pods are replaced", func() bool { return op.podsRun("db:2") })
	op.settled("shop")

	pod := fixture.Get(op.Env, "db-1", &corev1.Pod{})
	fixture.Edit(op.Env, "db", &appsv1.StatefulSet{}, func(set *appsv1.StatefulSet) { set.Spec.Template.Annotations = map[string]string{"by": "hand"} })
	op.await("shop", "RestartHeld: rollout: ")
	assert.Equal(t, pod.UID, fixture.Get(op.Env, "db-1", &corev1.Pod{}).UID, "nobody has approved this template")
}

func TestOutdatedPodsAreReplacedOnlyWhenAllowed(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		g.Add("db", objectsOf(s, kube.Policy{}, database(o.Spec)))
	}))
	op.create("shop", map[string]string{"image": "db:1", "strategy": "OnDelete"})
	op.ready("shop")
	op.setSpec("shop", "image", "db:2")
	op.approve("shop")
	op.settled("shop")

	op.setSpec("shop", "strategy", "RollingUpdate")
	op.await("shop", "RestartHeld")
	assert.EqualValues(t, "OnDelete", fixture.Get(op.Env, "db", &appsv1.StatefulSet{}).Spec.UpdateStrategy.Type)

	require.NoError(t, cp.Client().Delete(t.Context(), fixture.Get(op.Env, "db", &appsv1.StatefulSet{}), client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	op.Eventually("the set is gone", func() bool { return !op.Exists("db", &appsv1.StatefulSet{}) })
	op.setSpec("shop", "poke", "1")
	op.await("shop", "RestartHeld")
	assert.False(t, op.Exists("db", &appsv1.StatefulSet{}), "a new set would replace the orphans")
	assert.True(t, op.podsRun("db:1"))
	op.approve("shop")
	op.Eventually("both pods are replaced", func() bool { return op.podsRun("db:2") })
}

func TestAHookReplacesNoPodWhileRestartsAreHeld(t *testing.T) {
	e := fixture.New(t, cp)
	build := func(s *kube.Scope) *resources.Resources {
		return objectsOf(s, kube.Policy{}, database(map[string]string{"image": "db:1"}))
	}
	e.Deploy(build(e.Scope()))
	set, pod := fixture.Get(e, "db", &appsv1.StatefulSet{}), fixture.Get(e, "db-0", &corev1.Pod{})
	for name, hook := range map[string]func(context.Context, *kube.Handle) error{
		"deletes a pod": func(ctx context.Context, h *kube.Handle) error {
			return h.Delete(ctx, kube.Desired{Object: pod, Policy: kube.Policy{Adopt: kube.AdoptAlways}})
		},
		"patches a pod": func(ctx context.Context, h *kube.Handle) error {
			patched := pod.DeepCopy()
			return h.Patch(ctx, patched, func() { patched.Spec.Containers[0].Image = "db:2" })
		},
		"deletes the workload": func(ctx context.Context, h *kube.Handle) error { return h.Delete(ctx, kube.Desired{Object: set}) },
		"recreates the workload": func(ctx context.Context, h *kube.Handle) error {
			return h.Recreate(ctx, set, func(u *unstructured.Unstructured) {
				assert.NoError(t, unstructured.SetNestedField(u.Object, "b", "spec", "template", "metadata", "annotations", "a"))
			})
		},
	} {
		e.Tap.Reset()
		s := e.Scope(kube.WithRestartGate(func(context.Context, kube.Restart) error { return component.Pending("Closed", "not now") }))
		require.ErrorContains(t, build(s).Do(component.NonBlocking(t.Context()), hook), "not now", name)
		assert.Empty(t, e.Tap.Writes(), name)
	}
}

func TestAReplacementNeedsAnApprovalOfItsOwn(t *testing.T) {
	opts := building(func(g *component.Graph, s *kube.Scope, o *owner) {
		d := deploymentOf("web", o.Spec["image"])
		d.Spec.Template.Labels = map[string]string{"app": "web", o.Spec["image"]: "true"}
		if o.Spec["narrow"] != "" {
			d.Spec.Selector.MatchLabels = d.Spec.Template.Labels
		}
		g.Add("web", objectsOf(s, kube.Policy{Replace: true}, d))
	})
	opts.Restarts.Window = func(o *owner) *reconciler.Window {
		if o.Spec["narrow"] == "" {
			return &reconciler.Window{Schedule: "a typo"}
		}
		return nil
	}
	op := startOperator(t, opts)
	op.create("shop", map[string]string{"image": "one"})
	op.ready("shop")
	op.setSpec("shop", "image", "two")
	op.approve("shop")
	op.await("shop", "until the window is corrected")
	op.setSpec("shop", "narrow", "true")
	op.await("shop", "names the change")
	assert.Equal(t, "one", op.imageOf("web"))
	op.approve("shop")
	op.ready("shop")
	assert.Equal(t, "two", op.imageOf("web"))
}

func TestASidecarThatOnlyLosesAFieldIsHeld(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		backup := corev1.Container{Name: "backup", Image: "backup:1"}
		if o.Spec["verbose"] != "" {
			backup.Args = []string{"--verbose"}
		}
		g.Add("backup", sidecar.New(s, sidecar.Values{
			Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: sidecar.Additions{Containers: []corev1.Container{backup}},
		}))
	}))
	op.Create(fixture.Deployment("", "web"))
	op.create("shop", map[string]string{"verbose": "true"})
	op.ready("shop")
	before := op.template()
	op.setSpec("shop", "verbose", "")
	op.await("shop", "RestartHeld")
	assert.Equal(t, before, op.template())
}

func TestAFirstDeploymentIsFreeOnlyForPodsOfItsOwn(t *testing.T) {
	for name, c := range map[string]struct {
		policy kube.Policy
		// leave, if set, deletes an earlier owner. Otherwise the workload is someone else's.
		leave metav1.DeletionPropagation
	}{
		"an orphaned workload": {leave: metav1.DeletePropagationOrphan},
		"a kept workload":      {policy: kube.Policy{Keep: kube.KeepAlways}, leave: metav1.DeletePropagationBackground},
		"an adopted workload":  {policy: kube.Policy{Adopt: kube.AdoptUnowned}},
	} {
		t.Run(name, func(t *testing.T) {
			op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
				web := g.Add("web", objectsOf(s, c.policy, deploymentOf("web", o.Spec["image"])))
				g.Add("slow", component.Funcs{DeployFunc: func(context.Context) error {
					if o.Spec["slow"] != "" {
						return component.Pending("Slow", "not yet")
					}
					return nil
				}}, web)
			}))
			if c.leave == "" {
				op.Create(deploymentOf("web", "web:1"))
			} else {
				op.create("shop", map[string]string{"image": "web:1"})
				require.NoError(t, cp.Client().Delete(t.Context(), op.ready("shop"), client.PropagationPolicy(c.leave)))
				op.awaitGone("shop")
			}
			op.create("shop", map[string]string{"image": "web:1", "slow": "true"})
			op.await("shop", "Slow")
			op.setSpec("shop", "image", "web:2")
			op.await("shop", "RestartHeld")
			assert.Equal(t, "web:1", op.imageOf("web"))
		})
	}
}

func TestAFirstDeploymentCanBeCorrectedWithoutApproval(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) { g.Add("web", web(s, "web", o.Spec)) }))
	cp.Script(op.Namespace, "web", deploytest.Behavior{Running: true})
	op.create("shop", map[string]string{"image": "web:typo"})
	op.await("shop", "web: ")
	op.setSpec("shop", "image", "web:1")
	op.Eventually("the image is corrected", func() bool { return op.imageOf("web") == "web:1" })
}

func TestANewRunOfADeployedComponentWaitsForAHeldRestart(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		convert := &batchv1.Job{ObjectMeta: fixture.Meta("", "convert"), Spec: batchv1.JobSpec{Template: fixture.Pod(o.Spec["image"])}}
		convert.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
		after := g.Add("after", objectsOf(s, kube.Policy{}, fixture.ConfigMap("scripts"), convert), g.Add("web", web(s, "web", o.Spec)))
		g.Add("last", configMap(s, "last", o.Spec["image"]), after)
	}))
	op.create("shop", map[string]string{"image": "web:1"})
	op.ready("shop")
	op.setSpec("shop", "image", "web:2")
	op.await("shop", "the run waits for the restart of web")
	assert.Equal(t, 1, cp.Runs(op.Namespace, "convert"))
	assert.Equal(t, "web:1", op.value("last"))
	op.approve("shop")
	op.ready("shop")
	assert.Equal(t, 2, cp.Runs(op.Namespace, "convert"))
}

func TestOrphansAreComparedWithTheTemplateThatTheyWereMadeFrom(t *testing.T) {
	for kind, workloadOf := range map[string]func(*appsv1.Deployment) client.Object{
		"Deployment": func(d *appsv1.Deployment) client.Object { return d },
		"StatefulSet": func(d *appsv1.Deployment) client.Object {
			return &appsv1.StatefulSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.StatefulSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
		},
		"DaemonSet": func(d *appsv1.Deployment) client.Object {
			return &appsv1.DaemonSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}}
		},
	} {
		t.Run(kind, func(t *testing.T) {
			op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
				d := deploymentOf("web", "web:1")
				d.Spec.Template.Spec.Containers[0].Args = strings.Fields(o.Spec["args"])
				g.Add("web", objectsOf(s, kube.Policy{}, workloadOf(d)))
			}))
			op.create("shop", map[string]string{"args": "--debug"})
			op.ready("shop")
			op.stop()
			workload := workloadOf(deploymentOf("web", ""))
			require.NoError(t, cp.Client().Delete(t.Context(), fixture.Get(op.Env, "web", workload), client.PropagationPolicy(metav1.DeletePropagationOrphan)))
			op.Eventually("the workload is gone", func() bool { return !op.Exists("web", workload) })
			op.setSpec("shop", "args", "")
			op.start(cp.Config())
			op.await("shop", "RestartHeld")
			assert.False(t, op.Exists("web", workload))
			op.setSpec("shop", "args", "--debug")
			op.ready("shop")
		})
	}
}

func TestAnotherFirstOrdinalIsHeld(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		set := database(o.Spec)
		if o.Spec["shifted"] != "" {
			set.Spec.Ordinals = &appsv1.StatefulSetOrdinals{Start: 1}
		}
		g.Add("db", objectsOf(s, kube.Policy{}, set))
	}))
	op.create("shop", map[string]string{"image": "db:1"})
	op.ready("shop")
	op.setSpec("shop", "shifted", "true")
	op.await("shop", "RestartHeld")
	assert.Nil(t, fixture.Get(op.Env, "db", &appsv1.StatefulSet{}).Spec.Ordinals)
	op.approve("shop")
	op.ready("shop")
	assert.True(t, op.Exists("db-2", &corev1.Pod{}))
}

func TestASpentApprovalRevertsNoEdit(t *testing.T) {
	op := startOperator(t, building(func(g *component.Graph, s *kube.Scope, o *owner) {
		web := g.Add("web", objectsOf(s, kube.Policy{}, deploymentOf("web", o.Spec["image"])))
		g.Add("worker", objectsOf(s, kube.Policy{}, deploymentOf("worker", o.Spec["image"])), web)
	}))
	op.create("shop", map[string]string{"image": "app:1"})
	op.ready("shop")
	op.setSpec("shop", "image", "app:2")
	op.approve("shop")
	op.await("shop", "RestartHeld: worker: ")
	fixture.Edit(op.Env, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "app:1" })
	op.await("shop", "RestartHeld: web: ")
	assert.Equal(t, "app:1", op.imageOf("web"))
	op.approve("shop")
	op.Eventually("the edit is reverted", func() bool { return op.imageOf("web") == "app:2" })
}
