package job

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/kube"
)

// Reference names an object of any kind, as a TypedLocalObjectReference does.
type Reference struct {
	// Group is empty for the core group.
	Group, Kind, Name string
	// Namespace is by default the scope's, and is ignored for a cluster-scoped kind.
	Namespace string
	// Field picks one top-level field, such as "spec". The default is the whole object.
	Field string
}

// Resolve returns what ref names as template data, in the version that the server prefers.
// The scope's owner is enqueued when the object appears or changes.
func Resolve(ctx context.Context, s *kube.Scope, ref Reference) (map[string]any, error) {
	if err := cmp.Or(check.Required("Kind", ref.Kind), check.Required("Name", ref.Name)); err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(schema.GroupVersionKind{Group: ref.Group, Kind: ref.Kind})
	if err := s.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, object); err != nil {
		return nil, err
	}
	if ref.Field == "" {
		return object.Object, nil
	}
	switch field := object.Object[ref.Field].(type) {
	case nil:
		return map[string]any{}, nil
	case map[string]any:
		return field, nil
	default:
		return nil, component.Invalid("Field", "%s of %s %s is not an object", ref.Field, ref.Kind, ref.Name)
	}
}

func (j *Job) data(ctx context.Context) (map[string]any, error) {
	data := map[string]any{}
	maps.Copy(data, j.values.Data)
	for _, key := range slices.Sorted(maps.Keys(j.values.References)) {
		resolved, err := Resolve(ctx, j.scope, j.values.References[key])
		if err != nil {
			return nil, fmt.Errorf("resolve References[%s]: %w", key, err)
		}
		data[key] = resolved
	}
	return data, nil
}
