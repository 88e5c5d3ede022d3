package helm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/internal/annotated"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/kube"
)

const keepAnnotation = "helm.sh/resource-policy"

// helmManagers are the field managers of Helm and of Flux's controller for it.
var helmManagers = []string{"helm", "helm-controller"}

func (c *Chart) load(ctx context.Context) (desired desiredParts, err error) {
	err = c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		now, err := c.resolve(ctx, h, nil)
		if err == nil {
			desired = now.desired
		}
		return err
	})
	return desired, err
}

func (c *Chart) loadHooks(ctx context.Context) ([]kube.Desired, error) {
	desired, err := c.load(ctx)
	return desired.hooks, err
}

func (c *Chart) loadObjects(ctx context.Context) ([]kube.Desired, error) {
	desired, err := c.load(ctx)
	return desired.objects, err
}

func (c *Chart) adopts() bool { return isAdopting(c.values.Policy) }

func isAdopting(p kube.Policy) bool { return p.Adopt != kube.AdoptNever || len(p.AdoptFrom) > 0 }

func isKept(obj *unstructured.Unstructured) bool {
	policy, _, _ := unstructured.NestedString(obj.Object, "metadata", "annotations", keepAnnotation)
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

func contentOf(d kube.Desired) *unstructured.Unstructured {
	obj, _ := d.Object.(*unstructured.Unstructured)
	return obj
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

func (c *Chart) regularObjects(now *current) ([]kube.Desired, error) {
	return c.desireRegular(now.revision, slices.DeleteFunc(slices.Clone(now.Objects), now.isSharedCRD)...)
}

func (c *Chart) desireRegular(r *revision, objects ...*unstructured.Unstructured) ([]kube.Desired, error) {
	desired, err := c.desireAll(objects)
	for i := range desired {
		// Only so can its certificate be renewed.
		if objects[i].Object["immutable"] == true && !r.Renewal.IsZero() && len(generated.CertificatesIn(objects[i])) > 0 {
			desired[i].Policy.Replace = true
		}
		if installers := r.installers[objects[i]]; installers != nil {
			desired[i].Policy.AdoptFrom = slices.Concat(desired[i].Policy.AdoptFrom, installers)
		}
	}
	return desired, err
}

// desireHook leaves out the parts of the policy that would end a hook early or keep it from running again.
func (c *Chart) desireHook(obj *unstructured.Unstructured) (kube.Desired, error) {
	d, err := c.desire(obj)
	d.Policy = kube.Policy{Adopt: d.Policy.Adopt, AdoptFrom: d.Policy.AdoptFrom, Keep: d.Policy.Keep, IfServed: d.Policy.IfServed}
	return d, err
}

func (c *Chart) hookObjects(now *current) (desired []kube.Desired, _ error) {
	desired = slices.Grow(desired, len(now.Hooks)+len(now.Leftovers))
	for _, obj := range slices.Concat(now.AllObjects()[len(now.Objects):], now.Leftovers) {
		d, err := c.desireHook(obj)
		if err != nil {
			return nil, err
		}
		if !c.isAlsoRegular(now.revision, obj) {
			desired = append(desired, d)
		}
	}
	return desired, nil
}

// isAlsoRegular reports whether another part of the chart has a hook's object too, and so answers for it.
func (c *Chart) isAlsoRegular(r *revision, hook *unstructured.Unstructured) bool {
	return r.isSharedCRD(hook) || !isAwaited(hook) && c.counterpart(hook, r.Objects) != nil
}

// idOf is exact only for an object that has a namespace.
func (c *Chart) idOf(obj *unstructured.Unstructured) object.ID {
	key := client.ObjectKey{Namespace: cmp.Or(obj.GetNamespace(), c.values.Namespace), Name: obj.GetName()}
	return object.Ref{GroupVersionKind: obj.GroupVersionKind(), NamespacedName: key}.ID()
}
