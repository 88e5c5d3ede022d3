package apiclient

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube/internal/object"
)

// neverCurrent is a resource version that no object has. The server ignores it when the object is absent,
// and conflicts when it is present, which makes an apply that can only create.
const neverCurrent = "1"

// Results is the part of a cache that takes in what requests have shown.
type Results interface {
	Fetch(context.Context, object.Ref) (*object.Live, error)
	RecordWrite(object.Ref, *object.Live) *object.Live
	Invalidate(object.Ref)
	DropKind(schema.GroupVersionKind)
}

// ServerWriter is the [Writer] that sends requests. Each reply goes into the cache, so that no later read is older.
type ServerWriter struct {
	Client   func() client.Client
	Cache    Results
	Resolver *object.Resolver
	// Manager is the field manager of creates and patches.
	Manager string
}

// Apply implements [Writer].
func (w *ServerWriter) Apply(ctx context.Context, request ApplyRequest) (*object.Live, error) {
	if request.Create {
		u := request.object()
		return w.recordResult(ctx, request.Ref, u, w.Client().Create(ctx, u, client.FieldOwner(request.Manager)))
	}
	u := request.conditional()
	opts := []client.ApplyOption{client.FieldOwner(request.Manager)}
	if request.Force {
		opts = append(opts, client.ForceOwnership)
	}
	err := w.Client().Apply(ctx, client.ApplyConfigurationFromUnstructured(u), opts...)
	if err == nil && request.Live != nil && request.Ref.GroupKind() == object.CRD {
		w.Resolver.NoteCRDChange(object.DefinedKind(u.Object))
	}
	return w.recordResult(ctx, request.Ref, u, err)
}

func (r ApplyRequest) object() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: runtime.DeepCopyJSON(r.Body)}
}

func (r ApplyRequest) conditional() *unstructured.Unstructured {
	u := r.object()
	u.SetResourceVersion(neverCurrent)
	if r.Live != nil {
		// Without the UID, an apply to an object that has been deleted would create one.
		u.SetUID(r.Live.GetUID())
		u.SetResourceVersion(r.Live.GetResourceVersion())
	}
	return u
}

// Create implements [Writer].
func (w *ServerWriter) Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	return w.recordResult(ctx, ref, body, w.Client().Create(ctx, body, client.FieldOwner(w.Manager)))
}

// Patch implements [Writer].
func (w *ServerWriter) Patch(ctx context.Context, request PatchRequest) (*object.Live, error) {
	if data, err := request.Diff(); err != nil || data == nil {
		return request.Live, err
	}
	data, err := client.MergeFromWithOptions(request.Before, client.MergeFromWithOptimisticLock{}).Data(request.After)
	if err != nil {
		return nil, err
	}
	u, patch, owner := request.Ref.Empty(), client.RawPatch(types.MergePatchType, data), client.FieldOwner(w.Manager)
	if request.Status {
		err = w.Client().Status().Patch(ctx, u, patch, owner)
	} else {
		err = w.Client().Patch(ctx, u, patch, owner)
	}
	if apierrors.IsNotFound(err) {
		// Also if the subresource or the kind is missing: the next read shows which.
		w.Cache.Invalidate(request.Ref)
		return nil, fmt.Errorf("%w: %w", ErrConflict, err)
	}
	reply, err := w.recordResult(ctx, request.Ref, u, err)
	if err == nil && reply.Terminating() {
		w.Cache.Invalidate(request.Ref) // Removing the last finalizer deletes, but the reply does not say so.
	}
	return reply, err
}

// Diff returns the merge patch, or nil if nothing differs.
func (r PatchRequest) Diff() ([]byte, error) {
	data, err := client.MergeFrom(r.Before).Data(r.After)
	if err != nil || string(data) == "{}" {
		return nil, err
	}
	return data, nil
}

// Delete implements [Writer].
func (w *ServerWriter) Delete(ctx context.Context, request DeleteRequest) (*object.Live, error) {
	ref, live := request.Ref, request.Live
	conditions := client.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())}
	propagation := metav1.DeletePropagationBackground // A Job's default would orphan its pods.
	if request.Orphan {
		propagation = metav1.DeletePropagationOrphan
	}
	err := w.Client().Delete(ctx, ref.Empty(), conditions, client.PropagationPolicy(propagation))
	if client.IgnoreNotFound(err) != nil || object.IsEndpointMissing(err) {
		return nil, recordFailure(w.Cache, ref, err)
	}
	w.Cache.Invalidate(ref)
	logWrite(ctx, "Deleted", ref)
	remaining, err := w.Cache.Fetch(ctx, ref)
	if object.IsKindNotServed(err) || remaining != nil && remaining.GetUID() != live.GetUID() {
		return nil, nil
	}
	return remaining, err
}

func (w *ServerWriter) recordResult(ctx context.Context, ref object.Ref, reply *unstructured.Unstructured, err error) (*object.Live, error) {
	if err != nil {
		return nil, recordFailure(w.Cache, ref, err)
	}
	logWrite(ctx, "Wrote", ref)
	return w.Cache.RecordWrite(ref, object.NewLive(reply)), nil
}

// recordFailure returns the classified error.
func recordFailure(cache Results, ref object.Ref, err error) error {
	if object.IsEndpointMissing(err) {
		cache.DropKind(ref.GroupVersionKind)
		return fmt.Errorf("%w: %w", ErrConflict, object.ErrKindNotServed)
	}
	// The write may have happened although its reply was lost, or the read before it was old.
	cache.Invalidate(ref)
	return classify(err)
}

func logWrite(ctx context.Context, verb string, ref object.Ref) {
	logr.FromContextOrDiscard(ctx).V(1).Info(verb+" object", "object", ref)
}
