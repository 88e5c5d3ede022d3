package generated

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// minUnique is the length from which a random text is nowhere by chance.
const minUnique = 8

// field matches the runs of characters that a generated text can have without a change of the syntax around it.
var field = regexp.MustCompile(`[A-Za-z0-9+/=_-]+`)

var hasChecksum = regexp.MustCompile(`[0-9a-f]{32}`)

// form is a way to write a result.
type form struct{ write, read func(string) string }

func unchanged(text string) string { return text }

// forms has the last for a template that puts a result into a Secret's data without b64enc.
var forms = []*form{{withoutLastNewline, withLastNewline}, {toBase64, fromBase64}, {fromBase64, toBase64}}

// pattern is a place whose text depends on calls.
type pattern struct {
	place  Place
	object int
	path   string
	// text is that of the survey.
	text  string
	holes []*hole
}

type span struct{ start, end int }

// hole is a part of a pattern that depends on calls.
type hole struct {
	span
	calls []*call
	// shown is set if the hole is just one field of that call's result. Otherwise the hole is derived.
	shown *call
	field string
	form  *form
}

func (p *pattern) textOf(h *hole) string { return p.text[h.start:h.end] }

func (p *pattern) isWhole(h *hole) bool {
	return p.textOf(h) == strings.TrimSuffix(p.text, "\n") || p.textOf(h) == p.text
}

// add makes one derived hole of those that overlap.
func (p *pattern) add(h *hole) {
	p.holes = slices.DeleteFunc(p.holes, func(other *hole) bool {
		overlaps := other.span == h.span || other.start < h.end && h.start < other.end
		if overlaps {
			h.span, h.calls, h.shown = span{min(h.start, other.start), max(h.end, other.end)}, slices.Concat(h.calls, other.calls), nil
		}
		return overlaps
	})
	p.holes = append(p.holes, h)
	slices.SortFunc(p.holes, func(a, b *hole) int { return cmp.Compare(a.start, b.start) })
}

// literals returns the texts around the holes.
func (p *pattern) literals() []string {
	all, from := make([]string, 0, len(p.holes)+1), 0
	for _, h := range p.holes {
		all, from = append(all, p.text[from:h.start]), h.end
	}
	return append(all, p.text[from:])
}

// fill returns the pattern's text with other texts in its holes.
func (p *pattern) fill(texts []string) string {
	var filled strings.Builder
	for i, literal := range p.literals() {
		if filled.WriteString(literal); i < len(texts) {
			filled.WriteString(texts[i])
		}
	}
	return filled.String()
}

func (p *pattern) masked() string { return p.fill(slices.Repeat([]string{"*"}, len(p.holes))) }

// cut returns what a text has in the holes, or nil if it has other literals. Known has the holes' texts, or "".
func (p *pattern) cut(text string, known []string) (texts []string) {
	literals := p.literals()
	rest, fits := strings.CutPrefix(text, literals[0])
	for i := 0; fits && i < len(p.holes); i++ {
		next := literals[i+1]
		length := strings.Index(rest, next)
		switch {
		case i == len(p.holes)-1:
			length = len(rest) - len(next)
		case known != nil && known[i] != "":
			length = len(known[i])
		case strings.HasPrefix(p.textOf(p.holes[i]), pemStart) && strings.HasPrefix(rest, pemStart):
			length = len(pemBlock.FindString(rest))
		case next == "":
			length = len(p.textOf(p.holes[i]))
		}
		if fits = length >= 0 && length <= len(rest) && strings.HasPrefix(rest[length:], next); fits {
			texts, rest = append(texts, rest[:length]), rest[length+len(next):]
		}
	}
	if !fits {
		return nil
	}
	return texts
}

// differences returns the words of a text in which another differs from it.
func differences(text, other string) (spans []span) {
	if !utf8.ValidString(text) {
		return []span{{0, len(text)}}
	}
	if field.ReplaceAllString(text, "*") != field.ReplaceAllString(other, "*") {
		return []span{difference(text, other)}
	}
	ours, theirs := field.FindAllStringIndex(text, -1), field.FindAllStringIndex(other, -1)
	for i, at := range ours {
		if one, two := text[at[0]:at[1]], other[theirs[i][0]:theirs[i][1]]; one != two {
			s := difference(one, two)
			s = span{at[0] + s.start, at[0] + s.end}
			if last := len(spans) - 1; last >= 0 && s.start == spans[last].end+1 && text[s.start-1] != '\n' { // As in a time of day.
				s.start, spans = spans[last].start, spans[:last]
			}
			spans = append(spans, s)
		}
	}
	return spans
}

// difference returns the part of a text from the first word in which another differs to the last.
func difference(text, other string) span {
	if fromBase64(text) != "" && fromBase64(other) != "" {
		return span{0, len(text)}
	}
	start, tail, shorter := 0, 0, min(len(text), len(other))
	for start < shorter && text[start] == other[start] {
		start++
	}
	for tail < shorter-start && text[len(text)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	return span{len(strings.TrimRightFunc(text[:start], isAlphanumeric)), len(text) - len(strings.TrimLeftFunc(text[len(text)-tail:], isAlphanumeric))}
}

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
