package fields

import (
	"fmt"
	"strings"
)

// Paths holds field paths as the server writes them in a refusal, such as "spec.members[0].name".
type Paths map[string]bool

var pathPunctuation = strings.NewReplacer("[", ".", "]", "")

// Add adds a path.
func (p Paths) Add(path string) { p[pathPunctuation.Replace(path)] = true }

// DropNulls removes the nulls that stand at the paths, and reports whether there were any.
func (p Paths) DropNulls(desired Map) (found bool) {
	p.visit("", desired, nil, func(parent, _ Map, name string) {
		if parent[name] == nil {
			delete(parent, name)
			found = true
		}
	})
	return found
}

// EmptyMaps empties the maps of live at the paths, unless desired has fields in them, and reports whether there were any.
func (p Paths) EmptyMaps(live, desired Map) (found bool) {
	p.visit("", live, desired, func(parent, desired Map, name string) {
		current, _ := parent[name].(Map)
		if wanted, _ := desired[name].(Map); len(current) > 0 && len(wanted) == 0 {
			parent[name] = Map{}
			found = true
		}
	})
	return found
}

// visit calls found for each field of content that is at one of the paths, with the same map of other.
func (p Paths) visit(prefix string, content, other Map, found func(parent, other Map, name string)) {
	for name, value := range content {
		if p[prefix+name] {
			found(content, other, name)
		}
		if child, isMap := value.(Map); isMap {
			otherChild, _ := other[name].(Map)
			p.visit(prefix+name+".", child, otherChild, found)
		}
		items, _ := value.([]any)
		otherItems, _ := other[name].([]any)
		for i, item := range items {
			if child, isMap := item.(Map); isMap {
				otherChild, _ := counterpart(name, otherItems, items, i).(Map)
				p.visit(fmt.Sprintf("%s%s.%d.", prefix, name, i), child, otherChild, found)
			}
		}
	}
}
