// Package dependants is the agreement by which a component that others depend on outlasts pruning and
// teardown, which know it only from the record.
package dependants

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Note is the key of a note that holds a label's name. The component stays while a ConfigMap in the scope's
// namespace has that label, whose value names the dependant. It is stored, so it must never change.
const Note = "deploykit.io/dependants"

// ErrRequired says that a component has been left alone for its dependants.
var ErrRequired = errors.New("other applications depend on it")

// Refusal returns [ErrRequired] with the dependants' names, or nil if there are none.
func Refusal(names []string) error {
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("%w: uninstall %s first, or set ForceUninstall", ErrRequired, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
}
