// Package dryrun has the writer of a Plan. It holds no client, so it cannot write: it asks the server what
// a write would do where it can, predicts the result where it cannot, and lists the changes.
package dryrun

import (
	"context"
	"encoding/json"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Writer is the [apiclient.Writer] for one attempt of one component.
type Writer struct {
	server    apiclient.DryRunner
	crds      *CRDs
	results   Results
	component string

	mu      sync.Mutex
	objects map[object.Ref]*history
	// deleted has the kinds of which an object would be deleted, which may free a node port or a quota.
	deleted map[schema.GroupKind]bool
	others  component.Plan
}

// history sums up the writes to one object.
type history struct {
	// before and after are nil for an absent object.
	before, after *object.Live
	deleted       bool
}

// New returns a writer that lists its changes under the name of a component.
func New(server apiclient.DryRunner, crds *CRDs, results Results, component string) *Writer {
	return &Writer{server: server, crds: crds, results: results, component: component, objects: map[object.Ref]*history{}, deleted: map[schema.GroupKind]bool{}}
}

// Apply implements [apiclient.Writer].
func (w *Writer) Apply(ctx context.Context, request apiclient.ApplyRequest) (*object.Live, error) {
	var result *object.Live
	if w.canAskServer(request.Ref) {
		var err error
		// NotFound says that the object's namespace, or the role that it binds, is still to be created.
		if result, err = w.server.DryRunApply(ctx, request); err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	// A new object is shown as it was asked for, without the server's defaults.
	if result == nil || request.Live == nil {
		result = predict(request)
	}
	if request.Ref.GroupKind() == object.CRD {
		w.crds.noteCRD(object.DefinedKind(request.Body))
	}
	return w.record(request.Ref, request.Live, result), nil
}

func predict(request apiclient.ApplyRequest) *object.Live {
	result := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(request.Body)}
	if live := request.Live; live != nil {
		result.Object = fields.Predict(live.Content(), result.Object, live.Managers(), request.Manager)
		result.SetManagedFields(live.Managers())
	}
	return object.NewLive(result)
}

// Create implements [apiclient.Writer].
func (w *Writer) Create(_ context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	return w.record(ref, nil, object.NewLive(body.DeepCopy())), nil
}

// Patch implements [apiclient.Writer].
func (w *Writer) Patch(_ context.Context, request apiclient.PatchRequest) (*object.Live, error) {
	patch, err := request.Diff()
	if err != nil || patch == nil {
		return request.Live, err
	}
	current := request.Live.DeepCopy()
	current.SetManagedFields(request.Live.Managers())
	data, err := json.Marshal(current)
	if err == nil {
		data, err = jsonpatch.MergePatch(data, patch)
	}
	if err == nil {
		err = current.UnmarshalJSON(data)
	}
	if err != nil {
		return nil, err
	}
	return w.record(request.Ref, request.Live, object.NewLive(current)), nil
}

// Delete implements [apiclient.Writer].
func (w *Writer) Delete(_ context.Context, request apiclient.DeleteRequest) (*object.Live, error) {
	return w.record(request.Ref, request.Live, nil), nil
}

// canAskServer is false if the answer could depend on an earlier write, which the server knows nothing of.
func (w *Writer) canAskServer(ref object.Ref) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, isWritten := w.results.Get(ref)
	return !isWritten && w.objects[ref] == nil && !w.deleted[ref.GroupKind()] && !w.crds.HasChangedCRD(ref.GroupKind())
}

func (w *Writer) record(ref object.Ref, before, after *object.Live) *object.Live {
	w.mu.Lock()
	defer w.mu.Unlock()
	h := w.objects[ref]
	if h == nil {
		h = &history{before: before}
		w.objects[ref] = h
	}
	h.after, h.deleted = after, h.deleted || after == nil
	if after == nil {
		w.deleted[ref.GroupKind()] = true
	}
	return after
}
