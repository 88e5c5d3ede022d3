package manifest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var (
	// jsonEscape matches an escaped slash and a surrogate pair. It matches an escaped backslash too, so that the
	// second backslash starts no match.
	jsonEscape = regexp.MustCompile(`\\(\\|/|u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2})`)
	// placeholder stands for one such escape. Its delimiter is a character for private use.
	placeholder = regexp.MustCompile(`\x{10FFFD}\d+\x{10FFFD}`)
)

// RespellEscapes rewrites the escapes that JSON has and YAML parsers refuse, so that JSON can stand anywhere in a
// YAML file. Every value keeps its meaning. Only a text that goes to another parser, such as Helm's, needs this call.
func RespellEscapes(text []byte) []byte {
	// A backslash starts an escape only between double quotes, and only the parser knows where those are.
	found := false
	masked := replaceEscapes(text, func(id string, _ []byte) []byte {
		found = true
		return []byte(id)
	})
	if !found || tooDense(text) {
		return text
	}
	literal := map[string]bool{}
	for document, err := range yamlDocuments(masked) {
		if err != nil {
			break // The caller's parser reports it.
		}
		eachScalar(document, func(n *yaml.Node) {
			for _, id := range placeholder.FindAllString(n.Value, -1) {
				literal[id] = n.Style&yaml.DoubleQuotedStyle == 0
			}
		})
	}
	return replaceEscapes(text, func(id string, escape []byte) []byte {
		var character string
		if literal[id] || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &character) != nil {
			return escape
		}
		r, _ := utf8.DecodeRuneInString(character)
		return fmt.Appendf(nil, `\U%08X`, r)
	})
}

// replaceEscapes gives each escape a placeholder of its own, by position.
func replaceEscapes(text []byte, replace func(id string, escape []byte) []byte) []byte {
	count := 0
	return jsonEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		if string(escape) == `\\` {
			return escape
		}
		count++
		return replace(fmt.Sprintf("\U0010FFFD%d\U0010FFFD", count), escape)
	})
}
