package generated

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Templates renders a chart with these functions. It returns new objects, in an order that their names do not affect.
type Templates func(template.FuncMap) ([]*unstructured.Unstructured, error)

// Previous is the render before. It has no Ledger if it is of format 1, and no Calls either if it is Helm's.
type Previous struct {
	Namespace string
	Objects   []*unstructured.Unstructured
	Calls     []Call
	Ledger    *Ledger
}

// Input is what the generated values of a render depend on.
type Input struct {
	Namespace string
	Now       time.Time
	Previous  Previous
	// IsReplay says that Previous is of the same chart and values. Then even checksums stay, and nothing is renewed.
	IsReplay bool
	// Live returns the cluster's version of an object, or nil. IsOriginal says that this counts more than Previous.
	Live func(*unstructured.Unstructured) (_ *unstructured.Unstructured, isOriginal bool, _ error)
	// IsLookedUp reports whether the chart has looked up one of its objects.
	IsLookedUp func(*unstructured.Unstructured) bool
	// Given returns the texts that the chart has got from its values, and from lookups of Secrets.
	Given func() []string
	// MayChange has the places that take a new value in place of a [Refusal].
	MayChange []string
}

// Output is a render with its generated values. With an error it has only Calls.
type Output struct {
	Objects []*unstructured.Unstructured
	Calls   []Call
	Ledger  *Ledger
	// Renewal is when the first of the generated certificates is due, or zero.
	Renewal time.Time
}

// Refusal has the places whose value may be in use and cannot be kept, each with the cause.
type Refusal map[Place]string

func (r Refusal) Error() string {
	var causes []string
	for _, place := range slices.Sorted(maps.Keys(r)) {
		causes = append(causes, fmt.Sprintf("%q, since %s", place, r[place]))
	}
	return "a generated value that may be in use could change: " + strings.Join(causes, "; ")
}

// Replay renders with the results that the same calls have had. It returns nil unless that gives the previous objects.
// It takes one pass, where [Render] takes several.
func Replay(in Input, render Templates, isPrevious func([]*unstructured.Unstructured) bool) (*Output, error) {
	stored := byPosition(in.Previous.Calls)
	p, err := run(render, false, func(c *call) (json.RawMessage, error) {
		if value := stored.of(c); value != nil {
			return value, nil
		}
		return nil, fmt.Errorf("%s has no stored result", c.Function)
	})
	if err != nil || !isPrevious(p.objects) {
		return nil, nil //nolint:nilerr // Render reports it.
	}
	for _, obj := range p.objects {
		if len(p.calls) == 0 || Place(obj.GetKind()).isPassing() {
			continue
		}
		if live, isOriginal, err := in.Live(obj); err != nil || live != nil && isOriginal && differsInText(obj, live) {
			return nil, err
		}
	}
	return &Output{Objects: p.objects, Calls: in.Previous.Calls, Ledger: in.Previous.Ledger, Renewal: renewalOf(p.calls, nil)}, checkPlausible(render, p, in.Previous.Calls)
}

func differsInText(obj, live *unstructured.Unstructured) bool {
	theirs := leavesOf(live)
	for path, l := range leavesOf(obj) {
		if other, found := theirs[path]; found && other.text != l.text {
			return true
		}
	}
	return false
}

// resolver gives one render its generated values.
type resolver struct {
	Input
	survey  *survey
	history *history
	stored  storedResults
	claims  []*claim
	// homes has the keys of Secrets by the text that they have had.
	homes   map[string]Place
	results map[callID]json.RawMessage
	// hasHole holds for a call that leads to a hole, and isPlaced for one that leads to more than an annotation.
	// isAnchored holds for one whose result a hole has shown before.
	hasHole, isPlaced, isAnchored map[callID]bool
	refusal                       Refusal
}

// Render renders so that each place keeps its generated value. The error may be a [Refusal], or [ErrAltered].
func Render(ctx context.Context, in Input, render Templates) (*Output, error) {
	s, err := newSurvey(ctx, render, in.Namespace)
	if err != nil {
		return &Output{Calls: storedCalls(s.base.calls)}, err
	}
	r := &resolver{
		Input: in, survey: s, history: newHistory(in, s), stored: byPosition(in.Previous.Calls), refusal: Refusal{},
		homes: map[string]Place{}, results: map[callID]json.RawMessage{},
		hasHole: map[callID]bool{}, isPlaced: map[callID]bool{}, isAnchored: map[callID]bool{},
	}
	byPattern, err := r.findClaims()
	if err != nil {
		return &Output{}, err
	}
	r.assign()
	final := s.base
	if len(s.base.calls) > 0 {
		final, err = r.renderFinal()
	}
	out := &Output{Calls: storedCalls(final.calls)}
	if err == nil {
		err = checkPlausible(render, final, r.recalled(out.Calls))
	}
	if err != nil {
		return out, err
	}
	if r.verify(final, byPattern); len(r.refusal) > 0 {
		return out, r.refusal
	}
	out.Objects, out.Ledger, out.Renewal = final.objects, r.ledger(final), renewalOf(final.calls, r.hasHole)
	return out, nil
}

