// Package apiclient sends the engine's requests, and classifies their errors.
package apiclient

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Source says where a read is answered from.
type Source = cache.Source

// The sources, which package cache describes.
const (
	Labelled  = cache.Labelled
	Confirmed = cache.Confirmed
	Any       = cache.Any
	Named     = cache.Named
	Server    = cache.Server
)

// Reader reads objects.
type Reader interface {
	// Get returns nil for an absent object.
	Get(ctx context.Context, ref object.Ref, from Source) (*object.Live, error)
	// List always sends a request, and starts no watch.
	List(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (*unstructured.UnstructuredList, error)
}

// Writer is the only way in which the engine changes a cluster. Each write holds only if the object is
// still as it was read, and otherwise fails with [ErrConflict].
type Writer interface {
	Apply(context.Context, ApplyRequest) (*object.Live, error)
	Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error)
	// Patch sends nothing if nothing differs.
	Patch(context.Context, PatchRequest) (*object.Live, error)
	// Delete returns what is left of the object, which is nil unless a finalizer holds it.
	Delete(context.Context, DeleteRequest) (remaining *object.Live, err error)
}

// DryRunner asks the server what a write would do.
type DryRunner interface {
	// DryRunApply returns nil if the client has no server to ask.
	DryRunApply(context.Context, ApplyRequest) (*object.Live, error)
	// DryRunCreate returns nil if the server would accept the object once its name is free.
	DryRunCreate(ctx context.Context, body *unstructured.Unstructured) error
}

// ApplyRequest is a server-side apply.
type ApplyRequest struct {
	Ref object.Ref
	// Live is nil if the object must be absent.
	Live    *object.Live
	Body    fields.Map
	Manager string
	// Force takes fields from other managers.
	Force bool
	// Create sends a create in place of the apply. Live must be nil.
	Create bool
}

// PatchRequest is a merge patch with the difference between Before and After.
type PatchRequest struct {
	Ref           object.Ref
	Live          *object.Live
	Before, After client.Object
	// Status sends the patch to the status subresource.
	Status bool
}

// DeleteRequest deletes an object, and by default its dependants too.
type DeleteRequest struct {
	Ref  object.Ref
	Live *object.Live
	// Orphan leaves the dependants.
	Orphan bool
}

// Capabilities says what a cluster's client can be relied on for.
type Capabilities struct {
	// Watch says that changes are announced, so that a wait need not poll.
	Watch bool
	// DryRun says that there is a server to ask what a write would do.
	DryRun bool
	// ManagedFields says that an object without managedFields really has none. A user's client may hide
	// them, as the fake client does.
	ManagedFields bool
}

// HidesManagers reports whether nothing can be said about who owns the fields of live.
func (c Capabilities) HidesManagers(live *object.Live) bool {
	return !c.ManagedFields && len(live.Managers()) == 0
}

// Edit patches live with what change does to a copy of it.
func Edit(ctx context.Context, w Writer, ref object.Ref, live *object.Live, change func(*unstructured.Unstructured)) (*object.Live, error) {
	changed := live.DeepCopy()
	change(changed)
	return w.Patch(ctx, PatchRequest{Ref: ref, Live: live, Before: live.Unstructured(), After: changed})
}

// SetManagers replaces the managedFields of live, unless managers is nil.
func SetManagers(ctx context.Context, w Writer, ref object.Ref, live *object.Live, managers fields.Managers) (*object.Live, error) {
	if managers == nil {
		return live, nil
	}
	return Edit(ctx, w, ref, live, func(u *unstructured.Unstructured) { u.SetManagedFields(managers) })
}
