package generated

import (
	"slices"
	"strings"
)

// This file finds what the holes have had in a text that someone else has rendered.

// learn returns what an old text has in each hole, or "" where it cannot tell. IsReplay says that the same template has made it.
func (p *pattern) learn(old string, where []Surroundings, isReplay bool) []string {
	texts := p.cut(old, nil)
	if p.isWhole(p.holes[0]) && texts == nil {
		return []string{old}
	}
	for i, text := range texts {
		if !p.couldHave(p.holes[i], text) && (!isReplay || strings.Contains(text, "\n")) {
			texts = nil
		}
	}
	if texts != nil {
		return texts
	}
	byPath := map[string]string{}
	eachScalar(old, func(path, _, text string) { byPath[path] = text })
	texts = make([]string, len(p.holes))
	for i, h := range p.holes {
		text := byPath[where[i].Path]
		if where[i].Path == "" || !strings.Contains(old, text) || !p.couldHave(h, text) || !p.fillsScalar(i, where[i].Path) {
			text = ""
		}
		if text == "" && where[i].Item == "" {
			text = p.learnByLabel(i, "\n"+old)
		}
		if text == "" && where[i].Item == "" {
			text = onlyBlock(old, p.text, where[i].Block)
		}
		if p.couldHave(h, text) {
			texts[i] = text
		}
	}
	return texts
}

// onlyBlock returns the old text's block of a kind, if both texts have just one.
func onlyBlock(old, now, kind string) string {
	blocks, isOfKind := pemBlock.FindAllString(old, -1), func(block string) bool { return blockKind(block) == kind }
	if i := only(blocks, isOfKind); i >= 0 && only(pemBlock.FindAllString(now, -1), isOfKind) >= 0 {
		return blocks[i]
	}
	return ""
}

func (p *pattern) fillsScalar(i int, path string) (fills bool) {
	eachScalar(p.text, func(at, _, text string) { fills = fills || at == path && text == p.textOf(p.holes[i]) })
	return fills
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
			if strings.HasPrefix(rest, pemStart) {
				return pemBlock.FindString(rest)
			}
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
	case strings.HasPrefix(madeUp, pemStart):
		return pemBlock.FindString(text) == text
	case slices.ContainsFunc(h.calls, func(c *call) bool { return c.Function == "randAscii" }):
		return !strings.Contains(text, "\n")
	}
	allowed := punctuation(madeUp)
	if h.form == forms[1] || h.shown == nil && fromBase64(madeUp) != "" ||
		slices.ContainsFunc(h.calls, func(c *call) bool { return c.Function == "randBytes" || isRemadeOnChange(c.Function) }) {
		allowed += "+/=.%"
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
