package deploytest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/deploykit/deploykit/deploytest"
)

const (
	holdDeletion    = `{"metadata":{"finalizers":["example.com/hold"]}}`
	releaseDeletion = `{"metadata":{"finalizers":null}}`
)

func createOwned[T client.Object](t *testing.T, obj T, owners ...client.Object) T {
	t.Helper()
	for _, owner := range owners {
		gvk, err := cp.Client().GroupVersionKindFor(owner)
		require.NoError(t, err)
		ref := metav1.NewControllerRef(owner, gvk)
		ref.Controller = nil
		obj.SetOwnerReferences(append(obj.GetOwnerReferences(), *ref))
	}
	return create(t, obj)
}

func remove(t *testing.T, obj client.Object, policy metav1.DeletionPropagation) {
	t.Helper()
	require.NoError(t, cp.Client().Delete(t.Context(), obj, client.PropagationPolicy(policy)))
}

func TestBackgroundDeletionCascadesOnceAllOwnersAreGone(t *testing.T) {
	ns := cp.Namespace(t)
	first, second := create(t, configMap(ns, "first")), create(t, configMap(ns, "second"))
	cp.Script(ns, "task", deploytest.Behavior{Running: true})
	job := createOwned(t, newJob(ns), first, second)
	await(t, job, func() bool { return job.Status.Active == 1 })
	pod := onlyPod(t, job)

	remove(t, first, metav1.DeletePropagationBackground)
	await(t, job, func() bool { return len(job.OwnerReferences) == 1 })
	remove(t, second, metav1.DeletePropagationBackground)
	awaitGone(t, job)
	awaitGone(t, pod)
}

func TestForegroundDeletionWaitsForGrandchildren(t *testing.T) {
	ns := cp.Namespace(t)
	owner := create(t, configMap(ns, "owner"))
	child := createOwned(t, configMap(ns, "child"), owner)
	grandchild := createOwned(t, configMap(ns, "grandchild"), child)
	patch(t, grandchild, holdDeletion)

	remove(t, owner, metav1.DeletePropagationForeground)
	await(t, grandchild, func() bool { return grandchild.DeletionTimestamp != nil })
	assert.True(t, exists(t, owner))

	patch(t, grandchild, releaseDeletion)
	awaitGone(t, owner)
	assert.False(t, exists(t, child))
}

func TestOrphansStay(t *testing.T) {
	ns := cp.Namespace(t)
	owner := create(t, configMap(ns, "owner"))
	createOwned(t, &corev1.Secret{ObjectMeta: named(ns, "child")}, owner)
	remove(t, owner, metav1.DeletePropagationOrphan)
	awaitGone(t, owner)

	child := &corev1.Secret{ObjectMeta: named(ns, "child")}
	require.True(t, exists(t, child))
	assert.Empty(t, child.OwnerReferences)
}

func TestInvalidOwnerReferences(t *testing.T) {
	owner := create(t, configMap(cp.Namespace(t), "owner"))
	clusterScoped := createOwned(t, &rbacv1.ClusterRole{ObjectMeta: named("", owner.Namespace)}, owner)
	awaitGone(t, createOwned(t, configMap(cp.Namespace(t), "elsewhere"), owner))

	sibling := createOwned(t, configMap(owner.Namespace, "sibling"), owner)
	remove(t, owner, metav1.DeletePropagationBackground)
	awaitGone(t, sibling)
	assert.True(t, exists(t, clusterScoped))
}

func widgetCRD(group string) *apiextensionsv1.CustomResourceDefinition {
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: named("", "widgets."+group), Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: group,
		Scope: apiextensionsv1.NamespaceScoped,
		Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "widgets", Kind: "Widget"},
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
			Name: "v1", Served: true, Storage: true,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}},
		}},
	}}
}

func newWidget(group, namespace, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": group + "/v1", "kind": "Widget", "metadata": map[string]any{"namespace": namespace, "name": name},
	}}
}

func TestKindsInstalledLaterAreCollected(t *testing.T) {
	ns := cp.Namespace(t)
	group := ns + ".example.com"
	crd := widgetCRD(group)
	_, err := envtest.InstallCRDs(cp.Config(), envtest.CRDInstallOptions{CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}})
	require.NoError(t, err)
	widget := func(name string) *unstructured.Unstructured { return newWidget(group, ns, name) }

	owner := create(t, configMap(ns, "owner"))
	leaf := createOwned(t, configMap(ns, "leaf"), createOwned(t, widget("owned"), owner))
	remove(t, owner, metav1.DeletePropagationBackground)
	awaitGone(t, leaf)

	leaf = createOwned(t, configMap(ns, "leaf"), create(t, widget("free")))
	remove(t, crd, metav1.DeletePropagationBackground)
	awaitGone(t, leaf)
}

func TestDeletedNamespaceIsEmptiedBeforeItGoes(t *testing.T) {
	ns := &corev1.Namespace{ObjectMeta: named("", cp.Namespace(t))}
	job, claim := create(t, newJob(ns.Name)), create(t, newClaim(ns.Name, "missing"))
	held := create(t, configMap(ns.Name, "held"))
	patch(t, held, holdDeletion)

	remove(t, ns, metav1.DeletePropagationBackground)
	awaitGone(t, job)
	awaitGone(t, claim)
	assert.True(t, exists(t, ns))

	patch(t, held, releaseDeletion)
	awaitGone(t, ns)
}
