// Package remarks combines what is said about a component that is ready.
package remarks

import (
	"cmp"
	"strings"

	"github.com/deploykit/deploykit/component"
)

// Join adds the reason, message and warning of next to seen. A warning comes first.
func Join(seen, next component.Observation) component.Observation {
	first, second := seen, next
	if next.Warning && !seen.Warning {
		first, second = next, seen
	}
	seen.Reason, seen.Warning = cmp.Or(first.Reason, second.Reason), first.Warning
	seen.Message = strings.TrimPrefix(strings.TrimSuffix(first.Message+"; "+second.Message, "; "), "; ")
	return seen
}
