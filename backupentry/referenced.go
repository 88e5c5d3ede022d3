package backupentry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/shootstate"
	"github.com/deploykit/deploykit/kube"
)

// name makes object the one that a reference means. A reference has no namespace, and nor has the entry. It may come
// from a state that anyone has edited, so it chooses neither another namespace than the scope's, nor any kind.
func (e *Extension) name(object *unstructured.Unstructured, reference autoscalingv1.CrossVersionObjectReference) error {
	object.SetAPIVersion(cmp.Or(reference.APIVersion, "v1"))
	object.SetKind(reference.Kind)
	object.SetName(reference.Name)
	object.SetNamespace(cmp.Or(e.scope.Namespace(), object.GetNamespace(), e.values.SecretRef.Namespace))
	kind := object.GroupVersionKind().GroupKind()
	if !slices.Contains(append([]schema.GroupKind{{Kind: "Secret"}, {Kind: "ConfigMap"}}, e.values.ResourceKinds...), kind) {
		return component.Invalid("ResourceKinds", "lacks %s, which the entry's status.resources refers to", kind)
	}
	return nil
}

// exportObjects reads the objects that the provider has listed in status.resources, and skips absent ones.
func (e *Extension) exportObjects(ctx context.Context, h *kube.Handle, references []v1beta1.NamedResourceReference) ([]v1beta1.ResourceData, error) {
	var objects []v1beta1.ResourceData
	for _, reference := range references {
		object := &unstructured.Unstructured{}
		if err := e.name(object, reference.ResourceRef); err != nil {
			return nil, err
		}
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
// An object of someone else stays as it is, if it has the same data or is among those that the entry has now.
func (e *Extension) restoreObjects(ctx context.Context, h *kube.Handle, status *shootstate.EntryStatus, current []v1beta1.NamedResourceReference) error {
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
		if err := e.name(object, data.CrossVersionObjectReference); err != nil {
			return err
		}
		live := &unstructured.Unstructured{}
		live.SetGroupVersionKind(object.GroupVersionKind())
		live.SetNamespace(object.GetNamespace())
		live.SetName(object.GetName())
		presence, err := h.Get(ctx, live)
		if err != nil {
			return err
		}
		isCurrent := slices.ContainsFunc(current, func(r v1beta1.NamedResourceReference) bool { return r.ResourceRef == data.CrossVersionObjectReference })
		if presence == kube.Foreign && e.values.Policy.Adopt != kube.AdoptAlways && (isCurrent || hasSameData(live, object)) {
			continue
		}
		object.SetOwnerReferences(nil) // The owners' UIDs are those of the old seed.
		desired = append(desired, kube.Desired{Object: object, Policy: kube.Policy{Adopt: e.values.Policy.Adopt, Keep: kube.KeepAlways}})
	}
	return h.Apply(ctx, desired...)
}

func hasSameData(a, b *unstructured.Unstructured) bool {
	return !slices.ContainsFunc([]string{"data", "binaryData", "spec"}, func(field string) bool { return !reflect.DeepEqual(a.Object[field], b.Object[field]) })
}
