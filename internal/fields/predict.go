package fields

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Predict returns what manager's apply of desired would make of live, without a server and so without
// defaults. Where nothing is known about managers, it cannot tell which fields the apply would remove from a map.
func Predict(live, desired Map, managers Managers, manager string) Map {
	self := AppliedBy(manager)
	return prediction{owned: managers.Fields(self), others: managers.Without(self).Fields(Anyone)}.merge(nil, live, desired)
}

type prediction struct{ owned, others *fieldpath.Set }

func (p prediction) merge(path fieldpath.Path, live, desired Map) Map {
	merged := Map{}
	for name, value := range live {
		childPath := append(path.Copy(), Field(name))
		if _, wanted := desired[name]; wanted || p.owned.Has(childPath) && !p.others.Has(childPath) {
			continue
		}
		switch value := value.(type) {
		case Map:
			merged[name] = p.merge(childPath, value, nil)
		case []any:
			merged[name] = slices.DeleteFunc(slices.Clone(value), func(item any) bool {
				itemPath := append(childPath.Copy(), Element(KeyOf(name, item)))
				return IsKeyed(name) && p.owned.Has(itemPath) && !p.others.Has(itemPath)
			})
		default:
			merged[name] = value
		}
	}
	for name, value := range desired {
		childPath := append(path.Copy(), Field(name))
		items, isList := value.([]any)
		if child, isMap := value.(Map); isMap {
			liveChild, _ := live[name].(Map)
			value = p.merge(childPath, liveChild, child)
		} else if isList && IsKeyed(name) {
			liveItems, _ := live[name].([]any)
			value = p.mergeList(childPath, name, liveItems, items)
		}
		merged[name] = value
	}
	return merged
}

func (p prediction) mergeList(path fieldpath.Path, list string, live, desired []any) []any {
	merged := slices.Clone(desired)
	for _, item := range live {
		key := KeyOf(list, item)
		itemPath := append(path.Copy(), Element(key))
		if i := Index(desired, key); i >= 0 {
			liveItem, _ := item.(Map)
			if wanted, isMap := desired[i].(Map); isMap {
				merged[i] = p.merge(itemPath, liveItem, wanted)
			}
		} else if p.others.Has(itemPath) {
			merged = append(merged, item)
		}
	}
	return merged
}
