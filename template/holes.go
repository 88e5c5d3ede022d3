package template

import (
	"errors"
	"maps"
	"reflect"
	"strconv"
	"strings"
)

// holes keeps printed values out of the YAML parser's sight. In the text, each is its index between two markers.
type holes struct {
	// marker is random, so that no source holds it. It starts with a letter that no backslash can escape.
	marker string
	values []hole
	// A scalar with two spellings is a token until the objects are parsed, and its place is known.
	tokens    map[spellings]string
	spellings map[string]spellings
	// size counts the bytes that tokens stand for.
	size int
}

// spellings are those of one scalar: where the kubelet expands it, and elsewhere.
type spellings struct{ forKubelet, plain string }

type hole struct {
	// text goes into a longer or quoted scalar.
	text string
	// whole replaces an unquoted scalar that is nothing but this hole.
	whole any
	own   ownText
}

// add returns the text that stands for v. Templates written for text substitution quote and indent their values for
// the parser's sake; as the parser would have undone that, add does.
func (h *holes) add(v reflect.Value, text string, last lastCall, own ownText) (string, error) {
	var layout string
	entry := hole{text: text, whole: text, own: own}
	switch {
	case last.name == "quote" || last.name == "toJson" || last.name == "toRawJson":
		entry.whole = unquote(last.name, text)
	case last.name == "squote":
		entry.whole = strings.TrimSuffix(strings.TrimPrefix(text, "'"), "'")
	case last.name == "indent" || last.name == "nindent":
		if last.width < 0 {
			return "", errors.New("in a manifest, the width of an indent must be a literal number")
		}
		pad := strings.Repeat(" ", min(last.width, len(text)))
		if layout = pad; last.name == "nindent" {
			layout = "\n" + pad
		}
		entry.text = strings.ReplaceAll(strings.TrimPrefix(text, layout), "\n"+pad, "\n")
		entry.whole = entry.text
	case hasOwnText(v):
	case v.Kind() == reflect.Map || v.Kind() == reflect.Slice || v.Kind() == reflect.Array || v.Kind() == reflect.Struct:
		return "", errors.New("a value cannot add structure: write the map or list out with range, or make it a string with toJson")
	case v.Kind() != reflect.String:
		entry.whole = jsonScalar(text)
	}
	h.values = append(h.values, entry)
	return layout + h.marker + strconv.Itoa(len(h.values)-1) + h.marker, nil
}

func unquote(function, text string) any {
	if function != "quote" {
		return jsonScalar(text)
	}
	if s, err := strconv.Unquote(text); err == nil {
		return s
	}
	return text
}

// jsonScalar returns the string, number or boolean that text encodes, or else text itself.
func jsonScalar(text string) any {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return text
	}
	if v, err := fromJSON(text); err == nil && v != nil {
		return v
	}
	return text
}

// fill is a [manifest.Substitute].
func (h *holes) fill(text string, plain bool) (any, bool) {
	if !strings.Contains(text, h.marker) {
		return nil, false
	}
	parts := strings.Split(text, h.marker)
	var filled output
	length := 0
	for i := range parts {
		if i%2 == 1 {
			index, err := strconv.Atoi(parts[i])
			if err != nil || index < 0 || index >= len(h.values) {
				return nil, false
			}
			entry := h.values[index]
			if plain && len(parts) == 3 && parts[0] == "" && parts[2] == "" {
				whole, isText := entry.whole.(string)
				if !isText {
					return entry.whole, true
				}
				entry.text = whole
			}
			value := entry.own.printed(entry.text)
			parts[i], filled.values = value.text, append(filled.values, value.shiftedBy(length)...)
		}
		length += len(parts[i])
	}
	filled.text = strings.Join(parts, "")
	return h.tokenFor(filled), true
}

// tokenFor returns the text itself if it is the same in every place.
func (h *holes) tokenFor(o output) string {
	both := spellings{o.forKubelet(), o.text}
	if both.forKubelet == both.plain {
		return o.text
	}
	// An alias repeats the scalar, and the parser counts only the token.
	if h.size += len(both.plain); h.size > 2*maxOutput {
		return both.plain // Manifests refuses the file.
	}
	if h.tokens[both] == "" {
		token := h.marker + strconv.Itoa(len(h.tokens))
		h.tokens[both], h.spellings[token] = token, both
	}
	return h.tokens[both]
}

// spell replaces the tokens in value, in place, and returns it.
func (h *holes) spell(value any, at place) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if both, isToken := h.spellings[value]; isToken && at == expanded {
			return both.forKubelet, nil
		} else if isToken {
			return both.plain, nil
		}
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = h.spell(value[i], at)
		}
	case map[string]any:
		at = at.ofMap(value["image"] != nil)
		for key, item := range maps.Clone(value) {
			if both, isToken := h.spellings[key]; isToken {
				delete(value, key)
				if _, isTaken := value[both.plain]; isTaken {
					return nil, errors.New("two keys render to the same text")
				}
				key = both.plain
			}
			if value[key], err = h.spell(item, at.under(key)); err != nil {
				break
			}
		}
	}
	return value, err
}
