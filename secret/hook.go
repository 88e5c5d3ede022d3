package secret

import (
	"context"
	"errors"
	"sync"

	"github.com/deploykit/deploykit/internal/bounded"
)

// runningHooks has the identity of each component whose hook has not returned. It outlasts a reconcile, as a hook that
// ignores its context does. No further hook starts meanwhile, since the late one could undo its work.
var runningHooks sync.Map

var errHookRuns = errors.New("an earlier call has ignored its context, and not returned yet: restart the operator if it never does")

// callHook returns after the timeout at the latest. The hook gets values of its own, which it may keep or wipe.
func (c *Secret) callHook(ctx context.Context, hook Hook, change *Change) error {
	identity, own := c.Identity(), decodeChange(change.encode())
	if _, isRunning := runningHooks.LoadOrStore(identity, true); isRunning {
		return errHookRuns
	}
	return bounded.Do(ctx, c.values.Rotation.Timeout, func(ctx context.Context) error {
		defer runningHooks.Delete(identity)
		return hook(ctx, *own)
	})
}
