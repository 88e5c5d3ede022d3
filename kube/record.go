package kube

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/watch"
)

const (
	recordVersion = 1
	recordDataKey = "record.json"
	// maxRecordBytes leaves room in the 1 MiB of a ConfigMap.
	maxRecordBytes = 900 << 10
)

// record lists what a scope may have deployed. It is an index: only an object's stamp proves that it is ours.
// Records are shared between passes, so change only a clone.
type record struct {
	Version int `json:"version"`
	// Components are in the order of their declaration, and are torn down in reverse.
	Components []*entry `json:"components"`
}

// entry is one component's part of the record.
type entry struct {
	Name    string            `json:"name"`
	Objects []item            `json:"objects,omitempty"`
	Notes   map[string]string `json:"notes,omitempty"`
	// External says that the component has had effects outside Kubernetes.
	External bool `json:"external,omitempty"`
	Migrated bool `json:"migrated,omitempty"`
	// StateID is the state whose notes were taken in; Restored says that its Restore has finished.
	StateID  string `json:"stateID,omitempty"`
	Restored bool   `json:"restored,omitempty"`
}

// item is an object, and how to remove it.
type item struct {
	Group        string            `json:"group,omitempty"`
	Version      string            `json:"version"`
	Kind         string            `json:"kind"`
	Namespace    string            `json:"namespace,omitempty"`
	Name         string            `json:"name"`
	Removal      removal           `json:"removal"`
	BeforeDelete map[string]string `json:"beforeDelete,omitempty"`
}

type removal string

const (
	byDeleting    removal = "delete"
	byKeeping     removal = "keep"
	byWithdrawing removal = "withdraw"
)

// objectID is the same for every version of an object's kind.
type objectID struct{ group, kind, namespace, name string }

func idOf(ref watch.Ref) objectID { return objectID{ref.Group, ref.Kind, ref.Namespace, ref.Name} }

func newItem(ref watch.Ref, how removal) item {
	return item{Group: ref.Group, Version: ref.Version, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Removal: how}
}

func (d *Desired) item(ref watch.Ref) item {
	if d.kept(ref.GroupKind()) {
		return newItem(ref, byKeeping)
	}
	it := newItem(ref, byDeleting)
	it.BeforeDelete = d.BeforeDelete
	return it
}

func (it *item) id() objectID { return objectID{it.Group, it.Kind, it.Namespace, it.Name} }

func (it *item) ref() watch.Ref {
	return watch.Ref{
		GroupVersionKind: schema.GroupVersionKind{Group: it.Group, Version: it.Version, Kind: it.Kind},
		NamespacedName:   types.NamespacedName{Namespace: it.Namespace, Name: it.Name},
	}
}

func (it *item) equal(other *item) bool {
	return it.id() == other.id() && it.Version == other.Version && it.Removal == other.Removal &&
		maps.Equal(it.BeforeDelete, other.BeforeDelete)
}

// indexOf tries the position hint first, since a component lists its objects in the same order each time.
func indexOf(items []item, id objectID, hint int) int {
	if hint < len(items) && items[hint].id() == id {
		return hint
	}
	return slices.IndexFunc(items, func(it item) bool { return it.id() == id })
}

// entry returns the named component's entry, or nil.
func (r *record) entry(name string) *entry {
	for _, e := range r.Components {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// dropBlanks removes the entries that say nothing.
func (r *record) dropBlanks() {
	r.Components = slices.DeleteFunc(r.Components, func(e *entry) bool {
		return len(e.Objects) == 0 && len(e.Notes) == 0 && !e.External && !e.Migrated && e.StateID == ""
	})
}

func (r *record) clone() *record {
	clone := &record{Version: recordVersion}
	for _, e := range r.Components {
		copied := *e
		copied.Objects, copied.Notes = slices.Clone(e.Objects), maps.Clone(e.Notes)
		clone.Components = append(clone.Components, &copied)
	}
	return clone
}

// lists reports whether the entry has the items, just as they are.
func (e *entry) lists(items []item) bool {
	for hint := range items {
		i := indexOf(e.Objects, items[hint].id(), hint)
		if i < 0 || !e.Objects[i].equal(&items[hint]) {
			return false
		}
	}
	return true
}

func (e *entry) add(items []item) {
	for hint, it := range items {
		if i := indexOf(e.Objects, it.id(), hint); i >= 0 {
			e.Objects[i] = it
		} else {
			e.Objects = append(e.Objects, it)
		}
	}
}

func (e *entry) setNote(key, value string) {
	if value == "" {
		delete(e.Notes, key)
		return
	}
	if e.Notes == nil {
		e.Notes = map[string]string{}
	}
	e.Notes[key] = value
}

func (r *record) encode() (string, error) {
	data, err := json.Marshal(r)
	if err == nil && len(data) > maxRecordBytes {
		err = fmt.Errorf("it would have %d bytes, and the limit is %d: split the scope", len(data), maxRecordBytes)
	}
	return string(data), component.Terminal(err)
}

func decodeRecord(text string) (*record, error) {
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal([]byte(text), &header) == nil && header.Version > recordVersion {
		return nil, component.Terminal(fmt.Errorf("it has format version %d; this release reads up to %d", header.Version, recordVersion))
	}
	r := &record{}
	if json.Unmarshal([]byte(text), r) != nil || r.Version < 1 || slices.ContainsFunc(r.Components, damaged) {
		return nil, component.Terminal(fmt.Errorf("its %s is damaged: mend it, or delete it to start a new record", recordDataKey))
	}
	return r, nil
}

func damaged(e *entry) bool {
	return e == nil || e.Name == "" || slices.ContainsFunc(e.Objects, func(it item) bool {
		return it.Kind == "" || it.Version == "" || it.Name == "" ||
			it.Removal != byDeleting && it.Removal != byKeeping && it.Removal != byWithdrawing
	})
}
