package record

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Item is an object, and how to remove it.
type Item struct {
	Group        string            `json:"group,omitempty"`
	Version      string            `json:"version"`
	Kind         string            `json:"kind"`
	Namespace    string            `json:"namespace,omitempty"`
	Name         string            `json:"name"`
	Removal      Removal           `json:"removal"`
	BeforeDelete map[string]string `json:"beforeDelete,omitempty"`
}

// Removal says what pruning does to an object.
type Removal string

// The ways of removal.
const (
	Delete Removal = "delete"
	Keep   Removal = "keep"
	// Withdraw takes a component's additions out of someone else's workload.
	Withdraw Removal = "withdraw"
)

// NewItem returns the item for an object.
func NewItem(ref object.Ref, removal Removal) Item {
	return Item{Group: ref.Group, Version: ref.Version, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Removal: removal}
}

// ID identifies the object.
func (it *Item) ID() object.ID {
	return object.ID{Group: it.Group, Kind: it.Kind, Namespace: it.Namespace, Name: it.Name}
}

// Ref names the object in the version in which it was applied.
func (it *Item) Ref() object.Ref {
	return object.Ref{
		GroupVersionKind: schema.GroupVersionKind{Group: it.Group, Version: it.Version, Kind: it.Kind},
		NamespacedName:   types.NamespacedName{Namespace: it.Namespace, Name: it.Name},
	}
}

func (it *Item) equal(other *Item) bool {
	return it.ID() == other.ID() && it.Version == other.Version && it.Removal == other.Removal &&
		maps.Equal(it.BeforeDelete, other.BeforeDelete)
}

// Index finds items by their objects. A component lists its objects in the same order each time, so the
// index tries the next item first, and builds a map only when that fails often. It is not safe for concurrent use.
type Index struct {
	items []Item
	next  int
	scans int
	byID  map[object.ID]int
}

// NewIndex returns an index on items.
func NewIndex(items []Item) Index { return Index{items: items} }

// Find returns the item for an object, or nil.
func (x *Index) Find(id object.ID) *Item {
	if x.next >= len(x.items) || x.items[x.next].ID() != id {
		at, found := x.search(id)
		if !found {
			return nil
		}
		x.next = at
	}
	x.next++
	return &x.items[x.next-1]
}

func (x *Index) search(id object.ID) (at int, found bool) {
	const maxScans = 16 // About what the map costs.
	if x.scans++; x.scans <= maxScans {
		for i := range x.items {
			if x.items[i].Name == id.Name && x.items[i].ID() == id {
				return i, true
			}
		}
		return 0, false
	}
	if x.byID == nil {
		x.byID = make(map[object.ID]int, len(x.items))
		for i := range x.items {
			x.byID[x.items[i].ID()] = i
		}
	}
	at, found = x.byID[id]
	return at, found
}

// Contains reports whether one of the items is for that object.
func Contains(items []Item, id object.ID) bool {
	return slices.ContainsFunc(items, func(it Item) bool { return it.ID() == id })
}

// Without returns the items whose objects are not among others.
func Without(items, others []Item) []Item {
	var rest []Item
	index := NewIndex(others)
	for i := range items {
		if index.Find(items[i].ID()) == nil {
			rest = append(rest, items[i])
		}
	}
	return rest
}

// Union returns items, and those of more that are for other objects. It modifies neither.
func Union(items, more []Item) []Item {
	if rest := Without(more, items); len(rest) > 0 {
		return slices.Concat(items, rest)
	}
	return items
}

// Distinct removes, in place, all but the first item for each object.
func Distinct(items []Item) []Item {
	seen := make(map[object.ID]bool, len(items))
	return slices.DeleteFunc(items, func(it Item) bool {
		repeated := seen[it.ID()]
		seen[it.ID()] = true
		return repeated
	})
}
