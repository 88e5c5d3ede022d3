package template

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"unsafe"

	sprig "github.com/go-task/slim-sprig/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
)

func nameSet(names string) sets.Set[string] { return sets.New(strings.Fields(names)...) }

var (
	// fromSprig lists what is allowed, not what is barred, so that an upgrade cannot hand tenants a new function.
	// Sprig's own hermetic set will not do: it has ago and randInt.
	fromSprig = nameSet(`
		trunc trim upper lower title substr repeat trimall trimAll trimSuffix trimPrefix contains hasPrefix hasSuffix
		quote squote cat indent nindent replace plural toString toStrings split splitList splitn join duration
		sha1sum sha256sum adler32sum b64enc b64dec b32enc b32dec toJson toPrettyJson toRawJson
		mustToJson mustToPrettyJson mustToRawJson urlParse urlJoin base dir clean ext isAbs
		atoi int64 int float64 toDecimal add1 add sub div mod mul biggest max min maxf minf ceil floor round
		seq until untilStep default empty coalesce all any compact mustCompact ternary fail
		typeOf typeIs typeIsLike kindOf kindIs deepEqual tuple list dict get set unset hasKey pluck pick omit dig
		append push mustAppend mustPush prepend mustPrepend first mustFirst rest mustRest last mustLast
		initial mustInitial reverse mustReverse uniq mustUniq without mustWithout has mustHas mustSlice concat
		chunk mustChunk regexMatch mustRegexMatch regexFindAll mustRegexFindAll regexFind mustRegexFind
		regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral
		regexSplit mustRegexSplit regexQuoteMeta`)
	// natives are the functions of text/template that are used as they are.
	natives     = nameSet(`and or not eq ne lt le gt ge len slice call`)
	comparisons = nameSet(`eq ne lt le gt ge`)
	// testers accept a missing value, since that is what they are there to ask about.
	testers = nameSet(`and or not default empty coalesce all any ternary index get dig hasKey has mustHas
		typeOf typeIs typeIsLike kindOf kindIs deepEqual`)
	// printers turn their arguments into text with fmt.
	printers = nameSet(`print printf println html js urlquery quote squote cat toString toStrings join`)
	// selectors return one of their arguments or a part of it, without reading the rest, so its size does not matter.
	selectors = nameSet(`default empty coalesce all any ternary typeOf kindOf`)
)

var library = func() map[string]any {
	funcs := sprig.GenericFuncMap()
	toStrings, _ := funcs["toStrings"].(func(any) []string)
	maps.DeleteFunc(funcs, func(name string, _ any) bool { return !fromSprig.Has(name) })
	maps.Copy(funcs, map[string]any{
		"shellQuote": shellQuote,

		// These are text/template's own, listed here so that they get a guard.
		"print":    fmt.Sprint,
		"printf":   fmt.Sprintf,
		"println":  fmt.Sprintln,
		"html":     template.HTMLEscaper,
		"js":       template.JSEscaper,
		"urlquery": template.URLQueryEscaper,

		// Sprig's round large integers.
		"fromJson":     func(text string) any { v, _ := fromJSON(text); return v },
		"mustFromJson": fromJSON,
		// Sprig's sorts the caller's slice in place.
		"sortAlpha": func(list any) []string { return slices.Sorted(slices.Values(toStrings(list))) },
		// Sprig's have a random order, which would roll a workload in each reconcile.
		"keys":   sortedKeys,
		"values": sortedValues,
	})
	return funcs
}()

// function returns what a name means to this renderer, or nil if that is up to text/template.
func (r *renderer) function(name string) any {
	if function, ok := r.funcs[name]; ok {
		return r.guard(name, function)
	}
	function, ok := library[name]
	switch {
	case name == "index":
		return func(v any, keys ...any) (any, error) { return r.index(v, keys, true) }
	case !ok:
		return r.hook(name)
	case selectors.Has(name):
		return function
	default:
		return r.guard(name, function)
	}
}

// index differs from the native one in that it looks into a missing value and finds nothing. An absent key of a
// typed map gives the zero value only if zero is set; where the result is printed, it must be missing.
func (r *renderer) index(v any, keys []any, zero bool) (any, error) {
	for _, k := range keys {
		container, key := indirect(v), indirect(k)
		if _, err := r.spendOn(key); err != nil {
			return nil, err
		}
		var found reflect.Value
		switch kind := container.Kind(); {
		case !container.IsValid() || !key.IsValid():
		case kind == reflect.Map:
			keyType := container.Type().Key()
			if !key.CanConvert(keyType) || keyType.Kind() == reflect.String && key.Kind() != reflect.String {
				return nil, fmt.Errorf("the key is a %s, not a %s", key.Type(), keyType)
			}
			if found = container.MapIndex(key.Convert(keyType)); !found.IsValid() && zero {
				found = reflect.Zero(container.Type().Elem())
			}
		case kind != reflect.Slice && kind != reflect.Array && kind != reflect.String || !key.CanInt():
			return nil, fmt.Errorf("cannot index a %s with a %s", kind, key.Kind())
		case key.Int() < 0 || key.Int() >= int64(container.Len()):
			return nil, errors.New("index out of range")
		default:
			found = container.Index(int(key.Int()))
		}
		if v = nil; found.IsValid() {
			v = found.Interface()
		}
	}
	return v, nil
}

// remember notes a dict that a template made.
func (r *renderer) remember(dict reflect.Value) {
	if r.dicts == nil {
		r.dicts = map[unsafe.Pointer]bool{}
	}
	r.dicts[dict.UnsafePointer()] = true
}

func fromJSON(text string) (any, error) {
	var v any
	if utiljson.Unmarshal([]byte(text), &v) != nil {
		// The decoder's message would quote the text.
		return nil, errors.New("not valid JSON")
	}
	return v, nil
}

func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = slices.AppendSeq(keys, maps.Keys(dict))
	}
	slices.Sort(keys)
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := make([]any, 0, len(dict))
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
