package generated

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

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
