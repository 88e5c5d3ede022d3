package apiclient

import (
	"context"
	"fmt"
	"maps"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/connection"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// neverCurrent is a resource version that no object has. The server ignores it when the object is absent,
// and conflicts when it is present, which makes an apply that can only create.
const neverCurrent = "1"

// Results is the part of a cache that takes in what requests have shown.
type Results interface {
	Fetch(context.Context, object.Ref) (*object.Live, error)
	RecordWrite(object.Ref, *object.Live) *object.Live
	RecordDeletion(object.Ref, *object.Live)
	Invalidate(object.Ref)
	DropKind(schema.GroupVersionKind)
}

// ServerWriter is the [Writer] that sends requests. Each reply goes into the cache, so that no later read is older.
type ServerWriter struct {
	Objects  connection.Objects
	Cache    Results
	Resolver *object.Resolver
	// Manager is the field manager of creates and patches.
	Manager string
}

// Apply implements [Writer].
func (w *ServerWriter) Apply(ctx context.Context, request ApplyRequest) (*object.Live, error) {
	if request.Create {
		reply, err := w.Objects.Create(ctx, request.Ref, request.Body, request.Manager)
		return w.recordResult(ctx, request.Ref, reply, err)
	}
	reply, err := w.Objects.Apply(ctx, request.Ref, request.conditional(), request.Manager, request.Force)
	if err == nil && request.Live != nil && request.Ref.GroupKind() == object.CRD {
		w.Resolver.NoteCRDChange(object.DefinedKind(reply.Content()))
	}
	return w.recordResult(ctx, request.Ref, reply, err)
}

// conditional returns a shallow copy of the body, with the preconditions.
func (r ApplyRequest) conditional() fields.Map {
	body, metadata := maps.Clone(r.Body), maps.Clone(object.MapAt(r.Body, "metadata"))
	body["metadata"], metadata["resourceVersion"] = metadata, neverCurrent
	if r.Live != nil {
		metadata["resourceVersion"] = r.Live.ResourceVersion()
		// Without the UID, an apply to an object that has been deleted would create one. The fake client sets none.
		if r.Live.UID() != "" {
			metadata["uid"] = string(r.Live.UID())
		}
	}
	return body
}

// Create implements [Writer].
func (w *ServerWriter) Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	return w.Apply(ctx, ApplyRequest{Ref: ref, Body: body.Object, Manager: w.Manager, Create: true})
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
	reply, err := w.Objects.Patch(ctx, request.Ref, data, w.Manager, request.Status)
	if apierrors.IsNotFound(err) {
		// Also if the subresource or the kind is missing: the next read shows which.
		w.Cache.Invalidate(request.Ref)
		return nil, fmt.Errorf("%w: %w", ErrConflict, err)
	}
	reply, err = w.recordResult(ctx, request.Ref, reply, err)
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
	conditions := &metav1.Preconditions{UID: new(live.UID()), ResourceVersion: new(live.ResourceVersion())}
	propagation := metav1.DeletePropagationBackground // A Job's default would orphan its pods.
	if request.Orphan {
		propagation = metav1.DeletePropagationOrphan
	}
	isGone, err := w.Objects.Delete(ctx, ref, metav1.DeleteOptions{Preconditions: conditions, PropagationPolicy: &propagation})
	if client.IgnoreNotFound(err) != nil || object.IsEndpointMissing(err) {
		return nil, recordFailure(w.Cache, ref, err)
	}
	logWrite(ctx, "Deleted", ref)
	if isGone {
		w.Cache.RecordDeletion(ref, live)
		return nil, nil
	}
	w.Cache.Invalidate(ref)
	remaining, err := w.Cache.Fetch(ctx, ref)
	if object.IsKindNotServed(err) || remaining != nil && remaining.UID() != live.UID() {
		return nil, nil
	}
	return remaining, err
}

func (w *ServerWriter) recordResult(ctx context.Context, ref object.Ref, reply *object.Live, err error) (*object.Live, error) {
	if err != nil {
		return nil, recordFailure(w.Cache, ref, err)
	}
	logWrite(ctx, "Wrote", ref)
	return w.Cache.RecordWrite(ref, reply), nil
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
