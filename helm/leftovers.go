package helm

import (
	"cmp"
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

// findLeftovers notes the Secrets and ConfigMaps that an install would make but r has not, so that they travel and are
// repaired. What is stored only gives them their content.
func (x *renderer) findLeftovers(ctx context.Context, r *revision) error {
	if r.Leftovers = nil; !r.IsUpgrade && len(r.asked) == 0 {
		return nil
	}
	earlier := cmp.Or(x.earlier, &revision{})
	for _, obj := range x.madeByInstall(ctx, r) {
		if !isHook(obj) && !isKept(obj) || isAwaited(obj) || x.counterpart(obj, slices.Concat(r.AllObjects(), r.Leftovers)) != nil {
			continue
		}
		ref, canExist, err := x.locate(x.attempt, obj)
		if canExist && isHook(obj) && x.reaches(ref.Namespace) {
			r.needs = append(r.needs, x.toOwn(ref))
		}
		var live *object.Live
		if err == nil && canExist && hasAnswers(ref, r.Namespace) && obj.GetName() != x.stateName() {
			live, err = x.live(ctx, obj)
			switch stored := x.counterpart(obj, earlier.Leftovers); {
			case live != nil && (x.attempt.Identity.Owns(live) || x.mayWrite(x.hooks, obj, live) && (isHook(live.Unstructured()) || x.isFromHelm(live.Unstructured()))):
				r.Leftovers = append(r.Leftovers, withContentOf(live.Unstructured(), asLeftover(obj)))
			case stored != nil && x.progress.Change != "":
				r.Leftovers = append(r.Leftovers, withContentOf(stored, asLeftover(obj)))
			}
		}
		if err != nil {
			return err
		}
	}
	r.HasNewValues = r.HasNewValues || !slices.EqualFunc(r.Leftovers, earlier.Leftovers, render.IsEqual)
	return ctx.Err()
}

// madeByInstall returns the objects of an install, with made-up values. The chart may refuse that for lack of a value
// that only its first install was given, and then the earlier revision has to tell.
func (x *renderer) madeByInstall(ctx context.Context, r *revision) []*unstructured.Unstructured {
	asInstall, l := *r, &lookups{earlier: r.Lookups, hidesOwn: true, edit: x.hideOwn(r)}
	asInstall.IsUpgrade, asInstall.Number = false, 1
	objects, err := render.Sketch(ctx, x.input(ctx, &asInstall, l, false))
	if r.needs = append(r.needs, l.needs...); err == nil || x.earlier == nil {
		return objects
	}
	for _, old := range slices.Concat(x.earlier.Leftovers, x.earlier.AllObjects()) {
		if isConfiguration(old.GroupVersionKind().GroupKind()) {
			objects = append(objects, asLeftover(old))
		}
	}
	return objects
}

// hideOwn hides the stored answers that are about the release's own objects, which may have no mark.
func (x *renderer) hideOwn(r *revision) func(object.Ref, *unstructured.Unstructured) *unstructured.Unstructured {
	return func(_ object.Ref, found *unstructured.Unstructured) *unstructured.Unstructured {
		if found == nil || isHook(found) || isKept(found) || x.counterpart(found, r.AllObjects()) != nil {
			return nil
		}
		return found
	}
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
		if a.Component.Objects().Has(it.ID()) {
			continue
		}
		if obj := it.Ref().Empty(); isAwaited(obj) || r.counterpart(obj, r.revision.Objects) != nil {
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
