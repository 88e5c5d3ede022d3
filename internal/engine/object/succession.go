package object

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"reflect"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/stored"
)

// This file compares two versions of an object.

// ManagerPrefix begins the engine's field managers.
const ManagerPrefix = "deploykit:"

// Equal reports whether two versions have the same content.
func (l *Live) Equal(other *Live) bool {
	return l.resourceVersion == other.resourceVersion &&
		(l.json != nil && bytes.Equal(l.json, other.json) || reflect.DeepEqual(l.Content(), other.Content()))
}

// Succeed takes over what was verified of an earlier version, if only the status has changed since or co-owners
// have joined. It reports whether the change concerns the object's readers, which a new co-owner does not.
func (l *Live) Succeed(earlier *Live) (matters bool) {
	earlier.mu.Lock()
	verified := slices.Clone(earlier.verified)
	earlier.mu.Unlock()
	before, after := earlier.annotations.withPrefix(stored.CoOwnerAnnotationPrefix), l.annotations.withPrefix(stored.CoOwnerAnnotationPrefix)
	joined := len(before) > 0 && len(after) > len(before)
	if len(verified) == 0 && !joined || !after.include(before) {
		return true
	}
	was, is := earlier.outline(), l.outline()
	if was.rest != is.rest {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.verified) == 0 {
		l.verified = verified
	}
	return !joined || was.status != is.status
}

// DiffersOnlyInCoOwners also holds for the same version.
func (l *Live) DiffersOnlyInCoOwners(other *Live) bool {
	return l == other || l.outline() == other.outline()
}

func (m marks) include(others marks) bool {
	for _, one := range m {
		if len(others) > 0 && others[0] == one {
			others = others[1:]
		}
	}
	return len(others) == 0
}

// outline has hashes of the status, and of the rest but for the resource version and the co-owners.
type outline struct{ status, rest uint64 }

// jsonHash stands for a JSON value that is only compared.
type jsonHash uint64

func (h *jsonHash) UnmarshalJSON(data []byte) error {
	*h = jsonHash(maphash.Bytes(seed, data))
	return nil
}

type managerOutline struct {
	Manager     string   `json:"manager"`
	Operation   string   `json:"operation"`
	Subresource string   `json:"subresource"`
	APIVersion  jsonHash `json:"apiVersion"`
	Fields      jsonHash `json:"fieldsV1"`
}

// outline works on the JSON, since decoding both versions would cost ten times as much for each event.
func (l *Live) outline() outline {
	return Derive(l, func() outline {
		data := l.json
		if data == nil {
			u := l.DeepCopy()
			u.SetManagedFields(l.Managers())
			data, _ = json.Marshal(u.Object) // It has been decoded from JSON, as has all below.
		}
		var top map[string]json.RawMessage
		var metadata map[string]jsonHash
		var details struct {
			Annotations map[string]jsonHash `json:"annotations"`
			Managers    []managerOutline    `json:"managedFields"`
		}
		_ = json.Unmarshal(data, &top)
		_, _ = json.Unmarshal(top["metadata"], &metadata), json.Unmarshal(top["metadata"], &details)

		o := outline{status: maphash.Bytes(seed, top["status"])}
		add := func(parent, name string, value uint64) {
			o.rest += Hash([2]uint64{Hash([2]string{parent, name}), value})
		}
		for name, value := range top {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
				add("", name, maphash.Bytes(seed, value))
			}
		}
		for name, value := range metadata {
			if !slices.Contains([]string{"resourceVersion", "annotations", "managedFields"}, name) {
				add("metadata", name, uint64(value))
			}
		}
		isShared := false
		for name, value := range details.Annotations {
			if strings.HasPrefix(name, stored.CoOwnerAnnotationPrefix) {
				isShared = true
			} else {
				add("annotations", name, uint64(value))
			}
		}
		for _, m := range details.Managers {
			addsCoOwners := isShared && m.Operation == "Update" && strings.HasPrefix(m.Manager, ManagerPrefix)
			if m.Subresource != "status" && !addsCoOwners {
				add("managedFields", "", Hash(m))
			}
		}
		return o
	})
}
