package bounded

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Calls knows the calls that have not returned. Those outlast a reconcile if they ignore their context, and could undo
// the work of a later one.
type Calls[Key comparable] struct {
	mu      sync.Mutex
	running map[Key]int
}

// Do is [Do] for a call that counts as running under key until the hook returns.
func (c *Calls[Key]) Do(ctx context.Context, key Key, timeout time.Duration, hook func(context.Context) error) error {
	c.add(key, 1)
	return Do(ctx, timeout, func(ctx context.Context) error {
		defer c.add(key, -1)
		return hook(ctx)
	})
}

// Check returns an error while a call is running under key.
func (c *Calls[Key]) Check(key Key) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[key] > 0 {
		return errStillRunning
	}
	return nil
}

var errStillRunning = errors.New("an earlier call has ignored its context, and not returned yet: restart the operator if it never does")

func (c *Calls[Key]) add(key Key, calls int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running == nil {
		c.running = map[Key]int{}
	}
	if c.running[key] += calls; c.running[key] == 0 {
		delete(c.running, key)
	}
}
