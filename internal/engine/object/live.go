package object

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"unique"
	"weak"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
)

// Live is one version of an object on the server. It is shared, so nothing that it returns may be modified.
//
// One that comes from [ParseLive] keeps the server's JSON, which takes a fifth of the memory of its maps. It
// decodes that on demand, and an idle reconcile asks only for the metadata and for what was derived.
type Live struct {
	metadata
	kind unique.Handle[schema.GroupVersionKind]
	// Either json or pinned is set.
	json   []byte
	pinned *decoded

	mu       sync.Mutex
	recent   weak.Pointer[decoded]
	verified []Fingerprint
	derived  []any
}

type decoded struct {
	object   unstructured.Unstructured
	managers fields.Managers
}

// Fingerprint identifies, within this process, what one writer wants of an object.
type Fingerprint struct{ Writer, Content uint64 }

// NewLive takes u over.
func NewLive(u *unstructured.Unstructured) *Live {
	l := &Live{kind: unique.Make(u.GroupVersionKind()), pinned: splitManagers(u.Object)}
	l.metadata = metadataOf(&l.pinned.object)
	return l
}

// ParseLive takes data over. It needs the kind, since the items of a list do not state theirs.
func ParseLive(kind schema.GroupVersionKind, data []byte) (*Live, error) {
	data = bytes.TrimSpace(data)
	slot := &lastParsed[maphash.Bytes(seed, data)%uint64(len(lastParsed))]
	l := &Live{kind: unique.Make(kind), json: data}
	if last := slot.Load(); last != nil {
		if twin := last.Value(); twin != nil && bytes.Equal(twin.json, data) {
			l.metadata = twin.metadata
			return l, nil
		}
	}
	var err error
	if l.metadata, err = parseMetadata(data); err != nil {
		return nil, fmt.Errorf("the server has sent a %s that does not decode: %w", kind.Kind, err)
	}
	slot.Store(new(weak.Make(l)))
	return l, nil
}

// lastParsed saves half of the parsing, since each write comes back twice: as the reply, and as an event.
var lastParsed [128]atomic.Pointer[weak.Pointer[Live]]

func splitManagers(content fields.Map) *decoded {
	d := &decoded{object: unstructured.Unstructured{Object: content}}
	d.managers = d.object.GetManagedFields()
	d.object.SetManagedFields(nil)
	return d
}

func (l *Live) decode() *decoded {
	if l.pinned != nil {
		return l.pinned
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	d := l.recent.Value()
	if d == nil {
		var content fields.Map
		_ = utiljson.Unmarshal(l.json, &content) // ParseLive has seen that it is a JSON object.
		d = splitManagers(content)
		d.object.SetGroupVersionKind(l.kind.Value())
		l.recent = weak.Make(d)
	}
	return d
}

// Kind returns the object's kind.
func (l *Live) Kind() schema.GroupVersionKind { return l.kind.Value() }

// Size returns the length of the JSON that [ParseLive] was given.
func (l *Live) Size() int { return len(l.json) }

// MayName is false only if no key and no text in the object is that name, which must need no escape in JSON. It
// decodes nothing.
func (l *Live) MayName(name string) bool {
	return l.json == nil || bytes.Contains(l.json, []byte(`"`+name+`"`))
}

// Unstructured returns the object without its managedFields.
func (l *Live) Unstructured() *unstructured.Unstructured { return &l.decode().object }

// Content returns the fields of [Live.Unstructured].
func (l *Live) Content() fields.Map { return l.decode().object.Object }

// DeepCopy returns a copy of [Live.Unstructured] that may be modified.
func (l *Live) DeepCopy() *unstructured.Unstructured { return l.Unstructured().DeepCopy() }

// Managers returns the managedFields.
func (l *Live) Managers() fields.Managers { return l.decode().managers }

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

// AwaitDeletion returns the pending status of an object that is terminating.
func AwaitDeletion(ref Ref, live *Live) error {
	message := ref.String() + " is being deleted"
	if finalizers := live.Unstructured().GetFinalizers(); len(finalizers) > 0 {
		message += fmt.Sprintf(", and waits for the finalizers %v", finalizers)
	}
	return component.Pending("Terminating", message)
}
