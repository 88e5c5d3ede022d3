package health

import (
	"errors"
	"maps"
	"path"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// unknownGroup stands for the group of an unknown Go type. The empty string is taken by the core group.
const unknownGroup = "?"

// builtInPackages gives the API group for a Go package, less its version. A scheme would do the same, at the price of
// linking every API type, and two servers' modules, into each program that checks health.
var builtInPackages = map[string]string{
	"k8s.io/api/admissionregistration": "admissionregistration.k8s.io",
	"k8s.io/api/apiserverinternal":     "internal.apiserver.k8s.io",
	"k8s.io/api/apps":                  "apps",
	"k8s.io/api/authentication":        "authentication.k8s.io",
	"k8s.io/api/authorization":         "authorization.k8s.io",
	"k8s.io/api/autoscaling":           "autoscaling",
	"k8s.io/api/batch":                 "batch",
	"k8s.io/api/certificates":          "certificates.k8s.io",
	"k8s.io/api/coordination":          "coordination.k8s.io",
	"k8s.io/api/core":                  "",
	"k8s.io/api/discovery":             "discovery.k8s.io",
	"k8s.io/api/events":                "events.k8s.io",
	"k8s.io/api/extensions":            "extensions",
	"k8s.io/api/flowcontrol":           "flowcontrol.apiserver.k8s.io",
	"k8s.io/api/lifecycle":             "lifecycle.k8s.io",
	"k8s.io/api/networking":            "networking.k8s.io",
	"k8s.io/api/node":                  "node.k8s.io",
	"k8s.io/api/policy":                "policy",
	"k8s.io/api/rbac":                  "rbac.authorization.k8s.io",
	"k8s.io/api/resource":              "resource.k8s.io",
	"k8s.io/api/scheduling":            "scheduling.k8s.io",
	"k8s.io/api/storage":               "storage.k8s.io",
	"k8s.io/api/storagemigration":      "storagemigration.k8s.io",

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions": "apiextensions.k8s.io",
	"k8s.io/kube-aggregator/pkg/apis/apiregistration":       "apiregistration.k8s.io",
}

var builtInGroups = sets.New(slices.Collect(maps.Values(builtInPackages))...)

var gardenerPackages = map[string]string{
	"github.com/gardener/gardener/pkg/apis/core":       gardenerCore,
	"github.com/gardener/gardener/pkg/apis/extensions": gardenerExtensions,
}

// kindOf falls back on the Go type, since clients return typed objects with an empty TypeMeta.
func kindOf(obj runtime.Object) schema.GroupKind {
	gvk := obj.GetObjectKind().GroupVersionKind()
	if gvk.Kind != "" && gvk.Version != "" {
		return gvk.GroupKind()
	}
	goType := reflect.Indirect(reflect.ValueOf(obj)).Type()
	dir := path.Dir(goType.PkgPath())
	group, ok := builtInPackages[dir]
	if !ok {
		group, ok = gardenerPackages[dir]
	}
	if !ok {
		group = unknownGroup
	}
	return schema.GroupKind{Group: group, Kind: goType.Name()}
}

// contentOf shares the content of an unstructured object, and converts a typed one.
func contentOf(obj runtime.Object) (map[string]any, error) {
	if v := reflect.ValueOf(obj); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("the object is nil")
	}
	if u, ok := obj.(runtime.Unstructured); ok {
		if gvk := obj.GetObjectKind().GroupVersionKind(); gvk.Kind == "" || gvk.Version == "" {
			return nil, errors.New("the object lacks an apiVersion or a kind")
		}
		return u.UnstructuredContent(), nil
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
}
