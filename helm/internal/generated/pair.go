package generated

import (
	"slices"
	"strings"
)

// This file finds what a hole has had: among the slots of its place, or in a text that someone else has rendered.

// likenesses say when a hole may be where a slot was, the surest first.
var likenesses = []func(a, b Surroundings) bool{
	func(a, b Surroundings) bool { return a.Label == b.Label && hasSameNeighbours(a, b) },
	func(a, b Surroundings) bool { return a.Label == b.Label && a.Line == b.Line && a.Line != "" },
	func(a, b Surroundings) bool { return a.Label == b.Label && a.Label != "" },
}

// hasSameNeighbours allows for lines that have been added at an end of the text.
func hasSameNeighbours(a, b Surroundings) bool {
	isAlike := func(one, other string) bool { return one == other || one == "" || other == "" }
	return a.Line == b.Line && a.Line+a.Above+a.Below != "" && isAlike(a.Above, b.Above) && isAlike(a.Below, b.Below)
}

// pair returns the slot of each hole, or nil. A hole gets one only if each of the two is like no other.
func pair(holes []Surroundings, slots []Slot) []*Slot {
	paired := make([]*Slot, len(holes))
	if len(holes) > 0 && len(holes) == len(slots) && (len(holes) == 1 || holes[0].All == slots[0].All) {
		for i := range slots {
			paired[i] = &slots[i]
		}
		return paired
	}
	for _, isLike := range likenesses {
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

// learn returns what an old text has in each hole, or "" where it cannot tell.
func (p *pattern) learn(old string) []string {
	texts := p.cut(old, nil)
	for i, text := range texts {
		if !p.couldHave(p.holes[i], text) {
			texts = nil
		}
	}
	if texts != nil {
		return texts
	}
	texts = make([]string, len(p.holes))
	for i, h := range p.holes {
		if text := p.learnByLabel(i, "\n"+old); p.couldHave(h, text) {
			texts[i] = text
		}
	}
	return texts
}

// learnByLabel finds a hole by what stands before it on its line, and if need be on the line above.
func (p *pattern) learnByLabel(i int, old string) string {
	literals := p.literals()
	literals[0] = "\n" + literals[0]
	before, label := literals[i], ""
	for range 2 {
		from := max(strings.LastIndex(before, "\n"), 0)
		before, label = before[:from], before[from:]+label
		isUnique := only(literals[:len(p.holes)], func(other string) bool { return strings.HasSuffix(other, label) }) == i &&
			strings.Count("\n"+p.text, label) == 1 && strings.Count(old, label) == 1
		if isUnique && strings.ContainsFunc(label, isAlphanumeric) {
			_, rest, _ := strings.Cut(old, label)
			rest, _, _ = strings.Cut(rest, "\n")
			if next := literals[i+1]; next != "" && !isAlphanumeric(rune(next[0])) {
				rest, _, _ = strings.Cut(rest, next[:1])
			}
			return rest
		}
	}
	return ""
}

// couldHave keeps a hole within a longer text from taking in what stands beside it.
func (p *pattern) couldHave(h *hole, text string) bool {
	madeUp := p.textOf(h)
	switch {
	case p.isWhole(h):
		return true
	case slices.ContainsFunc(h.calls, func(c *call) bool { return c.Function == "randAscii" }):
		return !strings.Contains(text, "\n")
	}
	allowed := punctuation(madeUp)
	if h.form == forms[1] || h.shown == nil && fromBase64(madeUp) != "" || h.shown != nil && !strings.HasPrefix(h.shown.Function, "randAlpha") {
		allowed += "+/=."
	}
	return strings.Trim(punctuation(text), allowed) == ""
}

// losesWord reports whether an old text has a word that may be a generated one, and that neither the pattern nor kept has.
func (p *pattern) losesWord(old string, h *hole, kept func(string) bool) bool {
	shortest := min(max(len(p.textOf(h)), 1), minUnique)
	return slices.ContainsFunc(strings.FieldsFunc(old, func(r rune) bool { return !isAlphanumeric(r) }), func(word string) bool {
		return len(word) >= shortest && !strings.Contains(p.text, word) && !kept(word)
	})
}
