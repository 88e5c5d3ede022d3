package helm

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/render"
)

// replay fills r with the render that the earlier revision claims to be. A tenant can edit that, so the chart is rendered
// again. The earlier one only chooses the generated values, and what stays as it is live. IsAlike says that the two agree.
func (x *renderer) replay(ctx context.Context, r *revision) (isAlike bool, err error) {
	blank, earlier := *r, x.earlier
	live := &lookups{earlier: earlier.Lookups}
	if err = x.render(ctx, r, live, true); err == nil && r.HasSameObjects(&earlier.Manifest) {
		return true, nil
	}
	// It may not say what its lookups have found. At an install, they have found none of the chart's own objects.
	if asInstall := blank; live.hasFoundOwn && live.failure == nil && x.render(ctx, &asInstall, &lookups{earlier: earlier.Lookups, hidesOwn: true}, true) == nil {
		if err != nil || x.areAlike(&asInstall, earlier) && !x.areAlike(r, earlier) || x.haveSameNames(&asInstall, earlier) && !x.haveSameNames(r, earlier) {
			*r, err = asInstall, nil
		}
	}
	if err != nil {
		return false, err
	}
	return x.areAlike(r, earlier), x.keepLive(ctx, r)
}

// areAlike goes only by the name of a hook that is no Job or pod, since Helm stores such hooks without applying them.
func (c *Chart) areAlike(a, b *revision) bool {
	hasAll := func(some, all *revision) bool {
		return !slices.ContainsFunc(some.AllObjects(), func(obj *unstructured.Unstructured) bool {
			return !slices.ContainsFunc(all.AllObjects(), func(other *unstructured.Unstructured) bool {
				return c.isSameObject(obj, other) && (isHook(obj) && !isAwaited(obj) || render.IsEqual(obj, other))
			}) && obj.GetGenerateName() == ""
		})
	}
	return hasAll(a, b) && hasAll(b, a)
}

func (c *Chart) haveSameNames(a, b *revision) bool {
	return slices.EqualFunc(a.AllObjects(), b.AllObjects(), c.isSameObject)
}

func (c *Chart) isSameObject(a, b *unstructured.Unstructured) bool {
	return render.IsSameObject(a, b, c.values.Namespace)
}

// counterpart returns the one of all that has the name of obj, or nil.
func (c *Chart) counterpart(obj *unstructured.Unstructured, all []*unstructured.Unstructured) *unstructured.Unstructured {
	if i := slices.IndexFunc(all, func(other *unstructured.Unstructured) bool { return c.isSameObject(obj, other) }); i >= 0 {
		return all[i]
	}
	return nil
}
