package kube

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

// This file has every request that writes. Each is conditional on the version that was read, and each
// reply goes into the cache, so that no later read is older.

// neverCurrent is a resource version that no object has. The server ignores it when the object is absent,
// and conflicts when it is present, which makes an apply that can only create.
const neverCurrent = "1"

// apply sends body. If live is nil the object must be absent; otherwise it must still be live.
func (s *Scope) apply(ctx context.Context, ref watch.Ref, live *watch.Snapshot, body fields.Map, opts ...client.ApplyOption) (*watch.Snapshot, error) {
	u := conditional(live, body)
	err := s.cluster.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(u), opts...)
	return s.settle(ctx, ref, u, err)
}

func conditional(live *watch.Snapshot, body fields.Map) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(body)}
	u.SetResourceVersion(neverCurrent)
	if live != nil {
		// Without the UID, an apply to an object that has been deleted would create one.
		u.SetUID(live.GetUID())
		u.SetResourceVersion(live.GetResourceVersion())
	}
	return u
}

func (s *Scope) create(ctx context.Context, ref watch.Ref, u *unstructured.Unstructured) (*watch.Snapshot, error) {
	return s.settle(ctx, ref, u, s.cluster.client.Create(ctx, u, client.FieldOwner(s.manager())))
}

// edit patches live with what change does to a copy of it. It sends nothing if that is nothing.
func (s *Scope) edit(ctx context.Context, ref watch.Ref, live *watch.Snapshot, change func(*unstructured.Unstructured)) (*watch.Snapshot, error) {
	changed := live.DeepCopy()
	change(changed)
	return s.patch(ctx, ref, live, live.Unstructured, changed, false)
}

func (s *Scope) patch(ctx context.Context, ref watch.Ref, live *watch.Snapshot, before, after client.Object, status bool) (*watch.Snapshot, error) {
	if data, err := client.MergeFrom(before).Data(after); err != nil || string(data) == "{}" {
		return live, err
	}
	data, err := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}).Data(after)
	if err != nil {
		return nil, err
	}
	u, patch, owner := ref.Empty(), client.RawPatch(types.MergePatchType, data), client.FieldOwner(s.manager())
	if status {
		err = s.cluster.client.Status().Patch(ctx, u, patch, owner)
	} else {
		err = s.cluster.client.Patch(ctx, u, patch, owner)
	}
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("%w: %w", errOutdated, err)
	}
	reply, err := s.settle(ctx, ref, u, err)
	if err == nil && reply.Terminating() {
		s.cluster.cache.Doubt(ref) // Removing the last finalizer deletes, but the reply does not say so.
	}
	return reply, err
}

// delete returns what is left of the object, which is nil unless a finalizer holds it.
func (s *Scope) delete(ctx context.Context, ref watch.Ref, live *watch.Snapshot) (*watch.Snapshot, error) {
	conditions := client.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())}
	// A Job's default would orphan its pods.
	err := s.cluster.client.Delete(ctx, ref.Empty(), conditions, client.PropagationPolicy(metav1.DeletePropagationBackground))
	s.cluster.cache.Doubt(ref)
	if client.IgnoreNotFound(err) != nil {
		return nil, s.explain(err)
	}
	logWrite(ctx, "Deleted", ref)
	left, err := s.cluster.cache.Fetch(ctx, ref)
	if left != nil && left.GetUID() != live.GetUID() {
		return nil, err
	}
	return left, err
}

func (s *Scope) settle(ctx context.Context, ref watch.Ref, reply *unstructured.Unstructured, err error) (*watch.Snapshot, error) {
	if err != nil {
		// The write may have happened although its reply was lost, or our read was old.
		s.cluster.cache.Doubt(ref)
		return nil, s.explain(err)
	}
	logWrite(ctx, "Wrote", ref)
	return s.cluster.cache.Learn(ref, watch.NewSnapshot(reply)), nil
}

func logWrite(ctx context.Context, verb string, ref watch.Ref) {
	logr.FromContextOrDiscard(ctx).V(1).Info(verb+" object", "object", ref)
}

func setMetadata(u *unstructured.Unstructured, field, name, value string) {
	if unstructured.SetNestedField(u.Object, value, "metadata", field, name) != nil {
		// YAML's "labels:" with nothing under it is null.
		_ = unstructured.SetNestedStringMap(u.Object, map[string]string{name: value}, "metadata", field)
	}
}

// setManagers replaces live's managedFields, unless managers is nil.
func (s *Scope) setManagers(ctx context.Context, ref watch.Ref, live *watch.Snapshot, managers fields.Managers) (*watch.Snapshot, error) {
	if managers == nil {
		return live, nil
	}
	return s.edit(ctx, ref, live, func(u *unstructured.Unstructured) { u.SetManagedFields(managers) })
}
