package generated

import (
	"bytes"
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxRetiredBytes bounds what is kept of the places that the chart does not have now.
	maxRetiredBytes = 256 << 10
	// maxGivenBytes leaves out a file that only has one of the values in it.
	maxGivenBytes = 4 << 10
)

// Ledger says what each place has had. It is stored, so its JSON must stay readable, and anyone may have written it.
type Ledger struct {
	Places map[Place]Entry `json:"places,omitempty"`
	// Unplaced has what format 1 has kept for a feature that was off. That format did not say for which place.
	Unplaced []Call `json:"unplaced,omitempty"`
}

// Entry is what one place has had.
type Entry struct {
	Slots []Slot `json:"slots,omitempty"`
	// Former are the slots of the parts of its text that the place does not have now.
	Former []Slot `json:"former,omitempty"`
	// Text is all of the place. It is set if the chart may generate later what it has now got from a lookup or its values.
	Text []byte `json:"text,omitempty"`
	// Given are the chart's values that are in Text.
	Given []string `json:"given,omitempty"`
	// IsLookedUp says that the chart looks up the place's object.
	IsLookedUp bool `json:"isLookedUp,omitempty"`
	// Retired counts the renders since the chart last had the place.
	Retired int `json:"retired,omitempty"`
}

// Slot is what a hole has had.
type Slot struct {
	Surroundings
	Text []byte `json:"text,omitempty"`
	// Results are those of the hole's calls.
	Results []Result `json:"results,omitempty"`
	// Rendered is what Results lead to, if Text is pinned in its stead.
	Rendered []byte `json:"rendered,omitempty"`
	// IsShown says that Text is a result as it is, and IsWhole that the place has nothing else.
	IsShown bool `json:"isShown,omitempty"`
	IsWhole bool `json:"isWhole,omitempty"`
}

