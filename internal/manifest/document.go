package manifest

import (
	"encoding/json"
	"errors"

	"go.yaml.in/yaml/v3"
)

// Document returns the syntax tree of the one document of a YAML or JSON text, or nil if there is none. It is for a
// reader that takes scalars as they are written. Aliases are not expanded.
func Document(name string, data []byte) (document *yaml.Node, err error) {
	text, err := Text(name, data)
	if err != nil {
		return nil, err
	}
	if tooDense(text) {
		return nil, &parseError{file: name, cause: errTooManyValues}
	}
	for node, err := range documents(text) {
		switch {
		case err != nil:
			return nil, &parseError{file: name, cause: err}
		case node.ShortTag() == "!!null":
		case document != nil:
			return nil, &parseError{file: name, cause: errors.New("there is more than one document")}
		default:
			document = node
		}
	}
	return document, nil
}

// Value returns the one document of a YAML or JSON text, whatever its shape, or nil if there is none.
func Value(name string, data []byte) (any, error) {
	return (&converter{}).document(name, data)
}

// JSON returns the one document of a YAML or JSON text as JSON, for a reader that unmarshals it into a struct.
// A text that is JSON already comes back as [Text] returns it, and one without a document as null.
func JSON(name string, data []byte) ([]byte, error) {
	text, err := Text(name, data)
	if err != nil || json.Valid(text) {
		return text, err
	}
	value, err := (&converter{exactNumbers: true}).document(name, text)
	if err != nil {
		return nil, err
	}
	if text, err = json.Marshal(value); err != nil {
		// The encoder's message would quote the value.
		return nil, &parseError{file: name, cause: errors.New("a value does not fit its tag")}
	}
	return text, nil
}

func (c *converter) document(name string, data []byte) (any, error) {
	node, err := Document(name, data)
	if node == nil {
		return nil, err
	}
	value, err := c.value(node, 0)
	if err != nil {
		return nil, &parseError{file: name, cause: err}
	}
	return value, nil
}
