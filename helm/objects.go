package helm

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/lru"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/annotated"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/kube"
)

// helmManagers are the field managers of Helm and of Flux's controller for it.
var helmManagers = []string{"helm", "helm-controller"}

// definitionsByChange saves loading a chart in each reconcile. CRDs are too large to be stored with the revision.
var definitionsByChange = lru.New(1024)

// load returns a LoadContext function.
func (c *Chart) load(objects func(*current) ([]kube.Desired, error)) func(context.Context) ([]kube.Desired, error) {
	return func(ctx context.Context) (desired []kube.Desired, err error) {
		err = c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
			now, err := c.resolve(ctx, h, nil)
			if err == nil {
				desired, err = objects(now)
			}
			return err
		})
		return desired, err
	}
}

func (c *Chart) adopts() bool { return isAdopting(c.values.Policy) }

func isAdopting(p kube.Policy) bool { return p.Adopt != kube.AdoptNever || len(p.AdoptFrom) > 0 }

func isKept(obj *unstructured.Unstructured) bool {
	policy, _, _ := unstructured.NestedString(obj.Object, "metadata", "annotations", "helm.sh/resource-policy")
	return strings.EqualFold(strings.TrimSpace(policy), "keep")
}

// keeps reports whether an object stays although Helm would delete it.
func keeps(p kube.Policy, obj *unstructured.Unstructured) bool {
	return p.Keep == kube.KeepAlways || object.HoldsData(obj.GroupVersionKind().GroupKind())
}

// desire does not modify obj, which other passes share.
func (c *Chart) desire(obj *unstructured.Unstructured) (kube.Desired, error) {
	policy, err := annotated.Policy(c.values.Policy, obj)
	if isKept(obj) {
		policy.Keep = kube.KeepAlways
	}
	if c.adopts() && isAdopting(policy) {
		policy.AdoptFrom = slices.Concat(policy.AdoptFrom, helmManagers)
	}
	if obj.GetNamespace() == "" && c.values.Namespace != c.scope.Namespace() {
		obj = obj.DeepCopy()
		obj.SetNamespace(c.values.Namespace)
	}
	return kube.Desired{Object: obj, Policy: policy}, err
}

func (c *Chart) desireAll(objects []*unstructured.Unstructured) (desired []kube.Desired, err error) {
	desired = make([]kube.Desired, len(objects))
	for i, obj := range objects {
		if desired[i], err = c.desire(obj); err != nil {
			return nil, err
		}
	}
	return desired, nil
}

func (c *Chart) regularObjects(now *current) ([]kube.Desired, error) { return c.desireAll(now.Objects) }

// desireHook leaves out the parts of the policy that would end a hook early or keep it from running again.
func (c *Chart) desireHook(obj *unstructured.Unstructured) (kube.Desired, error) {
	d, err := c.desire(obj)
	d.Policy = kube.Policy{Adopt: d.Policy.Adopt, AdoptFrom: d.Policy.AdoptFrom, Keep: d.Policy.Keep, IfServed: d.Policy.IfServed}
	return d, err
}

func (c *Chart) hookObjects(now *current) (desired []kube.Desired, err error) {
	desired = make([]kube.Desired, len(now.Hooks))
	for i, hook := range now.Hooks {
		if desired[i], err = c.desireHook(hook.Object); err != nil {
			return nil, err
		}
	}
	return desired, nil
}

// definitions are kept under any policy. Several releases of a chart have the same ones, so they are shared.
func (c *Chart) definitions(now *current) ([]kube.Desired, error) {
	cached, _ := definitionsByChange.Get(now.Change)
	objects, isCached := cached.([]*unstructured.Unstructured)
	if !isCached {
		var err error
		if objects, err = render.CRDs(now.source, c.values.Values); err != nil {
			return nil, component.Invalid("Chart", "%w", err)
		}
		definitionsByChange.Add(now.Change, objects)
	}
	desired, err := c.desireAll(objects)
	for i := range desired {
		desired[i].Policy.Keep, desired[i].Policy.Shared = kube.KeepAlways, true
	}
	return desired, err
}