func (r *resolver) findClaims() (byPattern [][]*claim, _ error) {
	for place, entry := range r.history.places {
		if len(entry.Slots) == 1 && entry.Slots[0].IsWhole && place.isSecret() {
			r.homes[string(entry.Slots[0].Text)] = max(r.homes[string(entry.Slots[0].Text)], place)
		}
	}
	for _, p := range r.survey.sorted() {
		claims, err := r.claimsOf(p)
		if err != nil {
			return nil, err
		}
		byPattern, r.claims = append(byPattern, claims), append(r.claims, claims...)
	}
	for _, c := range r.claims {
		if c.old != nil && c.isHome() {
			r.homes[string(c.old.Text)] = c.place()
		}
		for _, one := range c.calls {
			r.hasHole[one.id], r.isPlaced[one.id] = true, r.isPlaced[one.id] || !c.place().isRemark()
		}
	}
	return byPattern, nil
}

func (r *resolver) verify(final *pass, byPattern [][]*claim) {
	isCut := make([]bool, len(byPattern))
	for i, claims := range byPattern {
		isCut[i] = read(final, claims)
	}
	for _, c := range r.claims {
		if c.old != nil {
			r.keep(c)
		}
	}
	r.spreadPins()
	r.checkNew(final)
	for i, claims := range byPattern {
		r.pin(final, claims, isCut[i])
	}
}

func (r *resolver) refuse(c *claim, cause string) {
	if !slices.Contains(r.MayChange, string(c.place())) {
		r.refusal[c.place()] = cause
	}
}

func (r *resolver) isUsed(value json.RawMessage) bool {
	for _, result := range r.results {
		if string(result) == string(value) {
			return true
		}
	}
	return false
}

// recalled returns the calls whose results this process has not generated just now.
func (r *resolver) recalled(calls []Call) []Call {
	old := map[string]bool{}
	for _, c := range r.Previous.Calls {
		old[string(c.Value)] = true
	}
	for _, value := range r.results {
		old[string(value)] = true
	}
	return slices.DeleteFunc(slices.Clone(calls), func(c Call) bool {
		return !old[string(c.Value)] && !slices.Contains(certificateFunctions, c.Function)
	})
}

func (r *resolver) ledger(final *pass) *Ledger {
	l := &Ledger{Places: map[Place]Entry{}, Unplaced: slices.DeleteFunc(slices.Clone(r.history.unplaced()), func(c Call) bool { return r.isUsed(c.Value) })}
	for _, c := range r.claims {
		slot := Slot{Surroundings: c.surroundings, Text: []byte(c.text), IsShown: c.shown != nil, IsWhole: c.pattern.isWhole(c.hole)}
		if c.text != c.rendered {
			slot.Rendered, slot.IsShown = []byte(c.rendered), false
		}
		for _, one := range r.ownCalls(c) {
			slot.Results = append(slot.Results, cmp.Or(final.byID[one.id], &call{}).Result)
		}
		l.Places[c.place()] = Entry{Slots: append(l.Places[c.place()].Slots, slot)}
	}
	given := r.Given()
	for i, obj := range final.objects {
		if len(final.objects) != len(r.survey.objectNames) || !Place(obj.GetKind()).isOfKind("Secret", "ConfigMap") {
			continue
		}
		for path, text := range leavesOf(obj) {
			if place := placeOf(r.survey.objectNames[i], path); strings.HasPrefix(path, "data.") {
				l.addUngenerated(place, text.text, r.IsLookedUp(obj), given, r.history.places[place])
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

func storedCalls(calls []*call) []Call {
	stored := make([]Call, len(calls))
	for i, c := range calls {
		stored[i] = c.Call
	}
	return stored
}

// renewalOf counts the calls that hasHole has, or all for nil. A certificate without a lifetime cannot be helped.
func renewalOf(calls []*call, hasHole map[callID]bool) (first time.Time) {
	for _, c := range calls {
		parsed := parseCertificate(certificateIn(c.Value).Cert)
		if parsed != nil && (hasHole == nil || hasHole[c.id]) && parsed.NotAfter.After(parsed.NotBefore) && (first.IsZero() || Renewal(parsed).Before(first)) {
			first = Renewal(parsed)
		}
	}
	return first
}
