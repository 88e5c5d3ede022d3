package generated

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file decides which result each call gets.

// claim is a hole, and what it has had.
type claim struct {
	*hole
	pattern      *pattern
	surroundings Surroundings
	// old is nil for a new hole.
	old       *Slot
	isRetired bool
	// isRecalled says that all calls have the results that the slot has for them.
	isRecalled bool
	// isOrigin says that the shown call has its result from this hole.
	isOrigin bool
	// mayHaveHad reports whether a hole without a slot may have had a text that is not kept.
	mayHaveHad func(isKept func(string) bool) bool

	// rendered is what the final pass has in the hole, and text what is deployed.
	rendered, text string
}

func (c *claim) place() Place { return c.pattern.place }

// isHome reports whether the hole is all of a Secret's key. Any other place with that text has a copy.
func (c *claim) isHome() bool { return c.place().isSecret() && c.pattern.isWhole(c.hole) }

// claimsOf pairs the holes of a pattern with what its place has had.
func (r *resolver) claimsOf(p *pattern) ([]*claim, error) {
	entry, isForeign, err := r.history.of(p)
	if err != nil {
		return nil, err
	}
	surroundings, old := p.surroundings(), withPlainPEM(string(entry.Text))
	paired, returning, learnt := pair(surroundings, entry.Slots, p.masked()), pairAlike(surroundings, entry.Former), p.learn(old, surroundings, r.IsReplay)
	if len(p.holes) == 1 && p.holes[0].shown != nil && learnt[0] == "" && isForeign {
		learnt[0] = r.history.storedIn(old)
	}
	if len(p.holes) == 1 && len(entry.Former) == 1 && len(entry.Slots) == 0 {
		returning = pair(surroundings, entry.Former, p.masked())
	}
	claims := make([]*claim, len(p.holes))
	for i, h := range p.holes {
		c := &claim{hole: h, pattern: p, surroundings: surroundings[i], old: paired[i], isRetired: entry.Retired > 0}
		isAnothers := slices.ContainsFunc(entry.Slots, func(s Slot) bool { return string(s.Text) == learnt[i] })
		// Any other text was the template's own, such as a placeholder.
		isValue := isForeign || entry.IsLookedUp || slices.ContainsFunc(entry.Given, func(given string) bool { return strings.TrimSpace(given) == learnt[i] })
		if c.old == nil && learnt[i] != "" && isValue && !isAnothers {
			c.old = &Slot{Surroundings: c.surroundings, Text: []byte(learnt[i]), IsWhole: learnt[i] == old}
		} else if c.old == nil && returning[i] != nil {
			c.old, c.isRetired = returning[i], true
		}
		c.mayHaveHad = func(isKept func(string) bool) bool {
			return isForeign && p.losesWord(old, h, isKept) || slices.ContainsFunc(entry.Slots, func(s Slot) bool { return !isKept(string(s.Text)) })
		}
		claims[i] = c
	}
	for _, slots := range [][]Slot{entry.Slots, entry.Former} {
		for i := range slots {
			if !slices.ContainsFunc(claims, func(c *claim) bool { return c.old == &slots[i] }) && len(r.former[p.place]) < maxFormerSlots && !p.place.isPassing() {
				r.former[p.place] = append(r.former[p.place], slots[i])
			}
		}
	}
	return claims, nil
}

// ownCalls leaves out the calls that a checksum only sums up.
func (r *resolver) ownCalls(c *claim) []*call {
	if !c.place().isRemark() {
		return c.calls
	}
	return slices.DeleteFunc(slices.Clone(c.calls), func(one *call) bool { return r.isPlaced[one.id] })
}

// assign gives the calls the results that their holes have had.
func (r *resolver) assign() {
	byWeight := slices.DeleteFunc(slices.Clone(r.claims), func(c *claim) bool { return c.old == nil })
	slices.SortStableFunc(byWeight, func(a, b *claim) int { return cmp.Compare(weight(a), weight(b)) })
	for _, c := range byWeight {
		if c.old.Results == nil {
			c.old.Results = r.history.resultsOf(c.pattern, r.ownCalls(c), string(c.old.Text))
		}
		if c.shown != nil && (c.old.Rendered == nil || !hasResultsFor(c.old, r.ownCalls(c))) && !r.followsHome(c) {
			r.assignShown(c)
		}
	}
	for _, c := range byWeight {
		calls := r.ownCalls(c)
		if c.old == nil || !hasResultsFor(c.old, calls) || c.shown == nil && r.followsHome(c) {
			continue
		}
		c.isRecalled = true
		for i, one := range calls {
			if r.results[one.id] == nil && (one == c.shown && c.old.Rendered != nil || one != c.shown && !r.isReplaced(one, c.old.Results[i])) {
				r.results[one.id] = c.old.Results[i].Value
			}
			c.isRecalled = c.isRecalled && bytes.Equal(r.results[one.id], c.old.Results[i].Value)
		}
	}
	// A certificate is of no use without a half that a place asks for.
	for _, c := range r.claims {
		if c.shown != nil && c.shown.makesCertificate() && c.field == "Key" && certificateIn(r.results[c.shown.id]).Key == "" {
			delete(r.results, c.shown.id)
		}
	}
}

