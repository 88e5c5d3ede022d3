package statefulset_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// delayAdoption has the server refuse a new owner for anything in the namespace, which makes a controller as slow as
// the test likes. It returns the function that ends this.
func delayAdoption(t *testing.T, e *fixture.Env) (allow func()) {
	t.Helper()
	ctx, c, name := t.Context(), cp.Client(), e.Namespace
	require.NoError(t, c.Create(ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: fixture.Meta("", name), Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"pods", "replicasets", "serviceaccounts"}},
			}}},
		},
		Validations: []admissionv1.Validation{{Expression: "has(oldObject.metadata.ownerReferences) || !has(object.metadata.ownerReferences)"}},
	}}))
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: fixture.Meta("", name), Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	require.NoError(t, c.Create(ctx, binding))
	adopt := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"Pod","name":"a","uid":"1"}]}}`))
	e.Eventually("the policy is loaded", func() bool {
		return apierrors.IsInvalid(c.Patch(ctx, &corev1.ServiceAccount{ObjectMeta: fixture.Meta(name, "default")}, adopt, client.DryRunAll))
	})
	return func() { require.NoError(t, c.Delete(ctx, binding)) }
}

// requireAwaitsAdoption repeats a verb until it has nothing left to do but to wait for the controller.
func requireAwaitsAdoption(t *testing.T, e *fixture.Env, verb func(context.Context) error, dependant string) {
	t.Helper()
	var err error
	e.Eventually("the old workload is gone", func() bool {
		err = verb(component.NonBlocking(t.Context()))
		pending, isPending := component.AsPending(err)
		return !isPending || pending.Reason != "Terminating"
	})
	pending, isPending := component.AsPending(err)
	require.True(t, isPending, "%v", err)
	assert.Equal(t, "Adopting", pending.Reason)
	assert.Contains(t, pending.Message, dependant)
}

func awaitNoPod(t *testing.T, e *fixture.Env) {
	t.Helper()
	e.EventuallyWithT(func(c *assert.CollectT) {
		var pods corev1.PodList
		require.NoError(c, cp.Client().List(t.Context(), &pods, client.InNamespace(e.Namespace)))
		assert.Empty(c, pods.Items)
	})
}

func TestDestroyInTheMiddleOfAGrowthLeavesNoPod(t *testing.T) {
	for name, remove := range map[string]func(context.Context, *fixture.Env) error{
		"destroy": func(ctx context.Context, e *fixture.Env) error {
			return build(e.Scope(), members(1, "2Gi")).Destroy(ctx)
		},
		"teardown": func(ctx context.Context, e *fixture.Env) error {
			seen, err := e.Scope().Destroy(ctx)
			if err == nil && !seen.Done {
				return &component.PendingError{Observation: seen}
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			interruptGrowth(t, e)
			allow := delayAdoption(t, e)
			for range 2 { // The second process finds the set created.
				e.Restart()
				requireAwaitsAdoption(t, e, func(ctx context.Context) error { return remove(ctx, e) }, "Pod db-0")
			}
			allow()
			e.EventuallyWithT(func(c *assert.CollectT) { assert.NoError(c, remove(t.Context(), e)) })
			awaitNoPod(t, e)
		})
	}
}

// web is a Deployment that is created again with change, if there is one.
func web(e *fixture.Env, change func(*unstructured.Unstructured)) *kube.Component {
	objects := kube.Policy{}.For(fixture.Deployment("", "web"))
	return e.Scope().Declare(kube.Definition{Name: "web", Objects: objects, Deploy: func(ctx context.Context, h *kube.Handle) error {
		if change == nil {
			return h.Apply(ctx, objects...)
		}
		return h.Recreate(ctx, &appsv1.Deployment{ObjectMeta: fixture.Meta("", "web")}, change)
	}})
}

func TestDestroyAfterACrashInARecreationLeavesNoPod(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(web(e, nil))
	allow := delayAdoption(t, e)
	require.ErrorContains(t, web(e, func(*unstructured.Unstructured) {}).Deploy(component.NonBlocking(t.Context())), "is being deleted")
	e.Restart()
	requireAwaitsAdoption(t, e, web(e, nil).Destroy, "ReplicaSet web-")
	allow()
	e.Destroy(web(e, nil))
	awaitNoPod(t, e)
	assert.Empty(t, copies(t, e))
}

func TestARecreationThatWouldNotAdoptThePodsIsRefused(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(web(e, nil))
	e.Tap.Reset()
	err := web(e, func(u *unstructured.Unstructured) {
		other := map[string]string{"app": "other"}
		assert.NoError(t, unstructured.SetNestedStringMap(u.Object, other, "spec", "selector", "matchLabels"))
		assert.NoError(t, unstructured.SetNestedStringMap(u.Object, other, "spec", "template", "metadata", "labels"))
	}).Deploy(t.Context())
	assert.ErrorContains(t, err, "use Policy.Replace")
	assert.True(t, component.IsTerminal(err))
	assert.Empty(t, e.Tap.Writes())
}
