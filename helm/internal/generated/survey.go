package generated

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	// maxDerived bounds the passes of a survey, which takes up to two for each value that no place shows as it is.
	maxDerived = 500
	// MaxPiece is the length up to which a result can be a piece of a value that is made of many calls.
	MaxPiece = 4
	// minRun is how many pieces must follow each other to count as one value.
	minRun = 8
)

// spot is a place in one render. Its object is -1 for the set of objects.
type spot struct {
	object int
	path   string
}

// survey finds out which places depend on which calls.
type survey struct {
	render    Templates
	namespace string
	base      *pass
	patterns  map[spot]*pattern
	// inputs has the calls on whose results a call's arguments depend.
	inputs map[callID][]*call
	// objectNames has the first part of each object's places.
	objectNames []string
}

// newSurvey returns the first pass even with an error.
func newSurvey(ctx context.Context, render Templates, namespace string) (s *survey, err error) {
	s = &survey{render: render, namespace: namespace, patterns: map[spot]*pattern{}, inputs: map[callID][]*call{}}
	if s.base, err = run(render, false, firstMadeUp); err == nil && s.onlySumsUpIncluded() {
		s.base, err = run(render, true, firstMadeUp)
	}
	if err != nil {
		return s, err
	}
	s.findShown()
	groups := groupsOf(s.base.calls)
	if derived := len(slices.DeleteFunc(slices.Clone(groups), s.isShown)); derived > maxDerived {
		return s, fmt.Errorf("the chart generates %d values that it does not use as they are, and the limit is %d: split the chart", derived, maxDerived)
	}
	s.explore(groups)
	s.complete()
	return s, ctx.Err()
}

// groupsOf returns the calls in groups that make one value each.
func groupsOf(calls []*call) (groups [][]*call) {
	isPiece := func(c *call) bool { return c.Function == "randInt" || c.isToken() && len(c.Texts()[""]) <= MaxPiece }
	for len(calls) > 0 {
		first := calls[0]
		length := slices.IndexFunc(calls, func(c *call) bool { return !isPiece(c) || c.loop != first.loop || c.File != first.File })
		if length < 0 {
			length = len(calls)
		}
		if first.loop.length > 0 { // What follows the loop is another value.
			length -= length % first.loop.length
		}
		if length < minRun {
			length = 1
		}
		groups, calls = append(groups, calls[:length]), calls[length:]
	}
	return groups
}

// vary renders with other results for some calls.
func (s *survey) vary(calls []*call) (*pass, error) {
	isVaried := map[callID]bool{}
	for _, c := range calls {
		isVaried[c.id] = true
	}
	return run(s.render, s.base.sharesIncluded, func(c *call) (json.RawMessage, error) {
		if same := s.base.byID[c.id]; same != nil && same.Input == c.Input && !isVaried[c.id] {
			return same.Value, nil
		}
		return madeUp(c, isVaried[c.id])
	})
}

// changes returns the other pass's text for each spot where it differs, after restore.
func (s *survey) changes(other *pass, restore func(string) string) map[spot]string {
	if len(other.objects) != len(s.base.objects) {
		return map[spot]string{{-1, shapePath}: ""}
	}
	changed := map[spot]string{}
	for i := range s.base.objects {
		ours, theirs := s.base.leavesAt(i), other.leavesAt(i)
		for path, one := range ours {
			if two, found := theirs[path]; !found || len(ours) != len(theirs) {
				changed[spot{i, shapePath}] = ""
			} else if one.text != two.text && one.text != restore(two.text) {
				changed[spot{i, path}] = restore(two.text)
			}
		}
	}
	return changed
}

// placeAt does not yet allow for generated names.
func (s *survey) placeAt(at spot) Place {
	if at.object < 0 {
		return placeOf("", at.path)
	}
	obj := s.base.objects[at.object]
	return placeOf(objectName(obj, obj.GetName(), s.namespace), at.path)
}

// onlySumsUpIncluded reports whether the calls of included files lead to nothing but checksums.
func (s *survey) onlySumsUpIncluded() bool {
	included := slices.DeleteFunc(slices.Clone(s.base.calls), func(c *call) bool { return c.Inclusion == 0 })
	if len(included) == 0 {
		return false
	}
	other, err := s.vary(included)
	for at := range s.changes(other, unchanged) {
		if place := s.placeAt(at); !place.isRemark() && (place.isData() || !hasChecksum.MatchString(s.base.leavesAt(at.object)[at.path].text)) {
			return false
		}
	}
	return err == nil
}

func (s *survey) patternAt(at spot) *pattern {
	if s.patterns[at] == nil {
		s.patterns[at] = &pattern{place: s.placeAt(at), object: at.object, path: at.path, text: s.base.leavesAt(at.object)[at.path].text}
	}
	return s.patterns[at]
}

