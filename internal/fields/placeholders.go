package fields

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Placeholders finds the empty values ("" and null) in a desired object that someone else has filled in.
// An empty list is no placeholder: it says that there are to be no items.
type Placeholders struct {
	// Others returns the fields that other managers own. It is called only if there is an empty value to judge.
	Others func() *fieldpath.Set
	// Applied says that the same desired object was applied before, so that whatever stands in place of a
	// placeholder came from someone else.
	Applied bool
	// Lists names the top-level lists that are placeholders too, if they are empty.
	Lists []string
}

// Yield changes desired so that applying it leaves the filled-in values of live alone. An empty value
// stays where it is the way to remove what the applier itself has set before.
func (p Placeholders) Yield(live, desired Map) {
	visitFilledIn(nil, live, desired, func(path []step, parent Map, name string, current any) {
		if _, isList := parent[name].([]any); isList && (len(path) > 1 || !slices.Contains(p.Lists, name)) {
			return
		}
		switch share := shareOf(p.Others(), path); {
		case share == theField:
			delete(parent, name)
		case share == fieldsBelow:
			// Leaving the field out would remove it, with all that others have put into it.
			parent[name] = emptyLike(current)
		case share == atomicParent || p.Applied:
			parent[name] = runtime.DeepCopyJSONValue(current)
		}
	})
}

// UndoesAdditions reports whether desired has an empty list in whose place live has items that an apply may remove.
// [Contains] does not see those. It passes over a list that is merged item by item, where the items of others stay.
func (p Placeholders) UndoesAdditions(live, desired Map) (found bool) {
	visitFilledIn(nil, live, desired, func(path []step, parent Map, name string, _ any) {
		_, isList := parent[name].([]any)
		found = found || isList && !ownsItems(p.Others(), path)
	})
	return found
}

// step leads into a field or, if list is set, to an item of that list.
type step struct {
	field, list string
	item        any
}

// visitFilledIn calls visit for each empty value ("", [] and null) of desired in whose place live has something.
func visitFilledIn(path []step, live, desired Map, visit func(path []step, parent Map, name string, current any)) {
	for name, value := range desired {
		current, childPath := live[name], append(slices.Clip(path), step{field: name})
		if isEmptyValue(value) && !isZero(current) {
			visit(childPath, desired, name, current)
			continue
		}
		if child, isMap := value.(Map); isMap {
			if liveChild, isMap := current.(Map); isMap {
				visitFilledIn(childPath, liveChild, child, visit)
			}
		}
		items, _ := value.([]any)
		liveItems, _ := current.([]any)
		for i, item := range items {
			child, isMap := item.(Map)
			if liveChild, found := counterpart(name, liveItems, items, i).(Map); isMap && found {
				visitFilledIn(append(slices.Clip(childPath), step{list: name, item: liveChild}), liveChild, child, visit)
			}
		}
	}
}

func isEmptyValue(value any) bool {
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

// ownsItems reports whether a set has single items of the list at path.
func ownsItems(owned *fieldpath.Set, path []step) (hasChildren bool) {
	for _, s := range path {
		if owned, hasChildren = owned.Children.Get(s.elementIn(owned)); !hasChildren {
			break
		}
	}
	return hasChildren
}

func (s step) elementIn(owned *fieldpath.Set) fieldpath.PathElement {
	if s.list == "" {
		return Field(s.field)
	}
	return elementOf(s.item, owned)
}
