package object

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
)

const (
	// discoveryRetry is how soon to look again at a kind whose CRD has been written. No event announces
	// that the server has caught up.
	discoveryRetry = 100 * time.Millisecond
	// crdLag is how long the server may go on using the previous version of a CRD.
	crdLag = 5 * time.Second
)

// ErrKindNotServed says that the server does not serve an object's kind, or not in that version.
var ErrKindNotServed = errors.New("the server does not serve this kind")

// IsKindNotServed reports whether err is [ErrKindNotServed].
func IsKindNotServed(err error) bool { return errors.Is(err, ErrKindNotServed) }

// IsEndpointMissing tells the 404 for a kind that is not served from the 404 for an absent object.
func IsEndpointMissing(err error) bool {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsNotFound(err) {
		return meta.IsNoMatchError(err)
	}
	details := refusal.ErrStatus.Details
	return apierrors.IsUnexpectedServerError(err) || details != nil && details.Name == "" && details.Kind == ""
}

// AwaitKind returns the pending status of an object whose CRD the server has not loaded yet.
func AwaitKind(ref Ref) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: "KindNotServed", Message: "waiting for the server to serve " + ref.GroupVersionKind.String(), RetryAfter: discoveryRetry,
	}}
}

// AwaitSchema returns the pending status of an object that the previous version of its CRD may have refused.
func AwaitSchema(ref Ref, refusal error) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: "SchemaNotLoaded", Message: fmt.Sprintf("the CRD of %s has just changed, and the server still says: %v", ref, refusal), RetryAfter: discoveryRetry,
	}}
}

// DefinedKind returns the kind that a CRD defines.
func DefinedKind(crd fields.Map) schema.GroupKind {
	group, _ := MapAt(crd, "spec")["group"].(string)
	kind, _ := MapAt(crd, "spec", "names")["kind"].(string)
	return schema.GroupKind{Group: group, Kind: kind}
}

// AwaitDiscovery returns a pending status while no client can find the kind of a new CRD. The server
// calls a CRD established a moment before discovery lists it.
func (r *Resolver) AwaitDiscovery(ref Ref, live *Live) error {
	// With several API servers, a CRD is established only after one crdLag.
	if ref.GroupKind() != CRD || time.Since(live.Unstructured().GetCreationTimestamp().Time) > 2*crdLag {
		return nil
	}
	versions, _ := MapAt(live.Content(), "spec")["versions"].([]any)
	for _, version := range versions {
		version, _ := version.(fields.Map)
		name, _ := version["name"].(string)
		if kind := DefinedKind(live.Content()).WithVersion(name); version["served"] == true && !r.Probe(kind) {
			return AwaitKind(Ref{GroupVersionKind: kind})
		}
	}
	return nil
}

// HasStatus is false only for a kind that is known to have no status subresource.
func (r *Resolver) HasStatus(kind schema.GroupVersionKind) (bool, error) {
	if known, ok := r.hasStatus.Load(kind); ok {
		return known == true, nil
	}
	served, err := r.discovery.Resources(kind.GroupVersion())
	if err != nil || served == nil {
		return true, err
	}
	subresource := r.Resource(kind).Resource + "/status"
	has := slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == subresource })
	if !r.CRDJustChanged(kind.GroupKind()) {
		r.hasStatus.Store(kind, has)
	}
	return has, nil
}

// IsKnown reports whether a kind has been resolved, and not been forgotten since. It sends no request.
func (r *Resolver) IsKnown(kind schema.GroupVersionKind) bool {
	_, known := r.mappings.Load(kind)
	return known
}

// Probe reports whether the server now serves a kind that it has lacked. It asks first for the kind's own group
// and version, since a mapper that misses a kind fetches all groups.
func (r *Resolver) Probe(kind schema.GroupVersionKind) bool {
	if kind.Version != "" && !r.IsKnown(kind) {
		served, err := r.discovery.Resources(kind.GroupVersion())
		if err != nil || served != nil && !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind }) {
			return false
		}
		if r.CheckServed(kind) != nil {
			r.Forget(kind.GroupKind()) // A mapper of the user's may never learn.
		}
	}
	return r.CheckServed(kind) == nil
}

// ForgetStatus forgets whether a kind has a status subresource, and reports whether that was known.
func (r *Resolver) ForgetStatus(kind schema.GroupKind) bool { return forget(&r.hasStatus, kind) }

// Forget forgets all about a kind. Call it when the server turns out not to serve one of its versions.
func (r *Resolver) Forget(kind schema.GroupKind) {
	r.discovery.Reset()
	forget(&r.mappings, kind)
	forget(&r.hasStatus, kind)
}

func forget(byVersion *sync.Map, kind schema.GroupKind) (found bool) {
	for key := range byVersion.Range {
		if versioned, _ := key.(schema.GroupVersionKind); versioned.GroupKind() == kind {
			byVersion.Delete(key)
			found = true
		}
	}
	return found
}

// crdChanges holds the kinds whose CRD this process has updated within crdLag.
type crdChanges struct {
	mu sync.Mutex
	at map[schema.GroupKind]time.Time
}

// NoteCRDChange notes that the CRD of a kind has been updated.
func (r *Resolver) NoteCRDChange(kind schema.GroupKind) {
	r.changes.mu.Lock()
	defer r.changes.mu.Unlock()
	if r.changes.at == nil {
		r.changes.at = map[schema.GroupKind]time.Time{}
	}
	maps.DeleteFunc(r.changes.at, func(_ schema.GroupKind, at time.Time) bool { return time.Since(at) > crdLag })
	r.changes.at[kind] = time.Now()
	r.ForgetStatus(kind)
}

// CRDJustChanged reports whether the server may still be using the previous version of a kind's CRD.
func (r *Resolver) CRDJustChanged(kind schema.GroupKind) bool {
	r.changes.mu.Lock()
	defer r.changes.mu.Unlock()
	return time.Since(r.changes.at[kind]) <= crdLag
}

// IsAlias reports whether a kind is another in lower case, which a mapper accepts too.
func (r *Resolver) IsAlias(kind schema.GroupKind) bool {
	if kind.Kind != strings.ToLower(kind.Kind) {
		return false
	}
	mapping, err := r.discovery.Mapper().RESTMapping(kind)
	if err != nil {
		return false
	}
	actual, err := r.discovery.Mapper().KindFor(mapping.Resource)
	return err != nil || actual.Kind != kind.Kind
}