// findShown finds the results that stand in a place as they are.
func (s *survey) findShown() {
	for _, c := range s.base.calls {
		for field, text := range c.shownTexts() {
			for _, f := range forms {
				if written := f.write(text); len(text) >= minUnique && written != "" {
					s.findText(written, hole{calls: []*call{c}, shown: c, field: field, form: f})
				}
			}
		}
	}
}

func (s *survey) findText(text string, h hole) {
	for i := range s.base.objects {
		for path, l := range s.base.leavesAt(i) {
			for h.end = 0; strings.Contains(l.text[h.end:], text); {
				h.start = h.end + strings.Index(l.text[h.end:], text)
				h.end = h.start + len(text)
				// The base64 of a longer text can begin or end with that of the result.
				if h.form == forms[0] || !isWithinWord(l.text, h.span) {
					s.patternAt(spot{i, path}).add(new(h))
				}
			}
		}
	}
}

func isWithinWord(text string, s span) bool {
	return s.start > 0 && isAlphanumeric(rune(text[s.start-1])) || s.end < len(text) && isAlphanumeric(rune(text[s.end]))
}

func (s *survey) isShown(group []*call) bool {
	for _, p := range s.patterns {
		if !p.place.isRemark() && slices.ContainsFunc(p.holes, func(h *hole) bool { return h.shown == group[0] }) {
			return true
		}
	}
	return false
}

// explore finds what is derived from the groups. It varies them together, and halves them until it can tell.
func (s *survey) explore(groups [][]*call) {
	if len(groups) == 0 {
		return
	}
	varied := slices.Concat(groups...)
	other, _ := s.vary(varied) // If it fails it has no objects, which is a change of shape.
	var fed []callID
	var replacements []string
	for _, c := range other.calls {
		same := s.base.byID[c.id]
		if same == nil || string(same.Value) == string(c.Value) {
			continue
		}
		if same.Input != c.Input {
			fed = append(fed, c.id)
		}
		for field, text := range c.shownTexts() {
			for _, f := range forms {
				if len(text) >= minUnique && f.write(text) != "" {
					replacements = append(replacements, f.write(text), f.write(same.Texts()[field]))
				}
			}
		}
	}
	changed := s.changes(other, strings.NewReplacer(replacements...).Replace)
	// It does not matter which of the calls that have a place of their own go into a checksum.
	isClear := len(fed) == 0 && (len(changed) == 0 || !slices.ContainsFunc(groups, func(g []*call) bool { return !s.isShown(g) }) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(at spot) bool { return !s.placeAt(at).isRemark() }))
	if len(groups) > 1 && !isClear {
		s.explore(groups[:len(groups)/2])
		s.explore(groups[len(groups)/2:])
		return
	}
	if len(groups) == 1 && len(varied) > 1 && s.countWords(changed) > len(varied)/2 { // They are no pieces of one value.
		s.explore(slices.Collect(slices.Chunk(varied, 1)))
		return
	}
	for _, id := range fed {
		s.inputs[id] = append(s.inputs[id], varied...)
	}
	for at, text := range changed {
		s.addDerived(s.patternAt(at), text, varied)
	}
}

func (s *survey) countWords(changed map[spot]string) (count int) {
	for at, text := range changed {
		count += len(differences(s.base.leavesAt(at.object)[at.path].text, text))
	}
	return count
}

func (s *survey) addDerived(p *pattern, otherText string, calls []*call) {
	spans := []span{{}}
	if p.path != shapePath {
		spans = differences(p.text, otherText)
	}
	for _, at := range spans {
		h := &hole{span: at, calls: calls}
		if c := calls[0]; len(calls) == 1 && p.text[at.start:at.end] == cmp.Or(c.Texts()[""], string(c.Value)) {
			h.shown, h.form = c, forms[0] // It was too short to be searched for.
		}
		p.add(h)
	}
}

// complete gives each hole all calls that lead to it, in their order.
func (s *survey) complete() {
	s.objectNames = namesOf(s.base.objects, s.namespace)
	order := map[*call]int{}
	for i, c := range s.base.calls {
		order[c] = i
	}
	for _, p := range s.patterns {
		for _, h := range p.holes {
			all := slices.Clone(h.calls)
			for _, c := range h.calls {
				all = append(all, s.inputs[c.id]...)
			}
			slices.SortFunc(all, func(a, b *call) int { return order[a] - order[b] })
			h.calls = slices.Compact(all)
		}
	}
}

// sorted returns the patterns, those first whose values count most.
func (s *survey) sorted() []*pattern {
	return slices.SortedFunc(maps.Values(s.patterns), func(a, b *pattern) int {
		return cmp.Or(cmp.Compare(a.place.rank(), b.place.rank()), cmp.Compare(a.place, b.place))
	})
}
