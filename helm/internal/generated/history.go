package generated

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// history answers what a place has had.
type history struct {
	Input
	survey *survey
	places map[Place]Entry
	// texts are those of the previous objects.
	texts map[Place]string
	// trials are passes with the results that format 1 has stored.
	trials []*pass
}

func newHistory(in Input, s *survey) *history {
	h := &history{Input: in, survey: s, texts: map[Place]string{}}
	h.places = cmp.Or(in.Previous.Ledger, &Ledger{}).movedTo(in.Previous.Namespace, in.Namespace)
	objects := make([]string, len(in.Previous.Objects))
	for i, obj := range in.Previous.Objects {
		objects[i] = h.nameOf(obj)
	}
	for i, name := range numbered(objects) {
		for path, l := range leavesOf(in.Previous.Objects[i]) {
			place := placeOf(name, path)
			h.texts[place] = l.text
			for _, moved := range renamed(place, in.Previous.Namespace, in.Namespace) {
				h.texts[moved] = cmp.Or(h.texts[moved], l.text)
			}
		}
	}
	if in.Previous.Ledger == nil && len(in.Previous.Calls) > 0 && len(s.patterns) > 0 {
		h.tryFormat1()
	}
	return h
}

// nameOf finds the object of the survey that a previous one with a generated name has become.
func (h *history) nameOf(old *unstructured.Unstructured) string {
	name := objectName(old, old.GetName(), h.Previous.Namespace)
	if slices.Contains(h.survey.objectNames, name) {
		return name
	}
	for i, obj := range h.survey.base.objects {
		p := h.survey.patterns[spot{i, namePath}]
		if p != nil && obj.GetKind() == old.GetKind() && p.cut(old.GetName(), nil) != nil && !slices.Contains(p.learn(old.GetName()), "") {
			return objectName(obj, p.masked(), h.Namespace)
		}
	}
	return name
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
				return Entry{Text: []byte(text)}, true, nil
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
		return !bytes.Contains([]byte(text), s.Text) || s.IsWhole && string(s.Text) != text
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
