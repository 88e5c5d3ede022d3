package fields

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// Pattern names fields of an object, as in spec.containers[name=app].resources or data["app.conf"].
type Pattern []Selector

// Selector is a step of a [Pattern]: into a field, or into the items of a list whose Field has Value.
type Selector struct {
	Field, Value string
	// Items with an empty Field selects all items.
	Items bool
}

// anyList stands for the name of a list, in a step that takes its keys from the field managers.
const anyList = "*"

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

// Remove takes the pattern's fields out of content.
func (p Pattern) Remove(content Map) { p.Preserve(content, content, Owners{discard: true}) }

// Preserve changes desired so that applying it leaves the pattern's fields as they are in live. That takes sending
// the live value of what the applier owns, and nothing of the rest. A list item that live lacks stays as desired.
func (p Pattern) Preserve(live, desired Map, owners Owners) { p.preserve("", live, desired, owners) }

// preserve returns what is to stand in place of desired, the value of the named field. Nil is for nothing.
func (p Pattern) preserve(name string, live, desired any, owners Owners) any {
	if len(p) == 0 {
		return owners.share(live)
	}
	if items, isList := desired.([]any); isList && p[0].Items && len(items) > 0 {
		liveItems, _ := live.([]any)
		return p.preserveItems(name, liveItems, items, owners)
	}
	content, isMap := desired.(Map)
	if !isMap || p[0].Items {
		return desired
	}
	liveContent, _ := live.(Map)
	field := p[0].Field
	if kept := p[1:].preserve(field, liveContent[field], content[field], owners.below(step{field: field})); kept != nil {
		content[field] = kept
	} else if _, had := content[field]; had {
		if delete(content, field); len(content) == 0 {
			return nil
		}
	}
	return content
}

func (p Pattern) preserveItems(list string, live, desired []any, owners Owners) any {
	var result []any
	for i, item := range desired {
		if p[0].Field == "" || fmt.Sprint(keyField(item, p[0].Field)) == p[0].Value {
			if current := counterpart(list, live, desired, i); current != nil || len(p) == 1 {
				item = p[1:].preserve("", current, item, owners.below(step{list: anyList, item: current}))
			}
		}
		if item != nil {
			result = append(result, item)
		}
	}
	if len(result) == 0 {
		return nil
	}
	return result
}

// Owners says who has set the fields in a value.
type Owners struct {
	// Applier has the fields of the manager that is about to apply, and Anyone those of all managers. Both are nil
	// in a value that can only be sent whole, and where the managers are not known.
	Applier, Anyone *fieldpath.Set
	// foreign marks a value that has no owned parts, and is not the applier's.
	foreign bool
	// discard makes all values count as absent.
	discard bool
}

func (o Owners) below(s step) Owners {
	if o.Anyone == nil {
		return Owners{discard: o.discard}
	}
	element := s.elementIn(o.Anyone)
	if _, isMap := s.item.(Map); s.list != "" && !isMap {
		element = fieldpath.PathElement{Value: new(value.NewValueInterface(s.item))}
	}
	anyone, hasParts := o.Anyone.Children.Get(element)
	if !hasParts {
		return Owners{foreign: !o.Applier.Members.Has(element)}
	}
	applier, _ := o.Applier.Children.Get(element)
	return Owners{Applier: cmp.Or(applier, fieldpath.NewSet()), Anyone: anyone}
}

// share returns the part of live that the applier owns, or nil.
func (o Owners) share(live any) any {
	if o.foreign || o.discard || live == nil {
		return nil
	}
	if o.Anyone == nil {
		return runtime.DeepCopyJSONValue(live)
	}
	owned := Map{}
	switch live := live.(type) {
	case Map:
		for field, content := range live {
			if content = o.below(step{field: field}).share(content); content != nil {
				owned[field] = content
			}
		}
	case []any:
		items := slices.Clone(live)
		for i, item := range items {
			items[i] = o.below(step{list: anyList, item: item}).share(item)
		}
		if items = slices.DeleteFunc(items, func(item any) bool { return item == nil }); len(items) > 0 {
			return items
		}
	}
	if len(owned) == 0 {
		return nil
	}
	return owned
}
