package fields

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Diff returns one line per field that differs, sorted by path: "+" for added, "-" for removed and "~" for
// changed. The values of the paths for which masked holds are not shown.
func Diff(before, after Map, masked func(path string) bool) string {
	was, is := map[string]string{}, map[string]string{}
	flatten(was, "", "", before)
	flatten(is, "", "", after)
	paths := maps.Clone(was)
	maps.Copy(paths, is)

	var b strings.Builder
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		from, to := was[path], is[path]
		shownFrom, shownTo := from, to
		if masked(path) {
			shownFrom, shownTo = "(hidden)", "(hidden)"
		}
		switch {
		case from == to:
		case from == "":
			fmt.Fprintf(&b, "+ %s: %s\n", path, shownTo)
		case to == "":
			fmt.Fprintf(&b, "- %s: %s\n", path, shownFrom)
		default:
			fmt.Fprintf(&b, "~ %s: %s -> %s\n", path, shownFrom, shownTo)
		}
	}
	return b.String()
}

func flatten(into map[string]string, path, name string, value any) {
	content, isMap := value.(Map)
	items, _ := value.([]any)
	switch {
	case isMap && name != "emptyDir":
		for key, child := range content {
			flatten(into, strings.TrimPrefix(path+"."+key, "."), key, child)
		}
	case slices.ContainsFunc(items, func(item any) bool { _, isMap := item.(Map); return isMap }):
		for i, item := range items {
			label := fmt.Sprintf("[%d]", i)
			if key := KeyOf(name, item); len(key) > 0 && Index(items, key) == i {
				label = Element(key).String()
			}
			flatten(into, path+label, "", item)
		}
	case value != nil:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // It was decoded from JSON.
		into[path] = strings.TrimSpace(text.String())
	}
}

// Merge predicts an apply without a server: live with desired laid over it. It cannot tell which fields
// the apply would remove from a map.
func Merge(live, desired Map) Map {
	merged := Map{}
	maps.Copy(merged, live)
	for name, value := range desired {
		merged[name] = mergeValue(name, live[name], value)
	}
	return merged
}

func mergeValue(name string, live, desired any) any {
	if child, isMap := desired.(Map); isMap {
		liveChild, _ := live.(Map)
		return Merge(liveChild, child)
	}
	items, isList := desired.([]any)
	if !isList || !IsKeyed(name) {
		return desired
	}
	liveItems, _ := live.([]any)
	merged := slices.Clone(items)
	for i, item := range items {
		if j := Index(liveItems, KeyOf(name, item)); j >= 0 {
			merged[i] = mergeValue("", liveItems[j], item)
		}
	}
	return merged
}
