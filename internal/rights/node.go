package rights

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/fields"
)

// node is one field before and after the change. A value is nil where the field is absent.
type node struct {
	path          string
	before, after any
	// elsewhere is [Change.Elsewhere].
	elsewhere bool
}

func (n node) at(path ...string) node {
	for _, key := range path {
		n.path, n.before, n.after = strings.TrimPrefix(n.path+"."+key, "."), valueAt(n.before, key), valueAt(n.after, key)
	}
	return n
}

// keys returns those of the map before and after, in order.
func (n node) keys() []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(asMap(n.before))), maps.Keys(asMap(n.after)))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// items pairs each item of the list with its former self: by the value under key, or else by position.
func (n node) items(key string) []node {
	former, byKey := asList(n.before), map[string]any{}
	for _, item := range former {
		byKey[textAt(item, key)] = item
	}
	items := make([]node, len(asList(n.after)))
	for i, item := range asList(n.after) {
		items[i] = node{path: fmt.Sprintf("%s[%d]", n.path, i), after: item, elsewhere: n.elsewhere}
		if id := textAt(item, key); id != "" {
			items[i].path, items[i].before = fmt.Sprintf("%s[%s=%.63s]", n.path, key, id), byKey[id]
		} else if i < len(former) {
			items[i].before = former[i]
		}
	}
	return items
}

func (n node) isSame() bool {
	return isEmpty(n.before) && isEmpty(n.after) || reflect.DeepEqual(n.before, n.after)
}

// widensIf returns a widening at the node if the condition holds, and else nil. So do the methods below.
func (n node) widensIf(condition bool, effect string) *WideningError {
	if !condition {
		return nil
	}
	return &WideningError{Path: n.path, Effect: effect}
}

// changed is for a field that must stay as it is.
func (n node) changed(effect string) *WideningError { return n.changedIf(true, effect) }

func (n node) changedIf(condition bool, effect string) *WideningError {
	return n.widensIf(condition && !n.isSame(), effect)
}

// set is for a field that may be removed, but gets no other value.
func (n node) set(effect string) *WideningError { return n.changedIf(!isEmpty(n.after), effect) }

// switchedOn is for a flag that is off by default.
func (n node) switchedOn(effect string) *WideningError { return n.changedIf(n.after == true, effect) }

// loosened is for a flag that restricts while it has the value strict. To state the other value is looser than to
// leave the flag out, since an admission controller or a service account may supply the strict one.
func (n node) loosened(strict bool, effect string) *WideningError {
	return n.changedIf(n.before == strict || n.after == !strict, effect)
}

// added is for a list that may only shrink.
func (n node) added(effect string) *WideningError {
	return n.widensIf(len(n.newItems()) > 0, effect)
}

func (n node) newItems() []any {
	return slices.DeleteFunc(slices.Clone(asList(n.after)), func(item any) bool { return contains(n.before, item) })
}

func contains(list, item any) bool {
	return slices.ContainsFunc(asList(list), func(other any) bool { return reflect.DeepEqual(item, other) })
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case fields.Map:
		return len(value) == 0
	case []any:
		return len(value) == 0
	default:
		return value == nil || value == ""
	}
}

func isZero(number any) bool { return number == int64(0) || number == float64(0) }

func asMap(value any) fields.Map {
	content, _ := value.(fields.Map)
	return content
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func valueAt(value any, path ...string) any {
	for _, key := range path {
		value = asMap(value)[key]
	}
	return value
}

func textAt(value any, path ...string) string {
	text, _ := valueAt(value, path...).(string)
	return text
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
