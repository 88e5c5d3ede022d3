package scope

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file keeps the objects of an owner whose deletion is put off from the garbage collector.

// isProtectable goes by the leading scope of the step, so that it also holds for a further scope that Build makes.
func isProtectable(ctx context.Context, s *Scope) bool {
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found {
		s = step.lead
	}
	return s.settings.Protectable
}

// isProtected reports whether the scope deploys for an owner that is known to be deleted.
func isProtected(ctx context.Context, s *Scope) bool {
	return s.Root().ownerIsDeleted && isProtectable(ctx, s)
}

// protectReferences comes after the anchor has been looked for. Without an anchor, a deletion in the foreground spares
// only an object that has no owner reference.
func protectReferences(ctx context.Context, s *Scope, objects []apply.Object) {
	var references ownership.References
	switch {
	case !isProtectable(ctx, s):
		return
	case !mayHaveCompanions(s) || anchorOf(s).isRefused():
		references = ownership.Never
	case isProtected(ctx, s):
		references = ownership.OnlyIfPresent
	default:
		return
	}
	for i := range objects {
		objects[i].Policy.References = references
	}
}

// keepAnchored repairs the anchor and the references to it while nothing is applied, as during a hibernation.
func keepAnchored(ctx context.Context, a *Attempt) error {
	if !isProtectable(ctx, a.Scope) || !mayHaveCompanions(a.Scope) || !runstate.MayWrite(ctx) {
		return nil
	}
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	for _, it := range e.Objects {
		// An object that cannot be read must not keep the others running.
		if ref, live, _ := a.Read(ctx, it, apiclient.Labelled); live != nil && !live.Terminating() && a.Identity.Owns(live) && a.Identity.IsControlling(live) {
			if err := referToAnchor(ctx, a, ref, live); err != nil {
				return ref.Wrap(err)
			}
		}
	}
	return nil
}

func referToAnchor(ctx context.Context, a *Attempt, ref object.Ref, live *object.Live) error {
	if err := createAnchor(ctx, a.Scope); err != nil {
		return err
	}
	anchor, err := anchorOf(a.Scope).read(ctx, apiclient.Labelled)
	if anchor == nil || anchor.Terminating() {
		return err
	}
	references := live.Unstructured().GetOwnerReferences()
	if slices.ContainsFunc(references, func(r metav1.OwnerReference) bool { return r.UID == anchor.UID() }) {
		return nil
	}
	references = append(slices.DeleteFunc(references, a.Identity.IsAnchor),
		metav1.OwnerReference{APIVersion: "v1", Kind: object.ConfigMap.Kind, Name: anchor.Key().Name, UID: anchor.UID()})
	_, err = apiclient.Edit(ctx, &a.Writer, ref, live, func(u *unstructured.Unstructured) { u.SetOwnerReferences(references) })
	return err
}
