package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// tooDense bounds the parser's memory before it runs: each of these characters can start a value, and a syntax tree
// takes a hundred times the space of the shortest text for it.
func tooDense(text []byte) bool {
	n := 0
	for _, indicator := range []byte(",:-?[{") {
		n += bytes.Count(text, []byte{indicator})
	}
	return n > maxValues
}

// documents yields each document's syntax tree, and stops after an error.
func documents(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		// The YAML parser refuses some valid JSON, such as long keys and objects that simply follow each other.
		if nodes, ok := jsonDocuments(text); ok {
			for _, node := range nodes {
				if !yield(node, nil) {
					return
				}
			}
			return
		}
		for node, err := range yamlDocuments(RespellEscapes(text)) {
			if err == nil {
				err = checkNoJSONComment(node)
			}
			if !yield(node, err) || err != nil {
				return
			}
		}
	}
}

func yamlDocuments(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		for {
			var document yaml.Node
			switch err := decoder.Decode(&document); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, syntaxError(err))
				return
			case !yield(document.Content[0], nil):
				return
			}
		}
	}
}

// eachScalar visits the keys and scalars under a node, without following aliases.
func eachScalar(n *yaml.Node, visit func(*yaml.Node)) {
	if n.Kind == yaml.ScalarNode {
		visit(n)
	}
	for _, child := range n.Content {
		eachScalar(child, visit)
	}
}

var jsonComment = regexp.MustCompile(`(^|\s)/[/*]|^(true|false|null|[-+.\d]+)/[/*]`)

// checkNoJSONComment refuses a comment in a document that is written as JSON. YAML would take the comment for a
// part of the key or the value beside it.
func checkNoJSONComment(document *yaml.Node) (err error) {
	if document.Style&yaml.FlowStyle == 0 {
		return nil
	}
	var first *yaml.Node
	eachScalar(document, func(n *yaml.Node) {
		first = cmp.Or(first, n)
		if err == nil && n.Style == 0 && (n == first || first.Style == yaml.DoubleQuotedStyle) && jsonComment.MatchString(n.Value) {
			err = fmt.Errorf("line %d: JSON has no // or /* comments: remove the comment, or quote the value", n.Line)
		}
	})
	return err
}

// syntaxError rewords the one message of the parser that quotes its input, as it would for the password *abc,
// and adds the usual causes to two that do not name theirs.
func syntaxError(err error) error {
	if strings.Contains(err.Error(), "unknown anchor") {
		return errors.New("an alias refers to no anchor: quote values that start with *")
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(message, "cannot start any token"):
		message += " (look for a tab in the indentation, an unquoted `, @ or %, or a line that starts with ``` or //)"
	case strings.Contains(message, "mapping values are not allowed"):
		message += " (look for an unquoted colon or, just above, a wrong indent, a no-break space or a // comment)"
	}
	return fmt.Errorf("invalid YAML or JSON: %s", message)
}

// jsonDocuments reports false unless all of text is JSON.
func jsonDocuments(text []byte) ([]*yaml.Node, bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' || !utf8.Valid(text) {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	stream := &yaml.Node{}
	open := []*yaml.Node{stream}
	line, offset := 1, int64(0)
	for count := 0; count <= 2*maxValues; count++ {
		token, err := decoder.Token()
		if err != nil {
			return stream.Content, errors.Is(err, io.EOF) && len(open) == 1 && len(bytes.TrimSpace(text[offset:])) == 0
		}
		line += bytes.Count(text[offset:decoder.InputOffset()], []byte("\n"))
		offset = decoder.InputOffset()
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		node, parent := jsonNode(token), open[len(open)-1]
		node.Line = line
		parent.Content = append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			open = append(open, node)
		}
	}
	return nil, false
}

func jsonNode(token json.Token) *yaml.Node {
	switch token {
	case json.Delim('{'):
		return &yaml.Node{Kind: yaml.MappingNode}
	case json.Delim('['):
		return &yaml.Node{Kind: yaml.SequenceNode}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	if s, ok := token.(string); ok {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: s}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
}