// Secrets returns the generated texts that must not be shown. A nil ledger has none.
func (l *Ledger) Secrets() (texts []string) {
	for place, entry := range cmp.Or(l, &Ledger{}).Places {
		for _, slot := range entry.Slots {
			if !place.isRemark() && !slices.ContainsFunc(slot.Results, func(r Result) bool { return r.Function == "now" || r.Function == "randInt" }) {
				texts = append(texts, string(slot.Text))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// Disagree reports whether two renders have different passwords or keys for one purpose.
func Disagree(a, b Previous) bool {
	if a.Ledger == nil || b.Ledger == nil {
		// Format 1 can only tell whether the two have anything in common.
		theirs := byPosition(b.Calls)
		return slices.ContainsFunc(a.Calls, func(c Call) bool {
			return c.isLasting() && theirs[c.Function][c.Position] != nil &&
				!slices.ContainsFunc(b.Calls, func(other Call) bool { return bytes.Equal(c.Value, other.Value) })
		})
	}
	for place, entry := range a.Ledger.Places {
		for i, slot := range pair(surroundingsOf(entry.Slots), b.Ledger.Places[place].Slots, "") {
			if ours := entry.Slots[i]; slot != nil && !place.isPassing() && (ours.IsShown || ours.IsWhole && place.isSecret()) && !bytes.Equal(ours.Text, slot.Text) &&
				(ours.IsShown || !reflect.DeepEqual(ours.Results, slot.Results)) &&
				!slices.ContainsFunc(ours.Results, func(r Result) bool { return isRemadeOnChange(r.Function) }) {
				return true
			}
		}
	}
	return false
}

func surroundingsOf(slots []Slot) (all []Surroundings) {
	for _, slot := range slots {
		all = append(all, slot.Surroundings)
	}
	return all
}

// LookedUp returns the data that the release's Secret or ConfigMap has had, if the chart looks it up.
func (l *Ledger) LookedUp(kind, name string) map[string][]byte {
	data := map[string][]byte{}
	for place, entry := range cmp.Or(l, &Ledger{}).Places {
		if key, found := strings.CutPrefix(string(place), string(placeOf(kind+"/"+name, "data."))); found && entry.IsLookedUp {
			data[key] = entry.Text
		}
	}
	return data
}

// IsGenerated reports whether a key of the release's Secret or ConfigMap has a generated value now.
func (l *Ledger) IsGenerated(kind, name, key string) bool {
	entry := cmp.Or(l, &Ledger{}).Places[placeOf(kind+"/"+name, "data."+key)]
	return len(entry.Slots) > 0 && entry.Retired == 0
}

// addUngenerated notes the texts of a Secret or ConfigMap that the chart may generate later.
func (l *Ledger) addUngenerated(place Place, text leaf, isLookedUp bool, given []string, before Entry) {
	entry, isGenerated := l.Places[place]
	if place.isSecret() && len(text.text) <= maxGivenBytes {
		for _, value := range given {
			if value == text.text || len(value) >= minUnique && strings.Contains(text.text, value) && utf8.ValidString(value) {
				entry.Given = append(entry.Given, value)
			}
		}
	}
	if text.text == "" || !isLookedUp && entry.Given == nil {
		return
	}
	if entry.Text, entry.IsLookedUp = []byte(text.original), isLookedUp; !isGenerated {
		for _, slot := range slices.Concat(before.Slots, before.Former) {
			if strings.Contains(text.text, string(slot.Text)) {
				entry.Slots = append(entry.Slots, slot)
			} else if len(entry.Former) < maxFormerSlots {
				entry.Former = append(entry.Former, slot)
			}
		}
	}
	l.Places[place] = entry
}

// plainAndDecoded returns the texts, and what they stand for if they are base64. They are sorted, and none is empty.
func plainAndDecoded(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, text, fromBase64(text))
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(text string) bool { return text == "" })
}

// retire keeps what the chart does not have now, as while a feature is off. Past the limit, the oldest goes first.
func (l *Ledger) retire(before map[Place]Entry, age int) {
	room := maxRetiredBytes
	for _, place := range slices.SortedFunc(maps.Keys(before), func(a, b Place) int {
		return cmp.Or(cmp.Compare(before[a].Retired, before[b].Retired), cmp.Compare(a.rank(), b.rank()), cmp.Compare(a, b))
	}) {
		entry := before[place]
		if _, isCurrent := l.Places[place]; isCurrent || place.isPassing() {
			continue
		}
		if size := entry.size(); size <= room {
			entry.Retired = max(entry.Retired+age, 1)
			l.Places[place], room = entry, room-size
		}
	}
}

func (e Entry) size() int {
	size := len(e.Text)
	for _, slot := range slices.Concat(e.Slots, e.Former) {
		size += len(slot.Text)
		for _, result := range slot.Results {
			size += len(result.Value)
		}
	}
	return size
}

func (r *resolver) ledger(final *pass) *Ledger {
	l := &Ledger{Places: map[Place]Entry{}, Unplaced: slices.DeleteFunc(slices.Clone(r.history.unplaced), func(c Call) bool { return r.isUsed(c.Value) })}
	names, finalNames := r.survey.objectNames, namesOf(final.objects, r.Namespace)
	if len(finalNames) == len(names) {
		names = finalNames
	}
	for _, c := range r.claims {
		slot := Slot{Surroundings: c.surroundings, Text: []byte(c.text), IsShown: c.shown != nil, IsWhole: c.pattern.isWhole(c.hole)}
		if c.text != c.rendered {
			slot.Rendered, slot.IsShown = []byte(c.rendered), false
		}
		for _, one := range r.ownCalls(c) {
			slot.Results = append(slot.Results, cmp.Or(final.byID[one.id], &call{}).Result)
		}
		place := c.place()
		if c.pattern.object >= 0 {
			place = placeOf(names[c.pattern.object], c.pattern.path)
		}
		l.Places[place] = Entry{Slots: append(l.Places[place].Slots, slot), Former: r.former[c.place()]}
	}
	given := plainAndDecoded(r.Given())
	for i, name := range finalNames {
		if !Place(name).isOfKind("Secret", "ConfigMap") {
			continue
		}
		for path, text := range leavesOf(final.objects[i]) {
			if place := placeOf(name, path); strings.HasPrefix(path, "data.") {
				l.addUngenerated(place, text, r.IsLookedUp(final.objects[i]), given, r.history.places[place])
			}
		}
	}
	age := 1
	if r.IsReplay {
		age = 0
	}
	l.retire(r.history.retiring(), age)
	return l
}
