// Package drift edits the fields that an operator owns, as someone else.
package drift

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
)

// Manager is the field manager of the edits.
const Manager = "someone"

// Target is the object to edit.
type Target struct {
	API  dynamic.ResourceInterface
	Name string
}

// Edit gives the field another value. It returns nil if the server accepts none.
func (t Target) Edit(ctx context.Context, f Leaf) (*unstructured.Unstructured, error) {
	if f.mayBePlaceholder {
		if defaulted, err := t.patch(ctx, "remove", f, metav1.DryRunAll); err != nil || defaulted != nil && f.IsIn(defaulted) {
			return nil, err
		}
	}
	for _, value := range otherValues(f.value) {
		if edited, err := t.patch(ctx, "replace", Leaf{Path: f.Path, value: value}); edited != nil || err != nil {
			return edited, err
		}
	}
	return nil, nil
}

// CanUndo reports whether the server would let anyone put the field's value back.
func (t Target) CanUndo(ctx context.Context, f Leaf) (bool, error) {
	undone, err := t.patch(ctx, "replace", f, metav1.DryRunAll)
	return undone != nil, err
}

// otherValues returns JSON values that may be valid in place of value.
func otherValues(value any) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value}
	case int64:
		return []any{value + 1}
	case float64:
		return []any{value + 1}
	case string:
		// For free text or a name, for a quantity or a duration, for bytes, and for a schedule.
		return []any{value + "-drifted", "1" + value, base64.StdEncoding.EncodeToString([]byte("drifted")), "@yearly"}
	default:
		return nil
	}
}

// patch sends one JSON patch operation. It returns the result, or nil if the server refuses.
func (t Target) patch(ctx context.Context, operation string, f Leaf, dryRun ...string) (*unstructured.Unstructured, error) {
	patch, err := json.Marshal([]objects.Map{{"op": operation, "path": f.Pointer(), "value": f.value}})
	if err != nil {
		return nil, err
	}
	result, err := t.API.Patch(ctx, t.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: Manager, DryRun: dryRun})
	if _, refused := errors.AsType[*apierrors.StatusError](err); refused {
		return nil, nil
	}
	return result, err
}
