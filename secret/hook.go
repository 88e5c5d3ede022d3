package secret

import (
	"context"

	"github.com/deploykit/deploykit/internal/bounded"
)

// hookCalls goes by the identity of the component.
var hookCalls bounded.Calls[string]

// callHook gives the hook values of its own, which it may keep or wipe.
func (c *Secret) callHook(ctx context.Context, hook Hook, change *Change) error {
	if err := hookCalls.Check(c.Identity()); err != nil {
		return err
	}
	own := decodeChange(change.encode())
	return hookCalls.Do(ctx, c.Identity(), c.values.Rotation.Timeout, func(ctx context.Context) error { return hook(ctx, *own) })
}
