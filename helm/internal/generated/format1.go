package generated

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// This file finds the places of the results that format 1 has stored, which has only their positions.

// maxTrials bounds the passes for that. A value that is not found is pinned.
const maxTrials = 32

// storedIn returns the one stored result that a text has in it, or "".
func (h *history) storedIn(text string) string {
	i := only(h.Previous.Calls, func(c Call) bool { return len(c.Texts()[""]) >= minUnique && strings.Contains(text, c.Texts()[""]) })
	if i < 0 {
		return ""
	}
	return h.Previous.Calls[i].Texts()[""]
}

// tryFormat1 renders with each result in its old position, and then with each that no place shows in all positions.
func (h *history) tryFormat1() {
	try := func(result func(*call) json.RawMessage) {
		p, err := run(h.survey.render, h.survey.base.sharesIncluded, func(c *call) (json.RawMessage, error) {
			if value := result(c); c.canReturn(value) {
				return value, nil
			}
			return madeUp(c, false)
		})
		if err == nil {
			h.trials = append(h.trials, p)
		}
	}
	try(byPosition(h.Previous.Calls).of)
	unplaced := slices.DeleteFunc(slices.Clone(h.unplaced), func(c Call) bool { return c.Texts()[""] == "" })
	for _, old := range unplaced[:min(len(unplaced), maxTrials)] {
		try(func(c *call) json.RawMessage {
			if c.Function != old.Function {
				return nil
			}
			return old.Value
		})
	}
}

// resultsOf returns the results that format 1 has stored for a hole's calls, if a trial has led to the same text.
func (h *history) resultsOf(p *pattern, calls []*call, text string) []Result {
	for i, trial := range h.trials {
		isReproduced := text != "" && strings.Contains(trial.leavesAt(p.object)[p.path].text, text)
		if !isReproduced && (i > 0 || !p.place.isRemark()) {
			continue
		}
		var results []Result
		for _, c := range calls {
			same := trial.byID[c.id]
			if same != nil && slices.ContainsFunc(h.Previous.Calls, func(old Call) bool { return bytes.Equal(old.Value, same.Value) }) {
				results = append(results, same.Result)
			}
		}
		if len(results) == len(calls) {
			return results
		}
	}
	return nil
}

func (h *history) findUnplaced() []Call {
	if h.Previous.Ledger != nil {
		return h.Previous.Ledger.Unplaced
	}
	return slices.DeleteFunc(slices.Clone(h.Previous.Calls), func(c Call) bool {
		if slices.Contains(certificateFunctions, c.Function) {
			return false // No object may show a CA's key, while a lookup keeps its certificate.
		}
		text := c.Texts()[""]
		if len(text) < minUnique || !c.isLasting() {
			return true
		}
		for _, old := range h.texts {
			if strings.Contains(strings.ToLower(withPlainPEM(old)), strings.ToLower(withoutLastNewline(text))) || strings.Contains(old, toBase64(text)) || old == fromBase64(text) && old != "" {
				return true
			}
		}
		return false
	})
}
