package fields

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Placeholders finds the empty values ("", [] and null) in a desired object that someone else has filled in.
type Placeholders struct {
	// Others returns the fields that other managers own. It is called only if there is a placeholder to judge.
	Others func() *fieldpath.Set
	// Applied says that the same desired object was applied before, so that whatever stands in place of a
	// placeholder came from someone else.
	Applied bool
}

// Yield changes desired so that applying it leaves the filled-in values of live alone. An empty value
// stays where it is the way to remove what the applier itself has set before.
func (p Placeholders) Yield(live, desired Map) { p.yield(nil, live, desired) }

// step leads into a field or, if list is set, to an item of that list.
type step struct {
	field, list string
	item        any
}

func (p Placeholders) yield(path []step, live, desired Map) {
	for name, value := range desired {
		current, childPath := live[name], append(slices.Clip(path), step{field: name})
		if isPlaceholder(value) && !isZero(current) {
			switch share := shareOf(p.Others(), childPath); {
			case share == theField:
				delete(desired, name)
			case share == fieldsBelow:
				// Leaving the field out would remove it, with all that others have put into it.
				desired[name] = emptyLike(current)
			case share == atomicParent || p.Applied:
				desired[name] = runtime.DeepCopyJSONValue(current)
			}
			continue
		}
		if child, isMap := value.(Map); isMap {
			if liveChild, isMap := current.(Map); isMap {
				p.yield(childPath, liveChild, child)
			}
		}
		items, _ := value.([]any)
		liveItems, _ := current.([]any)
		for i, item := range items {
			child, isMap := item.(Map)
			if liveChild, found := counterpart(name, liveItems, items, i).(Map); isMap && found {
				p.yield(append(slices.Clip(childPath), step{list: name, item: liveChild}), liveChild, child)
			}
		}
	}
}

func isPlaceholder(value any) bool {
	items, isList := value.([]any)
	return value == nil || value == "" || isList && len(items) == 0
}

// counterpart returns the item of others that stands for items[i]: by its key, its name or its position.
func counterpart(list string, others, items []any, i int) any {
	if key := identityOf(list, items[i]); len(key) > 0 {
		i = indexNear(others, key, i)
	}
	if i < 0 || i >= len(others) {
		return nil
	}
	return others[i]
}

// identityOf returns the key of an item or, if it has none, its name.
func identityOf(list string, item any) Key {
	key := KeyOf(list, item)
	if name := keyField(item, "name"); len(key) == 0 && name != nil {
		key["name"] = name
	}
	return key
}

// indexNear is Index that prefers position i, since the names in an atomic list need not be unique.
func indexNear(items []any, key Key, i int) int {
	if i < len(items) && hasKey(items[i], key) {
		return i
	}
	return Index(items, key)
}

func emptyLike(value any) any {
	if _, isList := value.([]any); isList {
		return []any{}
	}
	return Map{}
}

// share says what a set has of a field.
type share int

const (
	nothing share = iota
	theField
	fieldsBelow
	atomicParent
)

func shareOf(owned *fieldpath.Set, path []step) share {
	for i, s := range path {
		element := s.elementIn(owned)
		children, hasChildren := owned.Children.Get(element)
		switch isMember, isLast := owned.Members.Has(element), i == len(path)-1; {
		case isLast && isMember:
			return theField
		case isLast && hasChildren:
			return fieldsBelow
		case hasChildren:
			owned = children
		case isMember:
			return atomicParent
		default:
			return nothing
		}
	}
	return nothing
}

func (s step) elementIn(owned *fieldpath.Set) fieldpath.PathElement {
	if s.list == "" {
		return Field(s.field)
	}
	return elementOf(s.item, owned)
}
