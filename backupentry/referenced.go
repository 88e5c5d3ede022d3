package backupentry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/shootstate"
	"github.com/deploykit/deploykit/kube"
)

// name makes object the one that a reference means. A reference has no namespace, and nor has the entry.
func (e *Extension) name(object *unstructured.Unstructured, reference autoscalingv1.CrossVersionObjectReference) {
	object.SetAPIVersion(cmp.Or(reference.APIVersion, "v1"))
	object.SetKind(reference.Kind)
	object.SetName(reference.Name)
	object.SetNamespace(cmp.Or(object.GetNamespace(), e.scope.Namespace(), e.values.SecretRef.Namespace))
}

// exportObjects reads the objects that the provider has listed in status.resources, and skips absent ones.
func (e *Extension) exportObjects(ctx context.Context, h *kube.Handle, references []v1beta1.NamedResourceReference) ([]v1beta1.ResourceData, error) {
	var objects []v1beta1.ResourceData
	for _, reference := range references {
		object := &unstructured.Unstructured{}
		e.name(object, reference.ResourceRef)
		if err := h.Fetch(ctx, object); apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("save what status.resources refers to: %w", err)
		}
		fields.DropServerFields(object.Object)
		object.SetNamespace("")
		data, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		objects = append(objects, v1beta1.ResourceData{CrossVersionObjectReference: reference.ResourceRef, Data: runtime.RawExtension{Raw: data}})
	}
	return objects, nil
}

// restoreObjects creates the objects that status refers to. They are the provider's, so they are always kept.
func (e *Extension) restoreObjects(ctx context.Context, h *kube.Handle, status *shootstate.EntryStatus) error {
	if status == nil {
		return nil
	}
	saved := status.Objects
	if inShootState := e.inShootState.Load(); inShootState != nil {
		saved = slices.Concat(saved, inShootState.Objects)
	}
	var desired []kube.Desired
	for _, data := range shootstate.ReferredTo(status.Resources, saved) {
		object := &unstructured.Unstructured{}
		if err := utiljson.Unmarshal(data.Data.Raw, &object.Object); err != nil {
			return component.Terminal(fmt.Errorf("the saved %s %s is damaged", data.Kind, data.Name))
		}
		e.name(object, data.CrossVersionObjectReference)
		object.SetOwnerReferences(nil) // The owners' UIDs are those of the old seed.
		desired = append(desired, kube.Desired{Object: object, Policy: kube.Policy{Adopt: kube.AdoptAlways, Keep: kube.KeepAlways}})
	}
	return h.Apply(ctx, desired...)
}
