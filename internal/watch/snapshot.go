// Package watch keeps the objects that a process has asked for up to date, and says who asked when they change.
//
// Unlike a plain informer cache, it takes in the replies to the process's own writes, so that no read is
// older than one of them.
package watch

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/deploykit/deploykit/internal/fields"
)

// Ref names an object.
type Ref struct {
	schema.GroupVersionKind
	types.NamespacedName
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Empty returns an object with nothing but the reference.
func (r Ref) Empty() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(r.GroupVersionKind)
	u.SetNamespace(r.Namespace)
	u.SetName(r.Name)
	return u
}

// Snapshot is one version of an object. It is shared, so it must not be modified.
type Snapshot struct {
	*unstructured.Unstructured
	// Managers is kept out of the object, where it would take more memory than all the rest.
	Managers fields.Managers

	mu       sync.Mutex
	verified []uint64
	derived  any
}

// NewSnapshot takes u over.
func NewSnapshot(u *unstructured.Unstructured) *Snapshot {
	s := &Snapshot{Unstructured: u, Managers: u.GetManagedFields()}
	u.SetManagedFields(nil)
	return s
}

// Annotation returns one annotation, without the copy that GetAnnotations makes.
func (s *Snapshot) Annotation(name string) string { return s.metadata("annotations", name) }

// Label returns one label.
func (s *Snapshot) Label(name string) string { return s.metadata("labels", name) }

func (s *Snapshot) metadata(field, name string) string {
	value, _, _ := unstructured.NestedString(s.Object, "metadata", field, name)
	return value
}

// Terminating reports whether the object is being deleted.
func (s *Snapshot) Terminating() bool { return s.GetDeletionTimestamp() != nil }

// Verify notes that this version needs no write for the desired state with that fingerprint.
func (s *Snapshot) Verify(fingerprint uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.verified, fingerprint) {
		s.verified = append(s.verified, fingerprint)
	}
}

// Verified reports whether Verify was called with fingerprint.
func (s *Snapshot) Verified(fingerprint uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.verified, fingerprint)
}

// inherit takes over what was verified of an earlier version, if only the status has changed since.
func (s *Snapshot) inherit(earlier *Snapshot) {
	earlier.mu.Lock()
	verified := slices.Clone(earlier.verified)
	earlier.mu.Unlock()
	if len(verified) == 0 || !reflect.DeepEqual(s.Managers.Without(fields.OfStatus), earlier.Managers.Without(fields.OfStatus)) ||
		!reflect.DeepEqual(withoutStatus(s.Object), withoutStatus(earlier.Object)) {
		return
	}
	for _, fingerprint := range verified {
		s.Verify(fingerprint)
	}
}

// withoutStatus returns a shallow copy without the fields that a write of the status changes.
func withoutStatus(content fields.Map) fields.Map {
	metadata, _ := content["metadata"].(fields.Map)
	content, metadata = maps.Clone(content), maps.Clone(metadata)
	delete(content, "status")
	delete(metadata, "resourceVersion")
	content["metadata"] = metadata
	return content
}

// Derive returns what compute makes of a snapshot, computing it once. A snapshot holds one such value.
func Derive[T any](s *Snapshot, compute func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, known := s.derived.(T)
	if !known {
		value = compute()
		s.derived = value
	}
	return value
}

// notAfter reports whether resource version a is known to be no newer than b.
func notAfter(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order <= 0
}

// isAfter reports whether resource version a is known to be newer than b.
func isAfter(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}
