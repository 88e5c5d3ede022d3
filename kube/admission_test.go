package kube_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// moveServicesToPort81 puts a webhook in front of the namespace's Services.
func moveServicesToPort81(t *testing.T, e *fixture.Env) {
	t.Helper()
	e.Admit("", "services", func(context.Context, admission.Request) admission.Response {
		return admission.Patched("", webhook.JSONPatchOp{Operation: "replace", Path: "/spec/ports/0/targetPort", Value: 81})
	})
	e.Eventually("the server calls the webhook", func() bool {
		probe := service(corev1.ServicePort{Port: 80})
		probe.Namespace = e.Namespace
		return cp.Client().Create(t.Context(), probe, client.DryRunAll) == nil && probe.Spec.Ports[0].TargetPort.IntVal == 81
	})
}

func TestWhatAWebhookRewritesIsAppliedAgainOnlyIfMoreThanItsStatusChanges(t *testing.T) {
	e := fixture.New(t, cp)
	moveServicesToPort81(t, e)
	writesAfter := func(change client.Object) int {
		e.Eventually("the watch has the change", func() bool { return change == nil || versionSeen(t, e) == change.GetResourceVersion() })
		e.Tap.Reset()
		e.Deploy(set(e.Scope(kube.WithoutRecord()), service(corev1.ServicePort{Name: "web", Port: 80, TargetPort: intstr.FromInt32(80)})))
		return len(e.Tap.Writes())
	}
	assert.Equal(t, 1, writesAfter(nil))
	assert.Zero(t, writesAfter(nil))

	live := fixture.Get(e, "web", &corev1.Service{})
	meta.SetStatusCondition(&live.Status.Conditions, metav1.Condition{Type: "Seen", Status: metav1.ConditionTrue, Reason: "Test"})
	require.NoError(t, cp.Client().Status().Update(t.Context(), live))
	assert.Zero(t, writesAfter(live))

	fixture.Edit(e, "web", live, func(s *corev1.Service) { s.Spec.Ports[0].Name = "edited" })
	assert.Positive(t, writesAfter(live))
	assert.Equal(t, "web", fixture.Get(e, "web", live).Spec.Ports[0].Name)
}

// versionSeen returns the version of the Service that a Deploy would read.
func versionSeen(t *testing.T, e *fixture.Env) string {
	t.Helper()
	live := service()
	assert.NoError(t, set(e.Scope()).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
		_, err := h.Get(ctx, live)
		return err
	}))
	return live.ResourceVersion
}

func TestAnObjectGetsItsAnchorWithoutAnApply(t *testing.T) {
	e := fixture.New(t, cp)
	moveServicesToPort81(t, e)
	o := owner(e)
	deploy := func(policy kube.Policy, opts ...kube.ScopeOption) []metav1.OwnerReference {
		e.Restart()
		e.Deploy(setWith(e.Cluster.ScopeFor(o, opts...), policy, service(corev1.ServicePort{Name: "web", Port: 80, TargetPort: intstr.FromInt32(80)})))
		return fixture.Get(e, "web", &corev1.Service{}).OwnerReferences
	}
	require.Len(t, deploy(kube.Policy{}), 1)
	require.Len(t, deploy(kube.Policy{}, fixture.WithRecordFinalizer), 2)
	for _, entry := range fixture.Get(e, "web", &corev1.Service{}).ManagedFields {
		assert.Equal(t, entry.Operation == metav1.ManagedFieldsOperationUpdate, strings.Contains(entry.FieldsV1.GetRawString(), string(fixture.Get(e, "web", &corev1.Service{}).OwnerReferences[1].UID)))
	}
	deploy(kube.Policy{}, fixture.WithRecordFinalizer)
	assert.Empty(t, e.Tap.Writes())
	assert.Empty(t, deploy(kube.Policy{Keep: kube.KeepAlways}, fixture.WithRecordFinalizer))

	require.Len(t, deploy(kube.Policy{}, fixture.WithRecordFinalizer), 2)
	deploy(kube.Policy{}, fixture.WithRecordFinalizer)
	assert.Empty(t, e.Tap.Writes(), "also when an apply has set the reference")
}
