package sidecar_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
)

var target = sidecar.Workload{Kind: "Deployment", Name: "app"}

func container(name, image string) sidecar.Ensurer {
	return sidecar.Chain(
		sidecar.Additions{
			Containers:            []corev1.Container{{Name: name, Image: image, Ports: []corev1.ContainerPort{{ContainerPort: 9000}}}},
			Volumes:               []corev1.Volume{{Name: "credentials", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "s"}}}},
			ShareProcessNamespace: true,
		},
		sidecar.Mirror{Into: name})
}

func backup(image string) sidecar.Ensurer { return container("backup", image) }

func inject(s *kube.Scope, ensurer sidecar.Ensurer, adoptFrom ...string) *sidecar.Sidecar {
	return sidecar.New(s, sidecar.Values{Target: target, Ensurer: ensurer, Policy: kube.Policy{AdoptFrom: adoptFrom}})
}

// withApp returns an Env with the target in it, and the target's pod template as it began.
func withApp(t *testing.T) (*fixture.Env, corev1.PodTemplateSpec) {
	t.Helper()
	e := fixture.New(t, cp)
	e.Create(fixture.Deployment("", "app"))
	awaitRollout(e)
	return e, pod(e)
}

// awaitRollout is for tests that count writes: each status update during a rollout can cost a conflict and a retry.
func awaitRollout(e *fixture.Env) {
	e.Eventually("the target has rolled out", func() bool {
		d := &appsv1.Deployment{}
		return e.Exists("app", d) && d.Status.ObservedGeneration == d.Generation &&
			d.Status.Replicas == 1 && d.Status.UpdatedReplicas == 1 && d.Status.AvailableReplicas == 1
	})
}

func pod(e *fixture.Env) corev1.PodTemplateSpec {
	return fixture.Get(e, "app", &appsv1.Deployment{}).Spec.Template
}

func setPod(e *fixture.Env, manager string, template corev1.PodTemplateSpec) {
	fixture.EditAs(e, manager, "app", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Template = template })
}

func namesOf(containers []corev1.Container) (names []string) {
	for _, c := range containers {
		names = append(names, c.Name)
	}
	return names
}

func TestATargetDeletedBetweenReadAndWriteIsNotCreated(t *testing.T) {
	e, _ := withApp(t)
	e.Tap.Before(2, func() { e.Delete("app", &appsv1.Deployment{}) })
	assert.True(t, apierrors.IsNotFound(inject(e.Scope(), backup("backup:1")).Deploy(t.Context())))
	assert.False(t, e.Exists("app", &appsv1.Deployment{}))
	e.Destroy(inject(e.Scope(), backup("backup:1")))
}

func TestAStrangersContainerOfTheSameNameIsNeverTouched(t *testing.T) {
	for _, image := range []string{"theirs:1", "backup:1"} {
		t.Run(image, func(t *testing.T) {
			e, template := withApp(t)
			template.Spec.Containers = append(template.Spec.Containers, corev1.Container{Name: "backup", Image: image})
			setPod(e, "someone", template)
			theirs := pod(e)

			c := inject(e.Scope(), backup("backup:1"), "another-operator")
			err := c.Deploy(t.Context())
			assert.ErrorIs(t, err, component.ErrNotOurs)
			assert.ErrorContains(t, err, `containers[name="backup"]`)
			e.Destroy(c)
			assert.Equal(t, theirs, pod(e))
		})
	}
}

func TestTwoOwnersLeaveOneAfterTheOther(t *testing.T) {
	e, original := withApp(t)
	of := func(owner string) *sidecar.Sidecar {
		return inject(e.Cluster.Scope(e.Namespace, owner), sidecar.Chain(container(owner, "x:1"), sidecar.Extension{Env: []corev1.EnvVar{{Name: strings.ToUpper(owner)}}}))
	}
	e.Deploy(of("a"))
	e.Deploy(of("b"))
	e.Restart()
	e.Deploy(of("a"))
	e.Deploy(of("b"))
	assert.Empty(t, e.Tap.Writes())
	assert.ErrorIs(t, inject(e.Scope(), container("a", "x:2")).Deploy(t.Context()), component.ErrNotOurs)

	e.Destroy(of("a"))
	left := pod(e).Spec
	assert.Equal(t, []string{"app", "b"}, namesOf(left.Containers))
	assert.Equal(t, []corev1.EnvVar{{Name: "B"}}, left.Containers[0].Env)
	assert.True(t, *left.ShareProcessNamespace)
	assert.Len(t, left.Volumes, 2)
	e.Destroy(of("b"))
	assert.Equal(t, original, pod(e))
}

