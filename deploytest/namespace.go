package deploytest

import (
	"context"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Namespace creates a namespace and returns its name. It is not deleted when the
// test ends, which would only take time from the next one.
func (cp *ControlPlane) Namespace(t testing.TB) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := cp.client.Create(t.Context(), namespace); err != nil {
		t.Fatalf("create namespace: %v", err)
	}
	if cp.manager != nil {
		// Admission refuses Pods until the namespace has its default account.
		account := types.NamespacedName{Namespace: namespace.Name, Name: "default"}
		if err := retryUntilNil(t.Context(), func(ctx context.Context) error { return cp.client.Get(ctx, account, &corev1.ServiceAccount{}) }); err != nil {
			t.Fatalf("wait for the default ServiceAccount: %v", err)
		}
	}
	return namespace.Name
}

// syncNamespace empties a deleted namespace, and then lets it go.
func (s *standIns) syncNamespace(ctx context.Context, key types.NamespacedName) error {
	namespace := &corev1.Namespace{}
	if err := s.client.Get(ctx, key, namespace); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	ours := slices.Index(namespace.Spec.Finalizers, corev1.FinalizerKubernetes)
	if namespace.DeletionTimestamp == nil || ours < 0 {
		s.dyingNamespaces.remove(key)
		return nil
	}

	s.dyingNamespaces.add(key)
	contents, err := s.index.listLive(ctx, key.Name)
	if err != nil {
		return err
	}
	if len(contents) == 0 {
		namespace.Spec.Finalizers = slices.Delete(namespace.Spec.Finalizers, ours, ours+1)
		return s.client.SubResource("finalize").Update(ctx, namespace)
	}
	opts := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	for _, obj := range contents {
		if obj.DeletionTimestamp != nil {
			continue
		}
		if err := s.index.clientFor(obj.resource, key.Name).Delete(ctx, obj.Name, opts); client.IgnoreNotFound(err) != nil {
			return err
		}
		// A watch that is only just starting would not report this deletion.
		s.enqueue(namespaceKind, key)
	}
	return nil
}