func hasResultsFor(slot *Slot, calls []*call) bool {
	return slices.EqualFunc(calls, slot.Results, func(one *call, old Result) bool { return one.Function == old.Function && one.canReturn(old.Value) })
}

// weight is lowest for the claims that count most.
func weight(c *claim) int {
	w := 2 * c.place().rank()
	if !c.isHome() {
		w++
	}
	if c.isRetired && !c.place().isPassing() {
		w += 4
	} else if c.place().isPassing() {
		w += 8
	}
	return w
}

// isReplaced reports whether a result belongs to another call now, and so must not reach the new places of this one.
func (r *resolver) isReplaced(one *call, old Result) bool {
	return slices.ContainsFunc(r.claims, func(c *claim) bool { return c.shown == one && c.old == nil && c.isHome() }) && r.homeOf(old.Texts()[""]) != ""
}

// homeOf returns the key of a Secret that has had just this text, or "".
func (r *resolver) homeOf(text string) Place {
	if len(text) < minUnique {
		return ""
	}
	return r.homes[text]
}

// followsHome reports whether the hole had a copy of one key's value, and now has that of another key.
func (r *resolver) followsHome(c *claim) bool {
	home := r.homeOf(string(c.old.Text))
	if home == "" || c.isHome() {
		return false
	}
	i := slices.IndexFunc(r.claims, func(other *claim) bool { return other.isHome() && slices.Equal(other.calls, c.calls) })
	if i < 0 || r.claims[i].place() == home {
		return false
	}
	if r.claims[i].old == nil && !slices.ContainsFunc(r.claims, func(other *claim) bool { return other.place() == home }) {
		// One key has gone and one has come: it is a new name for the same account, or a new account.
		if c.surroundings.Line == c.old.Line && c.surroundings.Above == c.old.Above && c.surroundings.Below == c.old.Below {
			return false
		}
		r.refuse(c, "it had the value of "+string(home)+", which is gone")
	}
	c.old, c.mayHaveHad = nil, nil
	return true
}

func (r *resolver) assignShown(c *claim) {
	text, id := c.form.read(string(c.old.Text)), c.shown.id
	// The template may escape the result, which no made-up one has shown.
	if i := slices.Index(c.calls, c.shown); c.old.IsShown && hasResultsFor(c.old, c.calls) && c.shown.isToken() &&
		c.form == forms[0] && isEscaped(string(c.old.Text), c.old.Results[i].Texts()[""]) {
		text = c.old.Results[i].Texts()[""]
	} else if c.form.write(text) != string(c.old.Text) || !utf8.ValidString(text) {
		return
	}
	value := encoded(text)
	switch {
	case c.shown.Function == "randInt":
		value = json.RawMessage(text)
	case c.shown.makesCertificate():
		r.assignHalf(c, text)
		return
	}
	if r.results[id] == nil && c.shown.canReturn(value) {
		r.results[id], r.isAnchored[id], c.isOrigin = value, true, true
	}
}

// isEscaped reports whether a text has all letters and digits of a result in their order, and the result has symbols too.
func isEscaped(text, result string) bool {
	for _, r := range result {
		if !isAlphanumeric(r) {
			continue
		}
		var found bool
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return punctuation(result) != ""
}

// assignHalf puts a certificate together from its places, unless the whole is stored.
func (r *resolver) assignHalf(c *claim, text string) {
	halves := certificateIn(r.results[c.shown.id])
	known := slices.Clone(c.old.Results)
	for _, stored := range slices.Concat(r.Previous.Calls, r.history.unplaced) {
		known = append(known, stored.Result)
	}
	if i := slices.IndexFunc(known, func(old Result) bool { return old.Texts()[c.field] == text }); i >= 0 && halves == (certificate{}) {
		halves = certificateIn(known[i].Value)
	}
	if c.field == "Cert" {
		halves.Cert = cmp.Or(halves.Cert, text)
	} else if strings.Contains(text, "PRIVATE KEY") {
		halves.Key = cmp.Or(halves.Key, text)
	}
	r.results[c.shown.id], r.isAnchored[c.shown.id] = encoded(halves), true
}
