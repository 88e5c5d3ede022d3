package redact

import (
	"encoding/json"
	"regexp"
	"strings"
)

var stringInJSON = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// Note is Text for what a hook stores and reads back. It cleans only sentences, also within JSON. A single word stays,
// since it may be an ID that the hook needs and that a Secret has too.
func (r *Redactor) Note(note string) string {
	if !strings.Contains(note, " ") {
		return note
	}
	if !json.Valid([]byte(note)) {
		return r.Text(note)
	}
	return stringInJSON.ReplaceAllStringFunc(note, func(quoted string) string {
		var text string
		if json.Unmarshal([]byte(quoted), &text) != nil || !strings.Contains(text, " ") {
			return quoted
		}
		if clean := r.Text(text); clean != text {
			encoded, _ := json.Marshal(clean) // A string always encodes.
			return string(encoded)
		}
		return quoted
	})
}
