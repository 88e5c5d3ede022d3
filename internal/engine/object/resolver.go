package object

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/deploykit/deploykit/component"
)

// Discovery is the server's account of its kinds.
type Discovery interface {
	Mapper() meta.RESTMapper
	// Resources returns nil if the server cannot be asked.
	Resources(schema.GroupVersion) (*metav1.APIResourceList, error)
	// Reset forgets all that the mapper has learnt.
	Reset()
}

// Resolver finds the kind and place of objects. It remembers what the server has said about kinds, which
// a RESTMapper works out anew each time.
type Resolver struct {
	scheme    *runtime.Scheme
	discovery Discovery
	guesser   *guesser

	mappings  sync.Map // schema.GroupVersionKind to *meta.RESTMapping
	hasStatus sync.Map // schema.GroupVersionKind to bool
	changes   crdChanges
}

// NewResolver returns a resolver for the Go types in scheme, and for unstructured objects.
func NewResolver(scheme *runtime.Scheme, discovery Discovery) *Resolver {
	return &Resolver{scheme: scheme, discovery: discovery, guesser: newGuesser(scheme, discovery.Mapper())}
}

// KindOf returns the kind of an object or list.
func (r *Resolver) KindOf(obj runtime.Object) (schema.GroupVersionKind, error) {
	kind, err := apiutil.GVKForObject(obj, r.scheme)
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

// Resolve returns where obj lives. An object without a namespace goes into the one given, if its kind
// is namespaced. On an error the reference is still good for a message.
func (r *Resolver) Resolve(obj client.Object, namespace string) (Ref, error) {
	if IsNil(obj) {
		return Ref{}, component.Terminal(errors.New("an object is nil"))
	}
	return r.ResolveKey(obj, client.ObjectKeyFromObject(obj), namespace)
}

// IsNil also sees a nil pointer inside the interface.
func IsNil(obj client.Object) bool {
	value := reflect.ValueOf(obj)
	return obj == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// ResolveKey is Resolve for the object of obj's kind that has key.
func (r *Resolver) ResolveKey(obj client.Object, key client.ObjectKey, namespace string) (Ref, error) {
	ref, err := r.Name(obj, key)
	if err != nil {
		return ref, err
	}
	return r.Place(ref, namespace)
}

// Name is the half of ResolveKey that needs no server.
func (r *Resolver) Name(obj client.Object, key client.ObjectKey) (Ref, error) {
	ref := Ref{NamespacedName: key}
	var err error
	if _, isUnstructured := obj.(runtime.Unstructured); isUnstructured {
		ref.GroupVersionKind = obj.GetObjectKind().GroupVersionKind()
	} else if ref.GroupVersionKind, err = r.KindOf(obj); err != nil {
		return ref, err
	}
	switch {
	case ref.Kind == "":
		return ref, component.Invalid("kind", "must not be empty")
	case key.Name == "":
		return ref, component.Invalid("metadata.name", "must not be empty")
	}
	return ref, nil
}

// Place is the other half: it fills in the version, and the namespace if the kind has one.
func (r *Resolver) Place(ref Ref, namespace string) (Ref, error) {
	mapping, err := r.mapping(ref.GroupVersionKind)
	if err != nil {
		return ref, err
	}
	ref.Version = mapping.GroupVersionKind.Version
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		ref.Namespace = ""
	} else if ref.Namespace = cmp.Or(ref.Namespace, namespace); ref.Namespace == "" {
		return ref, component.Invalid("metadata.namespace", "must be set, since the scope has none")
	}
	return ref, nil
}

// mapping takes the server's preferred version if kind has none.
func (r *Resolver) mapping(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	if known, ok := r.mappings.Load(kind); ok {
		return known.(*meta.RESTMapping), nil // Nothing else is stored.
	}
	var versions []string
	if kind.Version != "" {
		versions = []string{kind.Version}
	}
	mapping, err := r.discovery.Mapper().RESTMapping(kind.GroupKind(), versions...)
	if meta.IsNoMatchError(err) && r.guesser != nil {
		mapping, err = r.guesser.guess(kind, versions)
	}
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("%w: %w", ErrKindNotServed, err)
	} else if err != nil {
		return nil, err
	}
	r.mappings.Store(kind, mapping)
	return mapping, nil
}

// CheckServed returns [ErrKindNotServed] unless the server is thought to serve that version of a kind.
func (r *Resolver) CheckServed(kind schema.GroupVersionKind) error {
	_, err := r.mapping(kind)
	return err
}

// Versions returns the versions in which the server serves a kind, the preferred one first.
func (r *Resolver) Versions(kind schema.GroupKind) ([]string, error) {
	mappings, err := r.discovery.Mapper().RESTMappings(kind)
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	versions := make([]string, len(mappings))
	for i, mapping := range mappings {
		versions[i] = mapping.GroupVersionKind.Version
	}
	return versions, err
}

// Resource returns the name by which RBAC rules know a kind. It guesses the plural of one that is not served yet.
func (r *Resolver) Resource(kind schema.GroupVersionKind) schema.GroupResource {
	if mapping, err := r.mapping(kind); err == nil {
		return mapping.Resource.GroupResource()
	}
	guess, _ := meta.UnsafeGuessKindToResource(kind)
	return guess.GroupResource()
}

// NotFound returns the error with which the server would say that an object is absent.
func (r *Resolver) NotFound(ref Ref) error {
	return apierrors.NewNotFound(r.Resource(ref.GroupVersionKind), ref.Name)
}
