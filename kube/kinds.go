package kube

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/watch"
)

var (
	claimKind      = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	configMapKind  = schema.GroupKind{Kind: "ConfigMap"}
	namespaceKind  = schema.GroupKind{Kind: "Namespace"}
	secretKind     = schema.GroupKind{Kind: "Secret"}
	volumeKind     = schema.GroupKind{Kind: "PersistentVolume"}
	definitionKind = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	jobKind        = schema.GroupKind{Group: "batch", Kind: "Job"}
)

// runsPods reports whether objects of a kind have a pod template and a selector.
func runsPods(kind schema.GroupKind) bool {
	return kind == jobKind || kind.Group == "apps" && kind.Kind != "ControllerRevision"
}

// hasKnownLists reports whether package fields knows the list keys of a kind.
func hasKnownLists(kind schema.GroupKind) bool {
	return kind.Group == "" || kind.Group == "apps" || kind.Group == "batch"
}

// kinds remembers what the server has said about kinds, which a RESTMapper works out anew each time.
type kinds struct {
	scheme    *runtime.Scheme
	mapper    meta.RESTMapper
	guesser   meta.RESTMapper
	discovery discovery.ServerResourcesInterface

	mappings  sync.Map // schema.GroupVersionKind to *meta.RESTMapping
	hasStatus sync.Map // schema.GroupVersionKind to bool
}

func newKinds(scheme *runtime.Scheme, mapper meta.RESTMapper) *kinds {
	k := &kinds{scheme: scheme, mapper: mapper}
	if _, static := mapper.(*meta.DefaultRESTMapper); static {
		// The fake client's mapper knows no kind at all.
		k.guesser = testrestmapper.TestOnlyStaticRESTMapper(scheme)
	}
	return k
}

func (k *kinds) of(obj runtime.Object) (schema.GroupVersionKind, error) {
	kind, err := apiutil.GVKForObject(obj, k.scheme)
	if err == nil {
		return kind, nil
	}
	// The operator's scheme need not list the built-in kinds that components make.
	if kind, err := apiutil.GVKForObject(obj, clientscheme.Scheme); err == nil {
		return kind, nil
	}
	if stated := obj.GetObjectKind().GroupVersionKind(); stated.Kind != "" && stated.Version != "" {
		return stated, nil
	}
	return kind, component.Terminal(fmt.Errorf("kind of %T: add it to Options.Scheme, or set apiVersion and kind: %w", obj, err))
}

// mapping takes the server's preferred version if kind has none.
func (k *kinds) mapping(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	if known, ok := k.mappings.Load(kind); ok {
		return known.(*meta.RESTMapping), nil // Nothing else is stored.
	}
	versions := slices.DeleteFunc([]string{kind.Version}, func(v string) bool { return v == "" })
	mapping, err := k.mapper.RESTMapping(kind.GroupKind(), versions...)
	if meta.IsNoMatchError(err) && k.guesser != nil {
		mapping, err = k.guess(kind, versions)
	}
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("%w: %w", watch.ErrKindGone, err)
	} else if err != nil {
		return nil, err
	}
	k.mappings.Store(kind, mapping)
	return mapping, nil
}

// clusterScoped are the kinds that components make, and whose scope the guesser would get wrong.
var clusterScoped = []schema.GroupKind{
	definitionKind,
	{Group: "core.gardener.cloud", Kind: "BackupBucket"},
	{Group: "extensions.gardener.cloud", Kind: "BackupBucket"},
	{Group: "extensions.gardener.cloud", Kind: "BackupEntry"},
}

// guess takes a kind that it knows nothing of to be namespaced.
func (k *kinds) guess(kind schema.GroupVersionKind, versions []string) (*meta.RESTMapping, error) {
	mapping, err := k.guesser.RESTMapping(kind.GroupKind(), versions...)
	if err != nil && kind.Version != "" {
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		mapping, err = &meta.RESTMapping{Resource: resource, GroupVersionKind: kind, Scope: meta.RESTScopeNamespace}, nil
	}
	if err == nil && slices.Contains(clusterScoped, kind.GroupKind()) {
		mapping.Scope = meta.RESTScopeRoot
	}
	return mapping, err
}

// resource guesses the plural of a kind that the server does not serve yet.
func (k *kinds) resource(kind schema.GroupVersionKind) schema.GroupResource {
	if mapping, err := k.mapping(kind); err == nil {
		return mapping.Resource.GroupResource()
	}
	guess, _ := meta.UnsafeGuessKindToResource(kind)
	return guess.GroupResource()
}

// reportsStatus is false only for a kind that is known to have no status subresource.
func (k *kinds) reportsStatus(kind schema.GroupVersionKind) (bool, error) {
	if known, ok := k.hasStatus.Load(kind); ok || k.discovery == nil {
		return known != false, nil
	}
	mapping, err := k.mapping(kind)
	if err != nil {
		return false, err
	}
	served, err := k.discovery.ServerResourcesForGroupVersion(kind.GroupVersion().String())
	if err != nil {
		return false, err
	}
	has := slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool {
		return r.Name == mapping.Resource.Resource+"/status"
	})
	k.hasStatus.Store(kind, has)
	return has, nil
}

func isKindGone(err error) bool { return errors.Is(err, watch.ErrKindGone) }
