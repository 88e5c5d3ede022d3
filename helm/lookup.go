package helm

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// defaultKubeVersion is client-go's, for a cluster that cannot be asked.
const defaultKubeVersion = "v1.37.0"

// discovery is what an API server says about itself.
type discovery struct {
	// version is such as v1.34.3.
	version   string
	resources []*metav1.APIResourceList
}

// discover costs a few requests each time. It returns the zero value for a cluster without a way to ask.
func discover(ctx context.Context, s *kube.Scope) (server discovery, err error) {
	if err = ctx.Err(); err == nil {
		server.version, server.resources, err = (*scope.Scope)(s).Cluster().Connection.Describe()
	}
	return server, err
}

func apiVersions(server discovery) (versions []string) {
	for _, group := range server.resources {
		versions = append(versions, group.GroupVersion)
		for _, resource := range group.APIResources {
			versions = append(versions, group.GroupVersion+"/"+resource.Kind)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(versions)))
}

// resourceOf guesses for a kind that the server has not named.
func resourceOf(server discovery, kind schema.GroupVersionKind) (name string, isNamespaced bool) {
	for _, group := range server.resources {
		for _, resource := range group.APIResources {
			if group.GroupVersion == kind.GroupVersion().String() && resource.Kind == kind.Kind && !strings.Contains(resource.Name, "/") {
				return resource.Name, resource.Namespaced
			}
		}
	}
	guess, _ := meta.UnsafeGuessKindToResource(kind)
	return guess.Resource, true
}

// lookups answers a chart's calls of lookup, and notes the rights that they take.
type lookups struct {
	handle *kube.Handle
	server discovery
	needs  component.Permissions
	// failure is that of a request, which is no fault of the chart's.
	failure error
}

func (l *lookups) lookup(ctx context.Context, apiVersion, kindName, namespace, name string) (map[string]any, error) {
	kind := schema.FromAPIVersionAndKind(apiVersion, kindName)
	resource, isNamespaced := resourceOf(l.server, kind)
	if !isNamespaced {
		namespace = ""
	}
	var found runtime.Unstructured
	var err error
	verb := "get"
	if name == "" {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kindName + "List"))
		found, verb, err = list, "list", l.handle.List(ctx, list, client.InNamespace(namespace))
	} else {
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(kind)
		obj.SetNamespace(namespace)
		obj.SetName(name)
		found, err = obj, l.handle.Fetch(ctx, obj)
	}
	if rule := component.Allow(namespace, kind.Group, resource, verb); !slices.ContainsFunc(l.needs, func(p component.Permission) bool { return reflect.DeepEqual(p, rule) }) {
		l.needs = append(l.needs, rule)
	}
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return map[string]any{}, nil
	case err != nil:
		l.failure = fmt.Errorf("the chart's lookup of %s: %w", resource, err)
		return nil, l.failure
	default:
		return found.UnstructuredContent(), nil
	}
}
