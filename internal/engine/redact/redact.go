// Package redact hides the values of Secrets in text.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

const (
	hidden = "(hidden)"
	// A shorter value, such as a port or "true", is hidden only where it stands in quotes.
	// Hiding it inside other words would garble the message, and give the value away.
	minBareLength = 6
	// minLineLength is the same for one line of a longer value, as a line diff shows it.
	minLineLength = 8
)

// Redactor is safe for concurrent use. The zero value hides nothing.
type Redactor struct {
	// Public returns the names that stay readable although a Secret holds them.
	Public func() []string

	mu     sync.Mutex
	values map[value]struct{}
	// spellings is derived from values once there is text to clean.
	spellings []string
}

type value struct {
	text   string
	base64 bool
}

// Add remembers the values of a Secret.
func (r *Redactor) Add(secret runtime.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch secret := secret.(type) {
	case *corev1.Secret:
		for _, data := range secret.Data {
			r.add(value{text: string(data)})
		}
		for _, text := range secret.StringData {
			r.add(value{text: text})
		}
	case runtime.Unstructured:
		r.addField(secret.UnstructuredContent()["data"], true)
		r.addField(secret.UnstructuredContent()["stringData"], false)
	}
}

// addField takes the Go types that people put into unstructured objects.
func (r *Redactor) addField(field any, encoded bool) {
	entries, isMap := field.(fields.Map)
	if !isMap && field != nil {
		data, _ := json.Marshal(field)
		_ = json.Unmarshal(data, &entries) // What is no map is refused elsewhere, without being quoted.
	}
	for _, entry := range entries {
		switch entry := entry.(type) {
		case string:
			r.add(value{entry, encoded})
		case []byte:
			r.add(value{text: string(entry)})
		}
	}
}

func (r *Redactor) add(v value) {
	if _, known := r.values[v]; known || v.text == "" {
		return
	}
	if r.values == nil {
		r.values = map[value]struct{}{}
	}
	r.values[v], r.spellings = struct{}{}, nil
}

// Text returns text with every known value hidden.
func (r *Redactor) Text(text string) string {
	if text == "" {
		return ""
	}
	var found []string
	for _, spelling := range r.allSpellings() {
		if strings.Contains(text, spelling) {
			found = append(found, spelling)
		}
	}
	if len(found) == 0 {
		return text
	}

	pairs := [][2]string{{hidden, hidden}} // Text is often redacted more than once.
	if r.Public != nil {
		for _, name := range r.Public() {
			// A gap in a name that anyone can read would tell as much as the name.
			for _, form := range []string{name, strconv.Quote(name)} {
				if slices.ContainsFunc(found, func(spelling string) bool { return strings.Contains(form, spelling) }) {
					pairs = append(pairs, [2]string{form, form})
				}
			}
		}
	}
	for _, spelling := range found {
		pairs = append(pairs, [2]string{spelling, hidden})
	}
	// Longest first, so that a value within another does not leave the rest of that one showing.
	slices.SortStableFunc(pairs, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	flat := make([]string, 0, 2*len(pairs))
	for _, pair := range pairs {
		flat = append(flat, pair[:]...)
	}
	return strings.NewReplacer(flat...).Replace(text)
}

func (r *Redactor) allSpellings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spellings == nil {
		for v := range r.values {
			if plain, err := base64.StdEncoding.DecodeString(v.text); v.base64 && err == nil {
				v.text = string(plain)
			}
			r.spellings = append(r.spellings, spellings(v.text)...)
		}
	}
	return r.spellings
}

// spellings returns the ways in which a message may quote a value.
func spellings(text string) []string {
	asJSON, _ := json.Marshal(text) // A string always encodes.
	quoted := []string{strconv.Quote(text), string(asJSON), `"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"`}
	trimmed := strings.TrimSpace(text)
	if len(trimmed) < minBareLength {
		return quoted
	}
	bare := []string{trimmed, url.QueryEscape(trimmed)}
	for _, form := range quoted {
		bare = append(bare, form[1:len(form)-1])
	}
	for line := range strings.Lines(trimmed) {
		if line = strings.TrimSpace(line); len(line) >= minLineLength && line != trimmed {
			bare = append(bare, line)
		}
	}
	return bare
}
