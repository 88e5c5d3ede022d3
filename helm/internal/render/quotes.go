package render

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/internal/engine/redact"
)

// minQuotedLength is the length from which a quoted piece of a value is hidden.
const minQuotedLength = 4

var (
	quotedText = regexp.MustCompile("'[^'\n]*'|\"[^\"\n]*\"|`[^`\n]*`")
	// placeInChart is a template's file, a path in a template, or a path in the values.
	placeInChart = regexp.MustCompile(`[\w./-]+\.(yaml|yml|tpl|txt|json)\b|<\.[\w.]+>|at '/[\w./-]*'`)
)

// withoutInputs hides all values in the error of a render, since it is not known yet which are meant for a Secret.
func withoutInputs(err error, values map[string]any, calls []generated.Call) error {
	message, texts := err.Error(), TextsIn(Normalize(values))
	for _, c := range calls {
		texts = slices.AppendSeq(texts, maps.Values(c.Texts()))
	}
	// A parser quotes only the piece of a value that it has stumbled over.
	inputs := texts[:len(texts):len(texts)]
	for _, quoted := range quotedText.FindAllString(message, -1) {
		piece := strings.TrimSuffix(quoted[1:len(quoted)-1], "...")
		if len(piece) >= minQuotedLength && slices.ContainsFunc(inputs, func(text string) bool { return strings.Contains(text, piece) }) {
			texts = append(texts, piece)
		}
	}
	hider := redact.Redactor{Public: func() []string { return placeInChart.FindAllString(message, -1) }}
	hider.AddLater(func() []string { return texts })
	if clean := hider.Text(message); clean != message {
		return errors.New(clean)
	}
	return err
}
