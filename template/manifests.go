package template

import (
	"crypto/rand"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/manifest"
)

// Manifests evaluates source, a YAML or JSON file with any number of documents, as one template over data, and
// returns its objects. The name is for errors.
//
// Structure comes from the template's own text alone, which if and range can leave out or repeat. What an action
// prints is put into its key or scalar after the YAML is parsed, and needs no quoting or indenting. An action that is
// a whole unquoted scalar keeps its value's type: the number 7 stays a number, and the string "007" a string.
func Manifests(name string, source []byte, data map[string]any, opts ...Option) ([]*unstructured.Unstructured, error) {
	r, err := newRenderer(data, opts)
	if err != nil {
		return nil, err
	}
	source, err = manifest.Text(name, source)
	if err != nil {
		return nil, err
	}
	r.holes = &holes{marker: "z" + rand.Text()[:16]}
	skeleton, err := r.evaluate(string(source))
	if err != nil {
		return nil, &renderError{where: name, cause: err}
	}
	return manifest.ParseWith(name, []byte(skeleton), r.holes.fill)
}

// holes keeps printed values out of the YAML parser's sight. In the text, each is its index between two markers.
type holes struct {
	// marker is random, so that no source holds it. It starts with a letter that no backslash can escape.
	marker string
	values []hole
}

type hole struct {
	// text goes into a longer or quoted scalar.
	text string
	// whole replaces an unquoted scalar that is nothing but this hole.
	whole any
}

// add returns the text that stands for v. Templates written for text substitution quote and indent their values for
// the parser's sake; as the parser would have undone that, add does.
func (h *holes) add(v reflect.Value, text string, last lastCall) (string, error) {
	var layout string
	entry := hole{text: text, whole: text}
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
	for i := 1; i < len(parts); i += 2 {
		index, err := strconv.Atoi(parts[i])
		if err != nil || index < 0 || index >= len(h.values) {
			return nil, false
		}
		if plain && len(parts) == 3 && parts[0] == "" && parts[2] == "" {
			return h.values[index].whole, true
		}
		parts[i] = h.values[index].text
	}
	return strings.Join(parts, ""), true
}
