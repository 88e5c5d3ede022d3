package secret

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/deploykit/deploykit/internal/errs"
)

// runningHooks has the identity of each component whose hook has not returned. It outlasts a reconcile, as a hook that
// ignores its context does. No further hook starts meanwhile, since the late one could undo its work.
var runningHooks sync.Map

var errHookRuns = errors.New("an earlier call has ignored its context, and not returned yet: restart the operator if it never does")

// callHook returns after the timeout at the latest. The hook gets values of its own, which it may keep or wipe.
func (c *Secret) callHook(ctx context.Context, hook Hook, change *Change) error {
	identity, timeout := c.Identity(), cmp.Or(c.values.Rotation.Timeout, defaultHookTimeout)
	if _, isRunning := runningHooks.LoadOrStore(identity, true); isRunning {
		return errHookRuns
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut(timeout))
	defer cancel()
	result, own := make(chan error, 1), decodeChange(change.encode())
	go func() {
		err := errs.Catch(ctx, func() error { return hook(ctx, *own) })
		runningHooks.Delete(identity)
		result <- err
	}()
	select {
	case err := <-result:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func timedOut(timeout time.Duration) error {
	return fmt.Errorf("it has taken longer than Rotation.Timeout, which is %s", timeout)
}
