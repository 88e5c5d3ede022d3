package fields

import (
	"fmt"
	"regexp"
	"slices"
)

// Pattern names fields of an object, as in spec.containers[name=app].resources or data["app.conf"].
type Pattern []Selector

// Selector is a step of a [Pattern]: into a field, or into the items of a list whose Field has Value.
type Selector struct {
	Field, Value string
	// Items with an empty Field selects all items.
	Items bool
}

var selectorPattern = regexp.MustCompile(`^(?:\.([\w$-]+)|\["([^"]+)"\]|\['([^']+)'\]|\[([\w-]+)=["']?([^\]"']+)["']?\]|\[\*\])`)

// ParsePattern returns the pattern that text spells.
func ParsePattern(text string) (pattern Pattern, err error) {
	rest := text
	if rest == "" || rest[0] != '.' {
		rest = "." + rest
	}
	for rest != "" {
		m := selectorPattern.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf(`%q is no path at %q: write steps such as .field, ["a.key"], [name=value] or [*]`, text, rest)
		}
		field := m[1] + m[2] + m[3]
		pattern, rest = append(pattern, Selector{Field: field + m[4], Value: m[5], Items: field == ""}), rest[len(m[0]):]
	}
	return pattern, nil
}

// Remove takes the pattern's fields out of content. Stored digests depend on the result.
func (p Pattern) Remove(content Map) { p.Preserve(content, content, Owners{discard: true}) }

// Preserve changes desired so that applying it leaves the pattern's fields as they are in live. That takes sending
// the live value of what the applier owns, and nothing of the rest. A list item that only contains such fields comes
// and goes as desired.
func (p Pattern) Preserve(live, desired Map, owners Owners) { p.preserve("", live, desired, owners) }

// preserve returns what is to stand in place of desired, the value of the named field. Nil is for nothing.
func (p Pattern) preserve(name string, live, desired any, owners Owners) any {
	switch {
	case len(p) == 0:
		return owners.share(live)
	case owners.foreign && isZero(desired):
		return desired // Sending a part of an atomic value would replace all of it.
	case p[0].Items:
		return p.preserveItems(name, live, desired, owners)
	default:
		return p.preserveField(live, desired, owners)
	}
}

func (p Pattern) preserveField(live, desired any, owners Owners) any {
	content, isMap := desired.(Map)
	liveContent, isLive := live.(Map)
	if !isMap && (desired != nil || !isLive) {
		return desired
	}
	field, below := p[0].Field, owners.field(p[0].Field)
	current, exists := liveContent[field]
	kept := p[1:].preserve(field, current, content[field], below)
	if kept != nil || len(p) == 1 && exists && current == nil && below.ownsWhole() {
		if content == nil {
			content = Map{}
		}
		content[field] = kept
		return content
	}
	if _, had := content[field]; had {
		if delete(content, field); len(content) == 0 && (!isLive || !owners.ownsWhole()) {
			return nil
		}
	}
	return desired
}

func (p Pattern) preserveItems(list string, live, desired any, owners Owners) any {
	items, isList := desired.([]any)
	liveItems, _ := live.([]any)
	if !isList && desired != nil || len(items) == 0 && (len(liveItems) == 0 || len(p) > 1) {
		return desired
	}
	if len(p) == 1 && p[0].Field == "" {
		return owners.share(live)
	}
	var result []any
	var origins []int // The position in liveItems of each item of result, or -1.
	for i, at := range p[0].counterparts(list, liveItems, items, owners) {
		item := items[i]
		if p[0].selects(item) && at >= 0 {
			item = p[1:].preserve("", liveItems[at], item, owners.item(liveItems[at]))
		} else if p[0].selects(item) && len(p) == 1 {
			item = nil
		}
		if item != nil {
			result, origins = append(result, item), append(origins, at)
		}
	}
	// A selected item that desired has dropped stays, after the items that it follows now.
	for at, item := range liveItems {
		if len(p) > 1 || !p[0].selects(item) || slices.Contains(origins, at) {
			continue
		}
		if kept := owners.item(item).share(item); kept != nil {
			i := len(origins)
			for i > 0 && (origins[i-1] < 0 || origins[i-1] > at) {
				i--
			}
			result, origins = slices.Insert(result, i, kept), slices.Insert(origins, i, at)
		}
	}
	if len(result) == 0 {
		return nil
	}
	return result
}

func (s Selector) selects(item any) bool {
	return s.Field == "" || fmt.Sprint(keyField(item, s.Field)) == s.Value
}

// counterparts returns the position in live of each desired item, or -1. Items that have neither a key nor a name
// are paired in their order, the selected ones apart from the others.
func (s Selector) counterparts(list string, live, desired []any, owners Owners) []int {
	positions := make([]int, len(desired))
	unpaired := map[bool][]int{}
	for at, item := range live {
		if len(identityOf(list, item)) == 0 {
			unpaired[s.selects(item)] = append(unpaired[s.selects(item)], at)
		}
	}
	for i, item := range desired {
		key := owners.keyOf(item)
		if len(key) == 0 {
			key = identityOf(list, item)
		}
		switch next := unpaired[s.selects(item)]; {
		case len(key) > 0:
			positions[i] = indexNear(live, key, i)
		case len(next) > 0:
			positions[i], unpaired[s.selects(item)] = next[0], next[1:]
		default:
			positions[i] = -1
		}
	}
	return positions
}
