package helm

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/kube"
)

// This file keeps what a chart makes only once: at its install, or while a lookup misses it. Helm never deletes that.

const maxLeftoverBytes = 128 << 10

// findLeftovers notes the Secrets and ConfigMaps that are not rendered any more, so that they travel and are repaired.
func (x *renderer) findLeftovers(ctx context.Context, r *revision) error {
	if r.Leftovers = nil; x.earlier == nil || x.progress.Change == "" && r.Adoption == nil {
		return nil
	}
	for _, old := range slices.Concat(x.earlier.Leftovers, x.earlier.AllObjects()) {
		isStored := slices.Contains(x.earlier.Leftovers, old)
		isLeft := isStored || isHook(old) || isKept(old) && (r.asked[x.idOf(old)] || r.IsUpgrade && !x.earlier.IsUpgrade)
		// Whoever can edit the list can also make such an object.
		isBeside := isConfiguration(old.GroupVersionKind().GroupKind()) && (old.GetNamespace() == "" || old.GetNamespace() == x.earlier.Namespace)
		if !isLeft || !isBeside {
			continue
		}
		if old = asLeftover(old); x.counterpart(old, slices.Concat(r.AllObjects(), r.Leftovers)) != nil {
			continue
		}
		live, err := x.live(ctx, old)
		switch {
		case err != nil:
			return err
		case live != nil && (x.attempt.Identity.Owns(live) || r.Adoption != nil && (isHook(live.Unstructured()) || x.isFromHelm(live.Unstructured()))):
			r.Leftovers = append(r.Leftovers, withContentOf(live.Unstructured(), old))
		case isStored:
			r.Leftovers = append(r.Leftovers, old)
		}
	}
	// Hooks that have a new name in each revision would fill the chart's Secret. The keys of an install are the oldest.
	for len(r.Leftovers) > 0 && lengthOf(r.Leftovers) > maxLeftoverBytes {
		r.Leftovers = r.Leftovers[:len(r.Leftovers)-1]
	}
	r.HasNewValues = r.HasNewValues || !slices.EqualFunc(r.Leftovers, x.earlier.Leftovers, render.IsEqual)
	return nil
}

// asLeftover returns an object's content. It has no annotation that would make the cluster fill it with a token.
func asLeftover(obj *unstructured.Unstructured) *unstructured.Unstructured {
	leftover := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": obj.GetKind()}}
	leftover.SetName(obj.GetName())
	leftover.SetLabels(obj.GetLabels())
	for _, name := range []string{hookAnnotation, keepAnnotation} {
		if value := obj.GetAnnotations()[name]; value != "" {
			object.SetAnnotation(leftover, name, value)
		}
	}
	return withContentOf(obj, leftover)
}

func withContentOf(obj, leftover *unstructured.Unstructured) *unstructured.Unstructured {
	for _, field := range []string{"type", "data", "stringData", "binaryData"} {
		if delete(leftover.Object, field); obj.Object[field] != nil {
			leftover.Object[field] = obj.Object[field]
		}
	}
	return leftover
}

// keepLeftovers saves what earlier hooks have made from being pruned, except for Jobs and pods, and creates the
// leftovers that are missing or have been renewed.
func (r *runner) keepLeftovers(ctx context.Context) error {
	a := attemptOf(r.handle)
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	var kept []record.Item
	for _, it := range e.Objects {
		if obj := it.Ref().Empty(); isAwaited(obj) || a.Component.Objects().Has(it.ID()) || r.counterpart(obj, r.revision.Objects) != nil {
			continue
		}
		ref, live, err := a.Read(ctx, it, apiclient.Labelled)
		if err != nil {
			return ref.Wrap(err)
		}
		if live != nil && a.Identity.Owns(live) {
			kept = append(kept, it)
		}
	}
	if err := a.Entry().Add(ctx, kept); err != nil {
		return err
	}
	for _, obj := range r.revision.Leftovers {
		d, _ := r.desireHook(obj) // The revision has been checked.
		live, presence, err := r.get(ctx, d)
		if err == nil && (presence == kube.Absent || presence == kube.Ours && !r.revision.Renewal.IsZero() && r.hasDueCertificate(live) && !r.hasDueCertificate(obj)) {
			err = r.handle.Apply(ctx, d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
