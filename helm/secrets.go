package helm

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/redact"
)

// This file finds the texts of a revision that must stay out of errors, status and plans.

const (
	// A shorter text could be within another by chance.
	minEmbeddedLength = 6
	// A longer text is hidden only by the process that has rendered the chart.
	maxStoredTextBytes = 4 << 10
)

// secretTexts returns what the revision's Secrets hold, and what it has generated and looked up. Those Secrets may not
// exist yet when a hook fails.
func (r *revision) secretTexts() []string {
	return slices.Concat(r.ownSecretValues(), r.lookedUp, r.embedded, r.generatedTexts())
}

// generatedTexts leaves out the pieces of a value that is made of many calls.
func (r *revision) generatedTexts() []string {
	texts := r.Ledger.Secrets()
	for _, c := range r.Generated {
		texts = slices.AppendSeq(texts, maps.Values(c.Texts()))
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return len(text) <= generated.MaxPiece })
}

func (r *revision) ownSecretValues() (texts []string) {
	for _, obj := range slices.Concat(r.AllObjects(), r.Leftovers) {
		if obj.GroupVersionKind().GroupKind() == object.Secret {
			texts = append(texts, redact.ValuesOf(obj)...)
		}
	}
	return texts
}

// findEmbedded returns the values that end up in a Secret, and what the objects have of the Secrets that were looked
// up. The objects have these texts anyway, so the chart's Secret gives nothing away by listing them.
func (r *revision) findEmbedded(values map[string]any) []string {
	inSecrets := r.ownSecretValues()
	inObjects := slices.Clone(inSecrets)
	for _, obj := range r.AllObjects() {
		inObjects = append(inObjects, render.TextsIn(obj.Object)...)
	}
	found := slices.Concat(thoseWithin(render.TextsIn(render.Normalize(values)), inSecrets), thoseWithin(r.lookedUp, inObjects))
	slices.Sort(found)
	return slices.Compact(found)
}

// withHiddenTexts adds to texts those that the data of a chart's Secret lists.
func withHiddenTexts(texts []string, data map[string][]byte) []string {
	for key, text := range data {
		if strings.HasPrefix(key, hiddenPrefix) {
			texts = append(texts, string(text))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

func thoseWithin(candidates, texts []string) (found []string) {
	for _, candidate := range candidates {
		encoded := base64.StdEncoding.EncodeToString([]byte(candidate))
		if candidate != "" && len(candidate) <= maxStoredTextBytes && slices.ContainsFunc(texts, func(text string) bool {
			return text == candidate || len(candidate) >= minEmbeddedLength && (strings.Contains(text, candidate) || strings.Contains(text, encoded))
		}) {
			found = append(found, candidate)
		}
	}
	return found
}
