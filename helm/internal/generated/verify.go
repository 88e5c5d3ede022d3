package generated

import (
	"slices"
	"strings"
)

// This file compares each hole of the final pass with what it has had.

// read fills in what the final pass has in the holes of one pattern, and reports whether it could tell.
func read(final *pass, claims []*claim) bool {
	p, known := claims[0].pattern, make([]string, len(claims))
	for i, c := range claims {
		if c.shown != nil && final.byID[c.shown.id] != nil {
			known[i] = c.form.write(final.byID[c.shown.id].Texts()[c.field])
		}
	}
	texts := p.cut(final.leavesAt(p.object)[p.path].text, known)
	isCut := texts != nil
	if !isCut { // A real result can be quoted in another way than a made-up one.
		texts = known
	}
	for i, c := range claims {
		c.rendered, c.text = texts[i], texts[i]
	}
	return isCut
}

// keep pins a hole's old text, lets the hole change, or refuses.
func (r *resolver) keep(c *claim) {
	old, isForeign := string(c.old.Text), c.old.Results == nil
	isAnchored := !slices.ContainsFunc(c.calls, func(one *call) bool { return !r.isAnchored[one.id] })
	has := func(is func(function string) bool) bool {
		return slices.ContainsFunc(c.calls, func(one *call) bool { return is(one.Function) })
	}
	switch {
	case c.rendered == old, old == "", c.rendered == "" && c.isRecalled && c.old.Rendered == nil:
	case c.old.Rendered != nil && c.rendered == string(c.old.Rendered):
		c.text = old
	case c.place().isRemark():
		if isForeign && r.IsReplay {
			c.text = old
		}
	case c.shown != nil && isRemadeOnChange(c.shown.Function), has(func(f string) bool { return slices.Contains(certificateFunctions, f) }):
	case c.isOrigin: // The template escapes the result once more, so that is only a stand-in.
		c.text, r.isAnchored[c.shown.id] = old, false
	case isAnchored && (c.isRetired && !c.isHome() || c.place().isPassing()):
	case r.IsReplay:
		c.text = old
	case c.shown != nil && isAnchored:
		r.refuse(c, "it now shares its value with a place that has had another")
	case isAnchored: // It is derived from values that stay.
	case wraps(c):
		if !c.isRecalled || c.old.Rendered != nil {
			r.refuse(c, "it is the base64 of a text that has changed, and the generated part of that is not known")
		}
	case isForeign, c.old.IsShown, !c.isRecalled:
		c.text = old
	case !c.place().isPassing() && has(func(f string) bool { return f != "now" }):
		r.refuse(c, "it is derived from a random value in another way than before, or from other values too")
	}
}

// wraps reports whether a hole is the base64 of a longer text that has one of its results in it.
func wraps(c *claim) bool {
	decoded := fromBase64(c.pattern.textOf(c.hole))
	return c.shown == nil && slices.ContainsFunc(c.calls, func(one *call) bool {
		text := one.Texts()[""]
		return len(text) >= minUnique && strings.Contains(decoded, text)
	})
}

// spreadPins gives a pinned text to the holes that share it. The calls of a pinned hole have only stand-ins for results,
// so anything else that is derived from those would not fit.
func (r *resolver) spreadPins() {
	pinned := slices.DeleteFunc(slices.Clone(r.claims), func(c *claim) bool { return c.text == c.rendered || c.place().isRemark() })
	for _, c := range r.claims {
		if c.place().isRemark() || c.text != c.rendered || c.old != nil && c.text == string(c.old.Text) && !c.isRecalled {
			continue
		}
		var misfit *claim
		for _, pin := range pinned {
			if !slices.ContainsFunc(pin.calls, func(one *call) bool {
				return !r.isAnchored[one.id] && one.Function != "now" && slices.Contains(c.calls, one)
			}) {
				continue
			}
			if i := slices.IndexFunc(forms, func(f *form) bool { return f.write(pin.rendered) == c.rendered }); i >= 0 {
				c.text = forms[i].write(pin.text)
			} else if c.old == nil || c.text != string(c.old.Text) {
				misfit = pin
			}
		}
		if misfit != nil && c.text == c.rendered {
			r.refuse(c, "it must fit "+string(misfit.place())+", whose origin is not known")
		}
	}
}

// checkNew refuses a new value for a hole that may have had one.
func (r *resolver) checkNew(final *pass) {
	isKept := func(text string) bool {
		return slices.ContainsFunc(r.claims, func(c *claim) bool { return strings.Contains(c.text, text) })
	}
	unplaced := byPosition(r.history.unplaced)
	for _, c := range r.claims {
		isNew := slices.ContainsFunc(c.calls, func(one *call) bool {
			return r.results[one.id] == nil && one.Function != "now" && (!isRemadeOnChange(one.Function) || c.field == "Key")
		})
		if c.old != nil || !isNew || c.place().isPassing() || c.text != c.rendered {
			continue
		}
		if c.mayHaveHad != nil && c.mayHaveHad(isKept) {
			r.refuse(c, "its text has changed around the generated parts")
		}
		for _, one := range c.calls {
			if same := final.byID[one.id]; same != nil && r.results[one.id] == nil && !one.makesCertificate() && unplaced.of(same) != nil && !r.isUsed(unplaced.of(same)) {
				r.refuse(c, "the chart's Secret has a value of an earlier release of deploykit that may be for it")
			}
		}
	}
}

// pin puts the pinned texts into the object. They may come from a tenant, and so may only be like what they replace.
func (r *resolver) pin(final *pass, claims []*claim, isCut bool) {
	first := slices.IndexFunc(claims, func(c *claim) bool { return c.text != c.rendered })
	if first < 0 {
		return
	}
	p, texts, isAllowed := claims[0].pattern, make([]string, len(claims)), isCut && claims[0].pattern.path != shapePath
	for i, c := range claims {
		texts[i] = c.text
		isAlike := len(c.text) == len(c.rendered) && punctuation(c.text) == punctuation(c.rendered)
		isAllowed = isAllowed && (isAlike || p.place.isData() || isFreeText("."+p.path))
	}
	if l, found := final.leavesAt(p.object)[p.path]; isAllowed && found && l.set(p.fill(texts)) {
		return
	}
	if !p.place.isPassing() {
		r.refuse(claims[first], "its old value cannot be put back")
	}
	for _, c := range claims {
		c.text = c.rendered
	}
}
