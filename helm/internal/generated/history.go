package generated

import (
	"cmp"
	"slices"
	"strings"
)

// history answers what a place has had.
type history struct {
	Input
	survey *survey
	places map[Place]Entry
	// texts are those of the previous objects.
	texts map[Place]string
	// unplaced has the stored results that may belong to a feature that is off.
	unplaced []Call
	// trials are passes with the results that format 1 has stored.
	trials []*pass
}

func newHistory(in Input, s *survey) *history {
	h := &history{Input: in, survey: s, texts: map[Place]string{}}
	for i, name := range namesOf(in.Previous.Objects, in.Previous.Namespace) {
		for path, l := range leavesOf(in.Previous.Objects[i]) {
			h.texts[placeOf(name, path)] = l.original
		}
	}
	moves := h.findMoves()
	h.texts = moved(h.texts, moves, in.Previous.Namespace, in.Namespace)
	h.places = moved(cmp.Or(in.Previous.Ledger, &Ledger{}).Places, moves, in.Previous.Namespace, in.Namespace)
	h.findGeneratedNames()
	h.unplaced = h.findUnplaced()
	if in.Previous.Ledger == nil && len(in.Previous.Calls) > 0 && len(s.patterns) > 0 {
		h.tryFormat1()
	}
	return h
}

// of returns what a pattern's place has had. IsForeign says that nothing is known of how the entry's text was made.
func (h *history) of(p *pattern) (_ Entry, isForeign bool, _ error) {
	entry, isKnown := h.places[p.place]
	previous, wasRendered := h.texts[p.place]
	if p.object >= 0 && h.survey.patterns[spot{p.object, namePath}] == nil && !p.place.isOfKind("Job", "Pod") && !strings.Contains(p.place.object(), "#") {
		live, isOriginal, err := h.Live(h.survey.base.objects[p.object])
		if err != nil {
			return entry, false, err
		}
		if live != nil && (isOriginal || !isKnown && !wasRendered) {
			if text := leavesOf(live)[p.path].text; text != "" && !entry.isWithin(text) {
				return Entry{Text: []byte(text), Former: entry.Former}, true, nil
			}
		}
	}
	if !isKnown && h.Previous.Ledger == nil {
		return Entry{Text: []byte(previous)}, true, nil
	}
	return entry, entry.IsLookedUp && len(entry.Slots) == 0, nil
}

func (e Entry) isWithin(text string) bool {
	return len(e.Slots) > 0 && !slices.ContainsFunc(e.Slots, func(s Slot) bool {
		return !strings.Contains(text, string(s.Text)) || s.IsWhole && strings.TrimSpace(string(s.Text)) != strings.TrimSpace(text)
	})
}

// retiring returns all that is known of the previous places. Without a ledger, any key of a Secret may have been generated.
func (h *history) retiring() map[Place]Entry {
	if h.Previous.Ledger != nil {
		return h.places
	}
	places := map[Place]Entry{}
	for place, text := range h.texts {
		object := slices.Index(h.survey.objectNames, place.object())
		_, path, _ := strings.Cut(string(place), ":")
		if place.isSecret() && strings.HasPrefix(path, "data.") && text != "" && len(text) <= maxGivenBytes && h.survey.base.leavesAt(object)[path].text == "" {
			places[place] = Entry{Text: []byte(text), IsLookedUp: true}
		}
	}
	return places
}
