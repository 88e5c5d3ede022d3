package sidecar_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

// applyApp applies the target as its owner. A container whose name begins with "init" is an init container.
func applyApp(t *testing.T, e *fixture.Env, names string, opts ...client.ApplyOption) string {
	t.Helper()
	spec, labels := coreapply.PodSpec(), map[string]string{"app": "app"}
	for name := range strings.FieldsSeq(names) {
		if c := coreapply.Container().WithName(name).WithImage("app:1"); strings.HasPrefix(name, "init") {
			spec.WithInitContainers(c)
		} else {
			spec.WithContainers(c)
		}
	}
	d := appsapply.Deployment("app", e.Namespace).WithSpec(appsapply.DeploymentSpec().WithSelector(metaapply.LabelSelector().WithMatchLabels(labels)).
		WithTemplate(coreapply.PodTemplateSpec().WithLabels(labels).WithSpec(spec)))
	require.NoError(t, cp.Client().Apply(t.Context(), d, append(opts, client.FieldOwner("gitops"))...))
	if len(opts) == 0 {
		e.Restart() // The cache might not have seen the apply yet.
	}
	var applied []string
	for _, c := range slices.Concat(d.Spec.Template.Spec.InitContainers, d.Spec.Template.Spec.Containers) {
		applied = append(applied, *c.Name)
	}
	return strings.Join(applied, " ")
}

func order(e *fixture.Env) string {
	spec := pod(e).Spec
	return strings.Join(namesOf(slices.Concat(spec.InitContainers, spec.Containers)), " ")
}

func withInit(image string) sidecar.Ensurer {
	return sidecar.Chain(backup(image), sidecar.Additions{InitContainers: []corev1.Container{{Name: "fetch", Image: image}}})
}

func assertAtRest(t *testing.T, e *fixture.Env, ensurer sidecar.Ensurer) {
	t.Helper()
	e.Restart()
	require.NoError(t, inject(e.Scope(), ensurer).Deploy(t.Context()))
	assert.Empty(t, e.Tap.Writes())
}

func TestAdditionsMoveBehindTheWorkloadsNewContainers(t *testing.T) {
	e := fixture.New(t, cp)
	other := func() *sidecar.Sidecar { return inject(e.Cluster.Scope(e.Namespace, "other"), container("log", "x:1")) }
	applyApp(t, e, "init1 app")
	require.NoError(t, inject(e.Scope(), withInit("v1")).Deploy(t.Context()))
	require.NoError(t, other().Deploy(t.Context()))

	require.Equal(t, "init1 fetch init2 backup log web", applyApp(t, e, "init1 init2 web"))
	require.NoError(t, other().Deploy(t.Context()))
	assert.Equal(t, "init1 init2 fetch web backup log", order(e), "one restart serves all components")
	assertAtRest(t, e, withInit("v1"))
	assert.Equal(t, order(e), applyApp(t, e, "init1 init2 web"), "the owner has nothing to undo")

	applyApp(t, e, "init1 app")
	require.NoError(t, inject(e.Scope(), withInit("v2")).Deploy(t.Context()))
	assert.Equal(t, "init1 fetch app backup log", order(e), "the owner can still remove its containers")
}

func TestANewOrderIsARestartOfItsOwn(t *testing.T) {
	e := fixture.New(t, cp)
	var asked, approved string
	deploy := func() error {
		return inject(e.Scope(kube.WithRestartGate(func(_ context.Context, r kube.Restart) error {
			if asked = r.ID; asked != approved {
				return component.Pending("Held", "not approved")
			}
			return nil
		})), backup("v1")).Deploy(component.NonBlocking(t.Context()))
	}
	applyApp(t, e, "app")
	_ = deploy() // This learns the ID.
	approved = asked
	require.NoError(t, deploy())

	applyApp(t, e, "web")
	_ = deploy()
	assert.Equal(t, "backup web", order(e))
	approved = asked
	require.NoError(t, deploy())
	assert.Equal(t, "web backup", order(e))
}

func TestAnAdoptedContainerKeepsItsPlace(t *testing.T) {
	e, template := withApp(t)
	require.NoError(t, backup("v1").Ensure(t.Context(), target, &template))
	slices.Reverse(template.Spec.Containers)
	setPod(e, "old-operator", template)
	before := pod(e)
	require.NoError(t, inject(e.Scope(), backup("v1"), "old-operator").Deploy(t.Context()))
	assertAtRest(t, e, backup("v1"))
	assert.Equal(t, before, pod(e))
}

func TestAWebhookThatDecidesTheOrderIsNotFought(t *testing.T) {
	for want, edit := range map[string]func([]corev1.Container) []corev1.Container{
		"backup web": func(containers []corev1.Container) []corev1.Container {
			return slices.SortedFunc(slices.Values(containers), func(a, b corev1.Container) int { return strings.Compare(a.Name, b.Name) })
		},
		"web backup mesh": func(containers []corev1.Container) []corev1.Container {
			return append(slices.DeleteFunc(containers, func(c corev1.Container) bool { return c.Name == "mesh" }), corev1.Container{Name: "mesh", Image: "mesh:1"})
		},
	} {
		t.Run(want, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Admit("apps", "deployments", func(_ context.Context, request admission.Request) admission.Response {
				var d appsv1.Deployment
				assert.NoError(t, json.Unmarshal(request.Object.Raw, &d))
				d.Spec.Template.Spec.Containers = edit(d.Spec.Template.Spec.Containers)
				edited, err := json.Marshal(d)
				assert.NoError(t, err)
				return admission.PatchResponseFromRaw(request.Object.Raw, edited)
			})
			e.Eventually("the webhook is called", func() bool { return applyApp(t, e, "web app", client.DryRunAll) != "web app" })
			applyApp(t, e, "web")
			require.NoError(t, inject(e.Scope(), backup("v1")).Deploy(t.Context()))
			assert.Equal(t, want, order(e))
			assertAtRest(t, e, backup("v1"))
		})
	}
}

func TestAtAdmissionAdditionsMoveBehindNewContainers(t *testing.T) {
	e := fixture.New(t, cp)
	e.Admit("apps", "deployments", webhook.Handler{Ensurer: withInit("v1")}.Handle)
	e.Eventually("the webhook is called", func() bool { return applyApp(t, e, "app", client.DryRunAll) != "app" })
	assert.Equal(t, "init1 fetch app backup", applyApp(t, e, "init1 app"))
	for range 2 {
		assert.Equal(t, "init1 init2 fetch web backup", applyApp(t, e, "init1 init2 web"))
	}
}
