package fields_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/structured-merge-diff/v6/schema"

	"github.com/deploykit/deploykit/internal/fields"
)

// unlisted are the keyed lists that the table lacks. The server allows neither ephemeral containers nor owner references
// in a pod template's spec. The markers of injections store eviction responders as one value.
var unlisted = []string{"ephemeralContainers", "ownerReferences", "evictionResponders"}

func TestListKeysAreThoseOfClientGo(t *testing.T) {
	typed, err := applyconfigurations.NewTypeConverter(scheme.Scheme).ObjectToTyped(&unstructured.Unstructured{Object: deployment(t, 0)})
	require.NoError(t, err)

	checked := 0
	var walk func(name string, ref schema.TypeRef)
	walk = func(name string, ref schema.TypeRef) {
		switch atom, _ := typed.Schema().Resolve(ref); {
		case atom.Scalar != nil:
		case atom.Map != nil && atom.Map.ElementRelationship != schema.Atomic:
			for _, field := range atom.Fields {
				walk(field.Name, field.Type)
			}
		case atom.List != nil && len(atom.Keys) == 0:
			assert.False(t, fields.IsKeyed(name), name)
		case atom.List != nil && !slices.Contains(unlisted, name):
			itemType, _ := typed.Schema().Resolve(atom.List.ElementType)
			item, key := fields.Map{}, fields.Key{}
			for _, field := range itemType.Fields {
				item[field.Name] = "x"
			}
			for _, field := range atom.Keys {
				key[field] = "x"
			}
			assert.Equal(t, key, fields.KeyOf(name, item), name)
			checked++
			walk("", atom.List.ElementType)
		}
	}
	for _, root := range []string{"io.k8s.api.core.v1.PodSpec", "io.k8s.api.core.v1.ServiceSpec"} {
		walk("", schema.TypeRef{NamedType: &root})
	}
	assert.NotZero(t, checked)
}
