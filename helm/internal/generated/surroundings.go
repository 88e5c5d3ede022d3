package generated

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/names"
)

// This file tells apart the holes of one place, such as the passwords in a configuration file.

// maxFormerSlots is how many slots a place remembers of the parts of its text that are switched off.
const maxFormerSlots = 64

var (
	word   = regexp.MustCompile(`[A-Za-z0-9][A-Za-z0-9_.-]*`)
	marker = regexp.MustCompile(`deploykitHole(\d+)x`)
	// identities are the fields that say whose an item of a list is.
	identities = []string{"name", "username", "user", "login", "email", "id"}
)

// Surroundings say where a hole is in its place. A field is empty if there is no such text.
type Surroundings struct {
	// Path leads to the hole in a text that is YAML or JSON. Item has only the identities of the lists' items on the way.
	Path string `json:"path,omitempty"`
	Item string `json:"item,omitempty"`
	// Label is the word before the hole.
	Label string `json:"label,omitempty"`
	// Block says whether the hole has a key or a certificate.
	Block string `json:"block,omitempty"`
	// These are digests, without the holes: of the whole text, of the hole's line, and of the lines beside that.
	All   string `json:"all,omitempty"`
	Line  string `json:"line,omitempty"`
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
}

func (p *pattern) surroundings() []Surroundings {
	digest := func(text string) string {
		if words := word.FindAllString(text, -1); words != nil {
			return names.Digest(words...)[:12]
		}
		return ""
	}
	masked, literals, all := p.masked(), p.literals(), make([]Surroundings, len(p.holes))
	lines, whole, at := strings.Split("\n"+masked+"\n", "\n"), names.Digest(masked)[:12], 1
	markers := make([]string, len(all))
	for i := range all {
		at += strings.Count(literals[i], "\n")
		all[i] = Surroundings{Block: blockKind(p.textOf(p.holes[i])), All: whole, Line: digest(lines[at]), Above: digest(lines[at-1]), Below: digest(lines[at+1])}
		// On a line that begins with a hole, the words before the next one may belong to the first.
		head, _, _ := strings.Cut(lines[at], "*")
		if words := word.FindAllString(literals[i], -1); words != nil && (word.MatchString(head) || all[i].Line == "") {
			all[i].Label = words[len(words)-1]
		}
		markers[i] = fmt.Sprintf("deploykitHole%dx", i)
	}
	eachScalar(p.fill(markers), func(path, item, text string) {
		for _, found := range marker.FindAllString(text, -1) {
			if i := slices.Index(markers, found); i >= 0 {
				all[i].Path, all[i].Item = path, item
			}
		}
	})
	return all
}

// eachScalar visits the texts in a document, except in items that have no identity. It visits none if that is not YAML.
func eachScalar(document string, visit func(path, item, text string)) {
	var walk func(path, item string, value any)
	walk = func(path, item string, value any) {
		switch value := value.(type) {
		case string:
			visit(path, item, value)
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, item, field)
			}
		case []any:
			for _, one := range value {
				if identity := identityOf(one); identity != "" {
					walk(path+identity, item+identity, one)
				}
			}
		}
	}
	var value any
	if yaml.Unmarshal([]byte(document), &value) == nil {
		walk("", "", value)
	}
}

func identityOf(item any) string {
	fields, _ := item.(map[string]any)
	for _, name := range identities {
		if text, _ := fields[name].(string); text != "" && !marker.MatchString(text) {
			return "[" + text + "]"
		}
	}
	return ""
}

// likenesses say when a hole may be where a slot was, the surest first.
var likenesses = []func(a, b Surroundings) bool{
	func(a, b Surroundings) bool { return a.Path == b.Path && a.Path != "" },
	func(a, b Surroundings) bool { return a.Label == b.Label && a.Label != "" },
	func(a, b Surroundings) bool { return a.Label == b.Label && a.Line == b.Line && a.Line != "" },
	func(a, b Surroundings) bool { return a.Label == b.Label && a.Line == b.Line && hasSameNeighbours(a, b) },
	func(a, b Surroundings) bool { return a.Block == b.Block && a.Block != "" },
}

// hasSameNeighbours allows for lines that have been added at an end of the text.
func hasSameNeighbours(a, b Surroundings) bool {
	isAlike := func(one, other string) bool { return one == other || one == "" || other == "" }
	return a.Above+a.Below != "" && isAlike(a.Above, b.Above) && isAlike(a.Below, b.Below)
}

// pair returns the slot of each hole, or nil. Text is the place's now.
func pair(holes []Surroundings, slots []Slot, text string) []*Slot {
	if len(holes) == 0 || len(holes) != len(slots) {
		return pairAlike(holes, slots)
	}
	inOrder := make([]*Slot, len(slots))
	for i := range slots {
		inOrder[i] = &slots[i]
	}
	// A place's only value is the same whatever stands around it, unless its label now has a value that is not generated.
	hole, slot := holes[0], slots[0]
	if hole.All == slot.All || len(holes) == 1 && hole.Item == slot.Item && (hole.Label == slot.Label || !slices.Contains(word.FindAllString(text, -1), slot.Label)) {
		return inOrder
	}
	paired := pairAlike(holes, slots)
	for i, slot := range paired {
		// If only its neighbours say that a hole has moved, it may be they that have.
		if slot != nil && slot != inOrder[i] && holes[i].Path == "" && holes[i].Line == slots[i].Line && holes[i].Label == slots[i].Label {
			paired[i] = nil
		}
	}
	return paired
}

// pairAlike gives a hole a slot only if each of the two is like no other.
func pairAlike(holes []Surroundings, slots []Slot) []*Slot {
	paired := make([]*Slot, len(holes))
	for _, likeness := range likenesses {
		isLike := func(a, b Surroundings) bool { return a.Item == b.Item && likeness(a, b) }
		for i, h := range holes {
			j := only(slots, func(s Slot) bool { return isLike(h, s.Surroundings) })
			if j >= 0 && paired[i] == nil && !slices.Contains(paired, &slots[j]) &&
				only(holes, func(other Surroundings) bool { return isLike(other, slots[j].Surroundings) }) == i {
				paired[i] = &slots[j]
			}
		}
	}
	return paired
}

// only returns the index of the one item that matches, or -1 if none or several do.
func only[T any](items []T, matches func(T) bool) int {
	first := slices.IndexFunc(items, matches)
	if slices.ContainsFunc(items[first+1:], matches) {
		return -1
	}
	return first
}
