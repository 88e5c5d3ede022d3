package apply

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the marks that a patch can add to an object whose content is in place: a co-owner's annotation, the
// shard, the anchor, and how to remove the object. An apply by each co-owner would repeat all fields in managedFields,
// and any apply can replace pods if a webhook has rewritten their template.

// withoutMarks returns the body without those marks. It must not be modified.
func (w *Write) withoutMarks() fields.Map {
	if !w.Policy.Shared && w.id.Shard == "" && len(w.removalMarks()) == 0 && w.anchor() == nil {
		return w.Body.Object
	}
	// An idle pass comes here, so only the metadata is copied.
	body := &unstructured.Unstructured{Object: maps.Clone(w.Body.Object)}
	body.Object["metadata"] = runtime.DeepCopyJSONValue(body.Object["metadata"])
	object.RemoveAnnotation(body, stored.CoOwnerAnnotationPrefix+w.id.ID())
	for _, name := range ownership.RemovalMarks {
		object.RemoveAnnotation(body, name)
	}
	unstructured.RemoveNestedField(body.Object, "metadata", "labels", stored.OwnerShardLabel)
	if w.anchor() != nil {
		body.SetOwnerReferences(slices.DeleteFunc(body.GetOwnerReferences(), w.id.IsAnchor))
	}
	return body.Object
}

// anchor returns the body's reference to the scope's anchor, or nil.
func (w *Write) anchor() *metav1.OwnerReference {
	references := w.Body.GetOwnerReferences()
	if at := slices.IndexFunc(references, w.id.IsAnchor); at >= 0 {
		return &references[at]
	}
	return nil
}

func (w *Write) lacksAnchor() bool {
	anchor := w.anchor()
	return anchor != nil && !slices.ContainsFunc(w.Live.Unstructured().GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.UID == anchor.UID })
}

func (w *Write) removalMarks() map[string]string {
	marks, annotations := map[string]string{}, object.MapAt(w.Body.Object, "metadata", "annotations")
	for _, name := range ownership.RemovalMarks {
		if value, isSet := annotations[name].(string); isSet {
			marks[name] = value
		}
	}
	return marks
}

func (w *Write) hasMarks() bool {
	for name, value := range w.removalMarks() {
		if w.Live.Annotation(name) != value {
			return false
		}
	}
	return !w.lacksAnchor() && (!w.Policy.Shared || w.Live.Annotation(stored.CoOwnerAnnotationPrefix+w.id.ID()) == w.Digest) &&
		(w.id.Shard == "" || w.Live.Label(stored.OwnerShardLabel) == w.id.ShardOf(w.Policy.Shared))
}

// confirmation returns the apply whose dry run shows whether the content is in place.
func (w *Write) confirmation() apiclient.ApplyRequest {
	request := w.request()
	request.Body = w.withoutMarks()
	if w.anchor() != nil && !w.lacksAnchor() { // The body is a copy then. Without the reference, the list would differ.
		(&unstructured.Unstructured{Object: request.Body}).SetOwnerReferences(w.Body.GetOwnerReferences())
	}
	return request
}

func (a *Applier) patchMarks(ctx context.Context, w *Write) (*object.Live, error) {
	before := w.Ref.Empty()
	before.SetResourceVersion(w.Live.ResourceVersion())
	after := before.DeepCopy()
	if w.id.Label(after, w.Policy.Shared); w.Policy.Shared {
		object.SetAnnotation(after, stored.CoOwnerAnnotationPrefix+w.id.ID(), w.Digest)
	}
	for name, value := range w.removalMarks() {
		object.SetAnnotation(after, name, value)
	}
	if w.lacksAnchor() {
		after.SetOwnerReferences(append(slices.DeleteFunc(w.Live.Unstructured().GetOwnerReferences(), w.id.IsAnchor), *w.anchor()))
	}
	return w.writer.Patch(ctx, apiclient.PatchRequest{Ref: w.Ref, Live: w.Live, Before: before, After: after})
}

// strayCoOwners returns the annotations of co-owners that the write is to remove: all if the object is no longer
// shared, and else those of the disagreeing co-owners, which must be gone for the write to be sent.
func (w *Write) strayCoOwners() *fieldpath.Set {
	ids, stray := w.Disagreeing, fieldpath.NewSet()
	if !w.Policy.Shared {
		ids = slices.Collect(maps.Keys(maps.Collect(w.Live.Marks(stored.CoOwnerAnnotationPrefix))))
	}
	for _, id := range ids {
		stray.Insert(fieldpath.MakePathOrDie("metadata", "annotations", stored.CoOwnerAnnotationPrefix+id))
	}
	return stray
}
