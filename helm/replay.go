package helm

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// replay fills r with the render that earlier claims to be, which is a stored revision or a release of Helm's. A tenant
// can edit either, so the chart is rendered again. Earlier only chooses the generated values, and what stays as it is live.
func (c *Chart) replay(ctx context.Context, a *scope.Attempt, r *revision, source render.Source, earlier *revision) error {
	blank, in := *r, render.Input{Source: source, Previous: &earlier.Manifest, IsReplay: true}
	live := &lookups{earlier: earlier.Lookups}
	err := c.render(ctx, a, r, in, live)
	if err == nil && r.HasSameObjects(&earlier.Manifest) {
		return nil
	}
	// Earlier may not say what its lookups have found. At an install, they have found none of the chart's own objects.
	if asInstall := blank; live.hasFoundOwn && live.failure == nil && c.render(ctx, a, &asInstall, in, &lookups{earlier: earlier.Lookups, hidesOwn: true}) == nil {
		if err != nil || asInstall.HasSameObjects(&earlier.Manifest) || c.haveSameNames(&asInstall, earlier) && !c.haveSameNames(r, earlier) {
			*r, err = asInstall, nil
		}
	}
	if err != nil {
		return err
	}
	return c.keepLive(ctx, a, r, earlier)
}

func (c *Chart) haveSameNames(a, b *revision) bool {
	return slices.EqualFunc(a.AllObjects(), b.AllObjects(), c.isSameObject)
}

// isSameObject goes by the names as the chart states them.
func (c *Chart) isSameObject(a, b *unstructured.Unstructured) bool {
	isHere := func(obj *unstructured.Unstructured) bool {
		return obj.GetNamespace() == "" || obj.GetNamespace() == c.values.Namespace
	}
	return a.GetName() == b.GetName() && a.GroupVersionKind().GroupKind() == b.GroupVersionKind().GroupKind() &&
		(a.GetNamespace() == b.GetNamespace() || isHere(a) && isHere(b))
}

// counterpart returns the one of all that has the name of obj, or nil.
func (c *Chart) counterpart(obj *unstructured.Unstructured, all []*unstructured.Unstructured) *unstructured.Unstructured {
	if i := slices.IndexFunc(all, func(other *unstructured.Unstructured) bool { return c.isSameObject(obj, other) }); i >= 0 {
		return all[i]
	}
	return nil
}
