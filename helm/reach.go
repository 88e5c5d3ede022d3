package helm

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// wideningOption lets a chart read and write anywhere.
const wideningOption = "helm.Values.ClusterWide"

// namespaces returns those in which the chart may read and write, or nil if it may do so anywhere.
func (c *Chart) namespaces() []string {
	if c.values.ClusterWide || c.scope.Namespace() == "" {
		return nil
	}
	return slices.Compact([]string{c.scope.Namespace(), c.values.Namespace})
}

// reaches takes "" for what is cluster-wide.
func (c *Chart) reaches(namespace string) bool {
	allowed := c.namespaces()
	return allowed == nil || slices.Contains(allowed, namespace)
}

func (c *Chart) checkReach(ref object.Ref) error {
	if c.reaches(ref.Namespace) {
		return nil
	}
	where := "is cluster-wide"
	if ref.Namespace != "" {
		where = "is in the namespace " + ref.Namespace
	}
	what := ref.Kind + " " + ref.Name
	if ref.Name == "" {
		what = "the list of " + ref.Kind
	}
	return component.Terminal(fmt.Errorf("%w: %s %s, and the chart may use only %v: set %s to allow that", kube.ErrOutOfReach, what, where, c.namespaces(), wideningOption))
}

// locate returns where one of the chart's objects lives. It returns false for an object that cannot exist now.
func (c *Chart) locate(a *scope.Attempt, obj *unstructured.Unstructured) (_ object.Ref, canExist bool, _ error) {
	ref, err := a.Scope.Cluster().Resolver.Resolve(obj, c.values.Namespace)
	if object.IsKindNotServed(err) || component.IsTerminal(err) {
		return ref, false, nil // The apply says what is wrong.
	}
	return ref, err == nil, err
}

// checkReachOfAll comes before the first hook runs. The engine's gate would refuse only the part that has the object.
func (c *Chart) checkReachOfAll(a *scope.Attempt, objects []*unstructured.Unstructured) error {
	if c.namespaces() == nil {
		return nil
	}
	for _, obj := range objects {
		ref, canExist, err := c.locate(a, obj)
		if canExist {
			err = c.checkReach(ref)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
