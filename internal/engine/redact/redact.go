// Package redact hides the values of Secrets in text.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

// Hidden stands in place of a value.
const Hidden = "(hidden)"

// Redactor is safe for concurrent use. The zero value hides nothing. It does its work only once there is text to clean.
type Redactor struct {
	// Public returns the names that stay readable although a Secret holds them.
	Public func() []string

	mu sync.Mutex
	// added and later are the values that have not been split into parts yet.
	added []value
	later []func() []string
	known map[value]bool
	parts []*part
	// lead is the redactor that this one has joined, and members are those that have joined this one.
	lead    *Redactor
	members []*Redactor
}

type value struct {
	text   string
	base64 bool
}

func (v value) plain() string {
	if !v.base64 {
		return v.text
	}
	if decoded, err := base64.StdEncoding.DecodeString(v.text); err == nil {
		return string(decoded)
	}
	return v.text
}

// Add remembers the values of a Secret.
func (r *Redactor) Add(secret runtime.Object) {
	values := valuesOf(secret)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, v := range values {
		r.add(v)
	}
}

func (r *Redactor) add(v value) {
	if r.known[v] || v.text == "" {
		return
	}
	if r.known == nil {
		r.known = map[value]bool{}
	}
	r.known[v], r.added = true, append(r.added, v)
}

// AddLater remembers the values that a function returns. It is called once there is text to clean, and must not use
// the redactor.
func (r *Redactor) AddLater(values func() []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.later = append(r.later, values)
}

// ValuesOf returns the values of a Secret, decoded.
func ValuesOf(secret runtime.Object) (texts []string) {
	for _, v := range valuesOf(secret) {
		texts = append(texts, v.plain())
	}
	return texts
}

func valuesOf(secret runtime.Object) (values []value) {
	switch secret := secret.(type) {
	case *corev1.Secret:
		for _, data := range secret.Data {
			values = append(values, value{text: string(data)})
		}
		for _, text := range secret.StringData {
			values = append(values, value{text: text})
		}
	case runtime.Unstructured:
		values = appendField(values, secret.UnstructuredContent()["data"], true)
		values = appendField(values, secret.UnstructuredContent()["stringData"], false)
	}
	return values
}

// appendField takes the Go types that people put into unstructured objects.
func appendField(values []value, field any, encoded bool) []value {
	entries, isMap := field.(fields.Map)
	if !isMap && field != nil {
		var converted fields.Map
		data, _ := json.Marshal(field)
		_ = json.Unmarshal(data, &converted) // What is no map is refused elsewhere, without being quoted.
		entries = converted
	}
	values = slices.Grow(values, len(entries))
	for _, entry := range entries {
		switch entry := entry.(type) {
		case string:
			values = append(values, value{entry, encoded})
		case []byte:
			values = append(values, value{text: string(entry)})
		case int64: // A PIN that lacks its quotes in YAML.
			values = append(values, value{text: strconv.FormatInt(entry, 10)})
		}
	}
	return values
}

// Join makes the redactor, lead and all others that have joined lead hide each other's values.
func (r *Redactor) Join(lead *Redactor) {
	r.mu.Lock()
	hasJoined := r.lead == lead
	r.lead = lead
	r.mu.Unlock()
	if !hasJoined {
		lead.mu.Lock()
		defer lead.mu.Unlock()
		lead.members = append(lead.members, r)
	}
}

// leader returns the redactor that this one has joined, or else this one.
func (r *Redactor) leader() *Redactor {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lead != nil {
		return r.lead
	}
	return r
}

func (r *Redactor) group() []*Redactor {
	lead := r.leader()
	lead.mu.Lock()
	defer lead.mu.Unlock()
	return append(slices.Clone(lead.members), lead)
}

// Text returns text with every known value hidden.
func (r *Redactor) Text(text string) string {
	if text == "" {
		return ""
	}
	var found []span
	group := r.group()
	for _, member := range group {
		for _, p := range member.allParts() {
			found = append(found, p.find(text)...)
		}
	}
	if len(found) == 0 {
		return text
	}

	readable := occurrences(text, Hidden) // Text is often redacted more than once.
	for _, member := range group {
		if member.Public == nil {
			continue
		}
		// A gap in a name that anyone can read would tell as much as the name.
		for _, name := range member.Public() {
			readable = slices.Concat(readable, occurrences(text, name), occurrences(text, strconv.Quote(name)))
		}
	}
	return hide(text, slices.DeleteFunc(found, func(s span) bool { return slices.ContainsFunc(readable, s.isWithin) }))
}

func (r *Redactor) allParts() []*part {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, values := range r.later {
		for _, text := range values() {
			r.add(value{text: text})
		}
	}
	for _, v := range r.added {
		r.parts = append(r.parts, partsOf(v.plain())...)
	}
	r.added, r.later = nil, nil
	return r.parts
}

// span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) isWithin(other span) bool { return other.start <= s.start && s.end <= other.end }

func occurrences(text, wanted string) (spans []span) {
	for from := 0; wanted != ""; {
		i := strings.Index(text[from:], wanted)
		if i < 0 {
			break
		}
		spans = append(spans, span{from + i, from + i + len(wanted)})
		from += i + 1
	}
	return spans
}

// hide puts one mark in place of spans that overlap, so that no part of either value is left showing.
func hide(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var clean strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			clean.WriteString(text[done:s.start] + Hidden)
		}
		done = max(done, s.end)
	}
	return clean.String() + text[done:]
}
