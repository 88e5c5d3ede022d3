package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// ErrOutOfReach refuses an object outside the namespaces of its component.
var ErrOutOfReach = errors.New("the object is out of the component's reach")

// Reach says where a component's objects may be. The zero value allows any place.
type Reach struct {
	Namespaces []string
	// Option names what the author can set to allow more.
	Option string
}

// Check returns a terminal error for an object outside the namespaces.
func (r Reach) Check(ref object.Ref) error {
	if r.Namespaces == nil || ref.Namespace != "" && slices.Contains(r.Namespaces, ref.Namespace) {
		return nil
	}
	err := fmt.Errorf("%w, which is the namespace %s", ErrOutOfReach, strings.Join(slices.Compact(slices.Clone(r.Namespaces)), " and "))
	if r.Option != "" {
		err = fmt.Errorf("%w: set %s to allow the object", err, r.Option)
	}
	return component.Terminal(err)
}

// Admit implements [gate.Gate]. A component may still give up an object that it has deployed with a wider reach.
func (r Reach) Admit(_ context.Context, w gate.Write) error {
	if w.Live != nil && w.Identity.Owns(w.Live) && (w.Action == component.Deleted || w.Removal != 0) {
		return nil
	}
	return r.Check(w.Ref)
}
