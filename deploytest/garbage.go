package deploytest

import (
	"context"
	"encoding/json"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ownerState is what an owner reference means for the object that carries it.
type ownerState int

const (
	ownerPresent ownerState = iota
	ownerWaiting            // in a foreground deletion
	ownerGone
)

func (s *standIns) enqueueForCollector(obj object) {
	s.garbage.Add(obj.UID)
	for _, owner := range obj.OwnerReferences {
		s.garbage.Add(owner.UID)
	}
	for _, dependent := range s.index.dependents(obj.UID) {
		s.garbage.Add(dependent)
	}
}

// collect does the garbage collector's work on one object.
func (s *standIns) collect(ctx context.Context, uid types.UID) error {
	obj, ok := s.index.get(uid)
	switch {
	case !ok:
		return nil
	case obj.DeletionTimestamp == nil:
		return s.deleteIfOwnerless(ctx, obj)
	case awaits(obj, metav1.FinalizerOrphanDependents):
		return s.finishOrphaning(ctx, obj)
	case awaits(obj, metav1.FinalizerDeleteDependents):
		return s.finishForeground(ctx, obj)
	default:
		return nil
	}
}

func (s *standIns) deleteIfOwnerless(ctx context.Context, obj object) error {
	var present []metav1.OwnerReference
	var opts metav1.DeleteOptions
	for _, ref := range obj.OwnerReferences {
		state, err := s.ownerState(ctx, obj, ref)
		if err != nil {
			return err
		}
		if state == ownerPresent {
			present = append(present, ref)
		}
		if state == ownerWaiting && len(s.index.dependents(obj.UID)) > 0 {
			opts.PropagationPolicy = new(metav1.DeletePropagationForeground)
		}
	}
	if len(present) == len(obj.OwnerReferences) {
		return nil
	}
	if len(present) > 0 {
		return s.patchMetadata(ctx, obj, "ownerReferences", present)
	}
	if opts.PropagationPolicy == nil {
		// Spelt out, because the default for a Job is to orphan its Pods.
		opts.PropagationPolicy = new(metav1.DeletePropagationBackground)
	}
	// The object may have been orphaned or adopted since it was read.
	opts.Preconditions = &metav1.Preconditions{UID: &obj.UID, ResourceVersion: &obj.ResourceVersion}
	return client.IgnoreNotFound(s.index.clientFor(obj.resource, obj.Namespace).Delete(ctx, obj.Name, opts))
}

// ownerState treats invalid references as Kubernetes does: an owner in another
// namespace is gone, and one that cannot be looked up is present.
func (s *standIns) ownerState(ctx context.Context, dependent object, ref metav1.OwnerReference) (ownerState, error) {
	r, ok := s.index.resourceFor(ownerKind(ref))
	if !ok || r.namespaced && !dependent.resource.namespaced {
		return ownerPresent, nil
	}
	var namespace string
	if r.namespaced {
		namespace = dependent.Namespace
	}
	cached, ok := s.index.get(ref.UID)
	owner := cached.PartialObjectMetadata
	if !ok || cached.resource != r || owner.Namespace != namespace || owner.Name != ref.Name {
		var err error
		owner, err = s.index.clientFor(r, namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) || err == nil && owner.UID != ref.UID {
			return ownerGone, nil
		} else if err != nil {
			return ownerPresent, err
		}
	}
	if awaits(owner, metav1.FinalizerDeleteDependents) {
		return ownerWaiting, nil
	}
	return ownerPresent, nil
}

func (s *standIns) finishOrphaning(ctx context.Context, owner object) error {
	candidates, err := s.index.listLive(ctx, owner.Namespace)
	if err != nil {
		return err
	}
	for _, obj := range candidates {
		others := slices.DeleteFunc(slices.Clone(obj.OwnerReferences), func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.UID
		})
		if len(others) == len(obj.OwnerReferences) {
			continue
		}
		if err := s.patchMetadata(ctx, obj, "ownerReferences", others); err != nil {
			return err
		}
	}
	return s.release(ctx, owner, metav1.FinalizerOrphanDependents)
}

func (s *standIns) finishForeground(ctx context.Context, owner object) error {
	blocks := func(obj object) bool {
		return slices.ContainsFunc(obj.OwnerReferences, func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.UID && ptr.Deref(ref.BlockOwnerDeletion, false)
		})
	}
	// A blocker enqueues its owner when it goes. The index saves most of the listing.
	for _, uid := range s.index.dependents(owner.UID) {
		if obj, ok := s.index.get(uid); ok && blocks(obj) {
			return nil
		}
	}
	candidates, err := s.index.listLive(ctx, owner.Namespace)
	if err != nil || slices.ContainsFunc(candidates, blocks) {
		return err
	}
	return s.release(ctx, owner, metav1.FinalizerDeleteDependents)
}

func (s *standIns) release(ctx context.Context, obj object, finalizer string) error {
	rest := slices.DeleteFunc(slices.Clone(obj.Finalizers), func(f string) bool { return f == finalizer })
	return s.patchMetadata(ctx, obj, "finalizers", rest)
}

// patchMetadata replaces one field, unless the object has changed since it was read.
func (s *standIns) patchMetadata(ctx context.Context, obj object, field string, value any) error {
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]any{"resourceVersion": obj.ResourceVersion, field: value},
	})
	if err != nil {
		return err
	}
	_, err = s.index.clientFor(obj.resource, obj.Namespace).
		Patch(ctx, obj.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	return client.IgnoreNotFound(err)
}

// awaits reports whether the deletion of obj is held up by finalizer.
func awaits(obj metav1.Object, finalizer string) bool {
	return obj.GetDeletionTimestamp() != nil && slices.Contains(obj.GetFinalizers(), finalizer)
}

func ownerKind(ref metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
}
