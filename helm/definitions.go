package helm

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/sized"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// foldersByChange saves loading a chart in each reconcile. CRDs are too large to be stored with the revision.
var foldersByChange = sized.New[string, []*unstructured.Unstructured](maxCachedBytes)

// inFolders returns the objects in the chart's crds folders.
func (c *Chart) inFolders(s source) ([]*unstructured.Unstructured, error) {
	objects, isCached := foldersByChange.Get(c.changeOf(s))
	if isCached {
		return objects, nil
	}
	objects, err := render.CRDs(s.Source, c.values.Values)
	if err != nil {
		return nil, component.Invalid("Chart", "%w", err)
	}
	foldersByChange.Add(c.changeOf(s), objects, sizeOf(objects))
	return objects, nil
}

func isCRD(obj *unstructured.Unstructured) bool {
	return obj.GroupVersionKind().GroupKind() == object.CRD
}

func (r *revision) isSharedCRD(obj *unstructured.Unstructured) bool {
	return len(r.sharedCRDs) > 0 && isCRD(obj) && slices.Contains(r.sharedCRDs, obj.GetName())
}

// findSharedCRDs notes the CRDs among the templates that a crds folder has too, or has installed. Other releases may
// share those still.
func (x *renderer) findSharedCRDs(ctx context.Context, r *revision) error {
	inFolders, err := x.inFolders(x.source)
	if err != nil {
		return err
	}
	for _, obj := range inFolders {
		if ref, canExist, _ := x.locate(x.attempt, obj); canExist {
			r.needs = append(r.needs, x.toOwn(ref))
		}
	}
	for _, obj := range r.AllObjects() {
		if !isCRD(obj) {
			continue
		}
		live, err := x.live(ctx, obj)
		if err != nil {
			return err
		}
		wasInFolder := live != nil && !x.values.Policy.Shared && live.Annotation(stored.OwnerAnnotation) == "" &&
			live.Label(stored.OperatorLabel) == x.attempt.Identity.Operator && !x.identityOf(x.objects).CoOwns(live)
		if wasInFolder || x.counterpart(obj, inFolders) != nil {
			r.sharedCRDs = append(r.sharedCRDs, obj.GetName())
		}
	}
	return nil
}

// desiredDefinitions are kept under any policy. Several releases of a chart have the same ones, so they are shared.
func (c *Chart) desiredDefinitions(now *current) ([]kube.Desired, error) {
	inFolders, err := c.inFolders(now.source)
	if err != nil {
		return nil, err
	}
	objects := slices.DeleteFunc(slices.Clone(inFolders), now.isSharedCRD)
	for _, obj := range now.AllObjects() {
		if now.isSharedCRD(obj) && c.counterpart(obj, objects) == nil {
			objects = append(objects, obj)
		}
	}
	desired, err := c.desireAll(objects)
	for i := range desired {
		desired[i].Policy.Keep, desired[i].Policy.Shared = kube.KeepAlways, true
	}
	return desired, err
}

// loadDefinitions leaves out what someone else has installed and the policy does not adopt, as Helm does.
func (c *Chart) loadDefinitions(ctx context.Context) (desired []kube.Desired, err error) {
	all, err := c.load(ctx)
	if err != nil || len(all.definitions) == 0 {
		return nil, err
	}
	err = c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		x := &renderer{Chart: c, attempt: attemptOf(h)}
		desired = nil
		for _, d := range all.definitions {
			obj := contentOf(d)
			ref, canExist, err := c.locate(x.attempt, obj)
			var live *object.Live
			if canExist {
				live, err = x.attempt.Session.Get(ctx, ref, apiclient.Any)
			}
			if err != nil && !apierrors.IsForbidden(err) { // The apply names a missing right.
				return ref.Wrap(err)
			}
			if live == nil || x.mayWrite(c.definitions, obj, live) {
				desired = append(desired, d)
			}
		}
		return nil
	})
	return desired, err
}
