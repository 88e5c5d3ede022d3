package generated

import (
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
	// InPreviousNamespace renders the chart for the namespace of Previous. It is nil if that is the same.
	InPreviousNamespace Templates
	// IsReplay says that Previous is of the same chart and values. Then even checksums stay, and nothing is renewed.
	IsReplay bool
	// Live returns the cluster's version of an object, or nil. IsOriginal says that this counts more than Previous.
	Live func(*unstructured.Unstructured) (_ *unstructured.Unstructured, isOriginal bool, _ error)
	// IsLookedUp reports whether the chart has looked up one of its objects.
	IsLookedUp func(*unstructured.Unstructured) bool
	// Given returns the texts that the chart has got from elsewhere, such as its values.
	Given func() []string
	// MayChange has the places that take a new value in place of a [RefusalError].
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

// RefusalError has the places whose value may be in use and cannot be kept, each with the cause.
type RefusalError map[Place]string

func (r RefusalError) Error() string {
	var causes []string
	for _, place := range slices.Sorted(maps.Keys(r)) {
		causes = append(causes, fmt.Sprintf("%q, since %s", place, r[place]))
	}
	return "a generated value that may be in use could change: " + strings.Join(causes, "; ")
}

// resolver gives one render its generated values.
type resolver struct {
	Input
	survey  *survey
	history *history
	stored  storedResults
	claims  []*claim
	// homes has the keys of Secrets by the text that they have had.
	homes map[string]Place
	// former has the slots that no hole of their place has now.
	former  map[Place][]Slot
	results map[callID]json.RawMessage
	// hasHole holds for a call that leads to a hole, and isPlaced for one that leads to more than an annotation.
	// isAnchored holds for one whose result a hole has shown before.
	hasHole, isPlaced, isAnchored map[callID]bool
	refusal                       RefusalError
}

// Render renders so that each place keeps its generated value. The error may be a [RefusalError], or [ErrAltered].
func Render(ctx context.Context, in Input, render Templates) (*Output, error) {
	s, err := newSurvey(ctx, render, in.Namespace)
	if err != nil {
		return &Output{Calls: storedCalls(s.base.calls)}, err
	}
	r := &resolver{
		Input: in, survey: s, history: newHistory(in, s), stored: byPosition(in.Previous.Calls), refusal: RefusalError{},
		homes: map[string]Place{}, former: map[Place][]Slot{}, results: map[callID]json.RawMessage{},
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

func storedCalls(calls []*call) []Call {
	stored := make([]Call, len(calls))
	for i, c := range calls {
		stored[i] = c.Call
	}
	return stored
}
