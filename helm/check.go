package helm

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/patching"
)

// checkRender comes once for each render.
func (x *renderer) checkRender(ctx context.Context, r *revision) error {
	return cmp.Or(x.checkReachOfAll(x.attempt, r.AllObjects()), x.checkLoss(ctx, x.attempt, r))
}

// checkLoss refuses a render that looks like an accident, if it would remove objects.
func (c *Chart) checkLoss(ctx context.Context, a *scope.Attempt, r *revision) error {
	if c.values.AllowEmpty || len(r.Objects) > 0 && r.EmptyFile == "" {
		return nil
	}
	recorded, err := c.recordedObjects(ctx, a)
	if err != nil {
		return err
	}
	removes := r.Adoption != nil && len(r.Adoption.Obsolete) > 0 || slices.ContainsFunc(recorded, func(it record.Item) bool {
		return !slices.ContainsFunc(r.Objects, func(obj *unstructured.Unstructured) bool {
			return obj.GetName() == it.Ref().Name && obj.GroupVersionKind().GroupKind() == it.Ref().GroupKind()
		})
	})
	switch {
	case !removes:
		return nil
	case len(r.Objects) == 0:
		return errEmpty
	default:
		return component.Invalid("Chart", "%s has no bytes, and objects would be removed: delete the file, or set AllowEmpty", r.EmptyFile)
	}
}

var errEmpty = component.Invalid("Chart", "the chart renders no object beside hooks and CRDs: set AllowEmpty to remove all of its objects")

// recordedObjects returns what the record lists of the chart's objects, without hooks and CRDs.
func (c *Chart) recordedObjects(ctx context.Context, a *scope.Attempt) ([]record.Item, error) {
	all, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	if e := all.Entry((*scope.Component)(c.objects).Name()); e != nil {
		return e.Objects, nil
	}
	return nil, nil
}

// checkRevision comes before the first write, which a refusal by one of the later parts would not. It sets now.desired.
func (c *Chart) checkRevision(now *current) (err error) {
	desired := &now.desired
	if desired.definitions, err = c.desiredDefinitions(now); err != nil {
		return err
	}
	if len(now.Objects)+len(now.Hooks)+len(desired.definitions) == 0 && !c.values.AllowEmpty {
		return errEmpty
	}
	var objectsErr, hooksErr error
	desired.objects, objectsErr = c.regularObjects(now)
	desired.hooks, hooksErr = c.hookObjects(now)
	return errors.Join(objectsErr, hooksErr, checkPatches(c.values, now.Objects))
}

func checkPatches(v Values, objects []*unstructured.Unstructured) error {
	patches, err := patching.Parse(v.Patches)
	if patches == nil {
		return err
	}
	targets := make([]patching.Name, len(objects))
	for i, obj := range objects {
		if targets[i] = (patching.Name{Kind: obj.GroupVersionKind(), Name: obj.GetName()}); patches.Selects(targets[i]) {
			_, failure := patches.Shared(targets[i], obj)
			err = cmp.Or(err, failure)
		}
	}
	return cmp.Or(err, patches.CheckTargets(targets...))
}
