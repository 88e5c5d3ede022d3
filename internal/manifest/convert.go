package manifest

import (
	"encoding/json"
	"fmt"
	"math"

	"go.yaml.in/yaml/v3"
)

var errTooManyValues = fmt.Errorf("more than the limit of %d values", maxValues)

// converter turns syntax trees into unstructured content. It counts across a file's documents, and counts what an
// alias stands for each time it is used.
type converter struct {
	substitute Substitute
	// exactNumbers keeps a number as it is written, as a [json.Number], if JSON can have it so.
	exactNumbers  bool
	values, bytes int
}

func (c *converter) value(n *yaml.Node, depth int) (any, error) {
	if c.values++; c.values > maxValues {
		return nil, errTooManyValues
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d: nested deeper than the limit of %d levels", n.Line, maxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.value(n.Alias, depth)
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			var err error
			if list[i], err = c.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		v, replaced, err := c.text(n, n.Style == 0)
		if replaced || err != nil {
			return v, err
		}
		if tag := n.ShortTag(); c.exactNumbers && (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.Value)) {
			return json.Number(n.Value), nil
		}
		return scalar(n)
	}
}

// text returns a scalar's replacement, or else its text.
func (c *converter) text(n *yaml.Node, plain bool) (v any, replaced bool, err error) {
	if c.substitute != nil {
		v, replaced = c.substitute(n.Value, plain)
	}
	if !replaced {
		v = n.Value
	}
	s, _ := v.(string)
	if c.bytes += len(s); c.bytes > maxBytes {
		return nil, false, fmt.Errorf("once expanded, %w", errTooLarge)
	}
	return v, replaced, nil
}

func (c *converter) mapping(n *yaml.Node, depth int) (map[string]any, error) {
	m := make(map[string]any, len(n.Content)/2)
	var bases []any
	for i := 0; i < len(n.Content); i += 2 {
		keyNode := n.Content[i]
		value, err := c.value(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if keyNode.Tag == "!!merge" {
			list, ok := value.([]any)
			if !ok {
				list = []any{value}
			}
			bases = append(bases, list...)
			continue
		}
		key, err := c.key(keyNode, m)
		if err != nil {
			return nil, err
		}
		m[key] = value
	}
	// A mapping's own keys win over merged ones, and an earlier base wins over a later one.
	for _, base := range bases {
		entries, ok := base.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: << merges only mappings", n.Line)
		}
		for key, value := range entries {
			if _, set := m[key]; !set {
				m[key] = value
			}
		}
	}
	return m, nil
}

// key takes a key as it is written, so that `on` and `080` keep their names.
func (c *converter) key(n *yaml.Node, siblings map[string]any) (string, error) {
	line := n.Line
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.ScalarNode {
		return "", fmt.Errorf("line %d: a key is a mapping or a list: quote values that start with {{", line)
	}
	v, replaced, err := c.text(n, false)
	if err != nil {
		return "", err
	}
	key, _ := v.(string)
	if _, taken := siblings[key]; !taken {
		return key, nil
	}
	if replaced || n.Anchor != "" {
		// Such a key is someone's value.
		return "", fmt.Errorf("line %d: duplicate key", line)
	}
	return "", fmt.Errorf("line %d: duplicate key %.64q", line, key)
}

// oldBooleans are those of YAML 1.1, which kubectl reads and this parser does not.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func scalar(n *yaml.Node) (any, error) {
	if b, ok := oldBooleans[n.Value]; ok && n.Style == 0 {
		return b, nil
	}
	switch n.ShortTag() {
	case "!!str", "!!timestamp", "!!merge":
		return n.Value, nil
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
	default:
		return nil, fmt.Errorf("line %d: unknown tag: quote values that start with an exclamation mark", n.Line)
	}
	var v any
	if err := n.Decode(&v); err != nil {
		return nil, fmt.Errorf("line %d: the value does not fit its tag", n.Line)
	}
	switch v := v.(type) {
	case int:
		return int64(v), nil
	case uint64:
		return nil, fmt.Errorf("line %d: the integer does not fit in 64 bits with a sign: quote it", n.Line)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, fmt.Errorf("line %d: the number is not finite: quote it", n.Line)
		}
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			// As JSON it would be an integer, and that is how it comes back from the server.
			return int64(v), nil
		}
	}
	return v, nil
}
