package object

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
)

// Live is one version of an object on the server. It is shared, so it must not be modified.
type Live struct {
	*unstructured.Unstructured
	// Managers is kept out of the object, where it would take more memory than all the rest.
	Managers fields.Managers

	mu       sync.Mutex
	verified []Fingerprint
	derived  []any
}

// Fingerprint identifies, within this process, what one writer wants of an object.
type Fingerprint struct{ Writer, Content uint64 }

// NewLive takes u over.
func NewLive(u *unstructured.Unstructured) *Live {
	l := &Live{Unstructured: u, Managers: u.GetManagedFields()}
	u.SetManagedFields(nil)
	return l
}

// Annotation returns one annotation, without the copy that GetAnnotations makes.
func (l *Live) Annotation(name string) string { return l.metadata("annotations", name) }

// Label returns one label.
func (l *Live) Label(name string) string { return l.metadata("labels", name) }

func (l *Live) metadata(field, name string) string {
	value, _, _ := unstructured.NestedString(l.Object, "metadata", field, name)
	return value
}

// Terminating reports whether the object is being deleted.
func (l *Live) Terminating() bool { return l.GetDeletionTimestamp() != nil }

// Verify notes that this version needs no write for the desired state with that fingerprint. It keeps
// one fingerprint for each writer.
func (l *Live) Verify(fingerprint Fingerprint) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.verified = append(slices.DeleteFunc(l.verified, func(f Fingerprint) bool { return f.Writer == fingerprint.Writer }), fingerprint)
}

// Verified reports whether Verify was called with fingerprint.
func (l *Live) Verified(fingerprint Fingerprint) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.verified, fingerprint)
}

// Inherit takes over what was verified of an earlier version, if only the status has changed since.
func (l *Live) Inherit(earlier *Live) {
	earlier.mu.Lock()
	verified := slices.Clone(earlier.verified)
	earlier.mu.Unlock()
	if len(verified) == 0 || !reflect.DeepEqual(l.Managers.Without(fields.OfStatus), earlier.Managers.Without(fields.OfStatus)) ||
		!reflect.DeepEqual(withoutStatus(l.Object), withoutStatus(earlier.Object)) {
		return
	}
	for _, fingerprint := range verified {
		l.Verify(fingerprint)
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

// Derive returns what compute makes of a version, computing it once. A version holds one value of each type.
func Derive[T any](l *Live, compute func() T) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, derived := range l.derived {
		if value, known := derived.(T); known {
			return value
		}
	}
	value := compute()
	l.derived = append(l.derived, value)
	return value
}

// AwaitDeletion returns the pending status of an object that is terminating.
func AwaitDeletion(ref Ref, live *Live) error {
	message := ref.String() + " is being deleted"
	if finalizers := live.GetFinalizers(); len(finalizers) > 0 {
		message += fmt.Sprintf(", and waits for the finalizers %v", finalizers)
	}
	return component.Pending("Terminating", message)
}
