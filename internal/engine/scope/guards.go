package scope

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/gate"
)

// guards are the gates that every attempt has.
type guards struct{ a *Attempt }

// Admit implements [gate.Gate].
func (g guards) Admit(ctx context.Context, w gate.Write) error {
	if c := g.a.Component; c != nil {
		return c.definition.Reach.Admit(ctx, w)
	}
	return nil
}
