// Package objecttest builds objects for the engine's tests that need no server.
package objecttest

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// Identity returns the component "set" of the Database ns/<owner>, whose scope has the key "op/example.com/Database/ns/<owner>/".
func Identity(owner string) ownership.Identity {
	key := ownership.ScopeKey{
		Operator: "op", OwnerKind: schema.GroupKind{Group: "example.com", Kind: "Database"},
		NamespacedName: types.NamespacedName{Namespace: "ns", Name: owner},
	}
	reference := &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: owner, UID: "uid", Controller: new(true)}
	return ownership.Identity{Scope: ownership.NewScope(key, reference), Component: "set"}
}

// Parse returns the object in a YAML document.
func Parse(t testing.TB, text string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &u.Object))
	return u
}

// Live is Parse for an object on the server. It returns nil for an empty text.
func Live(t testing.TB, text string) *object.Live {
	t.Helper()
	if text == "" {
		return nil
	}
	return object.NewLive(Parse(t, text))
}

// Ref names u.
func Ref(u *unstructured.Unstructured) object.Ref {
	return object.Ref{GroupVersionKind: u.GroupVersionKind(), NamespacedName: client.ObjectKeyFromObject(u)}
}