func TestAnImageIsUpdatedAndADroppedTargetIsPruned(t *testing.T) {
	e, original := withApp(t)
	e.Deploy(inject(e.Scope(), backup("backup:1")))
	plan, err := inject(e.Scope(), backup("backup:2")).Plan(t.Context())
	require.NoError(t, err)
	require.Len(t, plan, 1)
	assert.Equal(t, `~ spec.template.spec.containers[name="backup"].image: "backup:1" -> "backup:2"`+"\n", plan[0].Diff)

	e.Deploy(inject(e.Scope(), backup("backup:2")))
	assert.Equal(t, "backup:2", pod(e).Spec.Containers[1].Image)
	seen, err := e.Scope().Prune(t.Context())
	require.NoError(t, err)
	assert.True(t, seen.Done)
	assert.Equal(t, original, pod(e))
	for _, request := range e.Tap.Requests() {
		assert.NotContains(t, request.Path, "replicasets")
	}
}

func TestEveryKindOfWorkloadIsServedAndANamesakeIsNot(t *testing.T) {
	e := fixture.New(t, cp)
	elsewhere := fixture.NewSerial(t, cp)
	elsewhere.Create(fixture.Deployment("", "app"))
	untouched := pod(elsewhere)

	d := fixture.Deployment("", "app")
	d.Spec.Selector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: metav1.LabelSelectorOpExists}}}
	sts := &appsv1.StatefulSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.StatefulSetSpec{Selector: d.Spec.Selector, Template: *d.Spec.Template.DeepCopy()}}
	ds := &appsv1.DaemonSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.DaemonSetSpec{Selector: d.Spec.Selector, Template: *d.Spec.Template.DeepCopy()}}
	for kind, c := range map[string]struct {
		object   client.Object
		template *corev1.PodTemplateSpec
	}{"Deployment": {d, &d.Spec.Template}, "StatefulSet": {sts, &sts.Spec.Template}, "DaemonSet": {ds, &ds.Spec.Template}} {
		e.Create(c.object)
		injected := sidecar.New(e.Scope(), sidecar.Values{Target: sidecar.Workload{Kind: kind, Name: "app"}, Ensurer: backup("backup:1")})
		e.Deploy(injected)
		fixture.Get(e, "app", c.object)
		assert.Len(t, c.template.Spec.Containers, 2, kind)
		e.Move(injected)
		fixture.Get(e, "app", c.object)
		assert.Len(t, c.template.Spec.Containers, 1, kind)
	}
	assert.Equal(t, untouched, pod(elsewhere))
}

func TestAnEarlierOperatorsContainerIsAdoptedWithoutARestart(t *testing.T) {
	for n := range 4 {
		t.Run(fmt.Sprint("crash before write ", n+1), func(t *testing.T) {
			e, original := withApp(t)
			template := *original.DeepCopy()
			require.NoError(t, backup("backup:1").Ensure(t.Context(), target, &template))
			setPod(e, "old-operator", template)
			awaitRollout(e)
			before := pod(e)

			e.Tap.CrashBefore(n + 1)
			err := inject(e.Scope(), backup("backup:1"), "old-operator").Deploy(t.Context())
			assert.Equal(t, n < 3, err != nil, "adopting takes three writes")
			assert.Equal(t, before, pod(e))
			e.Restart()
			e.Deploy(inject(e.Scope(), backup("backup:1"), "old-operator"))
			assert.Equal(t, before, pod(e))

			e.Deploy(inject(e.Scope(), backup("backup:2")))
			e.Destroy(inject(e.Scope(), backup("backup:2")))
			assert.Equal(t, original, pod(e))
		})
	}
}

func TestAdditionsStayOursWhenTheServerHasForgottenThat(t *testing.T) {
	for name, forget := range map[string]func(*fixture.Env, corev1.PodTemplateSpec){
		"the owner restores a saved spec": func(e *fixture.Env, original corev1.PodTemplateSpec) {
			saved := pod(e)
			setPod(e, "owner", original)
			setPod(e, "owner", saved)
		},
		"managedFields are reset": func(e *fixture.Env, _ corev1.PodTemplateSpec) {
			fixture.Edit(e, "app", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.ManagedFields = []metav1.ManagedFieldsEntry{{}} })
		},
		"our annotation is removed": func(e *fixture.Env, _ corev1.PodTemplateSpec) {
			fixture.Edit(e, "app", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Annotations = nil })
		},
	} {
		for _, update := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", update: ", update), func(t *testing.T) {
				e, original := withApp(t)
				e.Deploy(inject(e.Scope(), backup("backup:1")))
				forget(e, original)
				e.Restart()
				if update {
					e.Deploy(inject(e.Scope(), backup("backup:2")))
					assert.Equal(t, "backup:2", pod(e).Spec.Containers[1].Image)
				}
				e.Destroy(inject(e.Scope(), backup("backup:1")))
				assert.Equal(t, original, pod(e))
			})
		}
	}
}

func TestAValueThatTheOwnerHasSetIsAConflictThatNamesThem(t *testing.T) {
	e, template := withApp(t)
	template.Spec.ShareProcessNamespace = new(false)
	setPod(e, "helm", template)
	err := inject(e.Scope(), backup("backup:1")).Deploy(t.Context())
	assert.ErrorIs(t, err, component.ErrNotOurs)
	assert.ErrorContains(t, err, `"helm"`)
	assert.Equal(t, template, pod(e))
}

func TestASidecarThatWouldBreakPodSecurityIsRefused(t *testing.T) {
	e, template := withApp(t)
	template.Spec.Containers[0].SecurityContext = sidecar.Restricted()
	setPod(e, "someone", template)
	fixture.Edit(e, e.Namespace, &corev1.Namespace{}, func(n *corev1.Namespace) { n.Labels["pod-security.kubernetes.io/enforce"] = "restricted" })
	needs, err := inject(e.Scope(), backup("backup:1")).Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))

	assert.ErrorContains(t, inject(e.Scope(), backup("backup:1")).Deploy(t.Context()), "allowPrivilegeEscalation")
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(inject(e.Scope(), sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1", SecurityContext: sidecar.Restricted()}}}))
	assert.NoError(t, cp.Client().Create(t.Context(), &corev1.Pod{ObjectMeta: fixture.Meta(e.Namespace, "p"), Spec: pod(e).Spec}, client.DryRunAll))

	fixture.Edit(e, e.Namespace, &corev1.Namespace{}, func(n *corev1.Namespace) { n.Labels["pod-security.kubernetes.io/enforce"] = "baseline" })
	e.Deploy(inject(e.Scope(), backup("backup:1")))
}

func TestPodsThatCouldNotComeBackAreNotRestarted(t *testing.T) {
	e, _ := withApp(t)
	fixture.Edit(e, e.Namespace, &corev1.Namespace{}, func(n *corev1.Namespace) { n.Labels["pod-security.kubernetes.io/enforce"] = "restricted" })
	compliant := sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1", SecurityContext: sidecar.Restricted()}}}
	assert.ErrorContains(t, inject(e.Scope(), compliant).Deploy(t.Context()), `container "app"`)

	// Without the right to read the namespace, only a change that lowers the level is refused.
	e.RestartAs(cp.User(t, e.Namespace, fixture.Rule("apps", "*", "*"), fixture.Rule("", "configmaps", "*")))
	privileged := sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "x", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}}}}
	assert.ErrorContains(t, inject(e.Scope(), privileged).Deploy(t.Context()), `cannot get resource "namespaces"`)
	assert.NoError(t, inject(e.Scope(), compliant).Deploy(t.Context()))
}

func TestAChangeThatKeepsBeingRevertedBacksOffAsContested(t *testing.T) {
	e, original := withApp(t)
	clock := clocktesting.NewFakeClock(time.Now())
	e.Options.Clock = clock
	e.Restart()
	revertAndStep := func() component.NodeStatus {
		setPod(e, "gitops", original)
		c, g := inject(e.Scope(), backup("backup:1")), component.NewGraph()
		e.Until(c, component.Ready, "Reverted")
		g.Add("sidecar", c)
		report, _ := g.Step(t.Context())
		return report.Nodes[0]
	}
	e.Deploy(inject(e.Scope(), backup("backup:1")))
	for range 3 {
		require.NoError(t, revertAndStep().Err)
		assert.Len(t, pod(e).Spec.Containers, 2)
	}

	for _, pause := range []time.Duration{time.Minute, 2 * time.Minute} {
		status := revertAndStep()
		assert.ErrorIs(t, status.Err, kube.ErrContested)
		assert.Equal(t, "Contested", status.Reason)
		assert.Equal(t, pause, status.RetryAfter)
		assert.Equal(t, original, pod(e))
		clock.Step(pause)
		e.Deploy(inject(e.Scope(), backup("backup:1")))
	}
	clock.Step(time.Hour)
	assert.NoError(t, revertAndStep().Err, "a change that has stood for long starts the count again")
}

func TestOneTargetInTroubleHoldsUpNothingElse(t *testing.T) {
	e := fixture.New(t, cp)
	targets := []string{"good", "crashing", "missing"}
	step := func() component.Report {
		s, g := e.Scope(), component.NewGraph()
		for _, name := range targets {
			g.Add(name, sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: name}, Ensurer: backup("backup:1")}))
		}
		g.Add("schedule", cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "@daily", Pod: fixture.Pod("backup:1")}))
		report, _ := g.Step(t.Context())
		return report
	}
	cp.Script(e.Namespace, "crashing", deploytest.Behavior{ExitCode: 1})
	for _, name := range targets[:2] {
		e.Create(fixture.Deployment("", name))
	}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		report := step()
		var phases []component.Phase
		for _, node := range report.Nodes {
			phases = append(phases, node.Phase)
		}
		assert.Equal(t, []component.Phase{component.Done, component.Waiting, component.Failed, component.Done}, phases)
		assert.Equal(t, "CrashLoopBackOff", report.Nodes[1].Reason)
		assert.False(t, report.Done, "so nothing is pruned")
	}, time.Minute, 10*time.Millisecond)
	assert.Len(t, fixture.Get(e, "crashing", &appsv1.Deployment{}).Spec.Template.Spec.Containers, 2)
}
