package runstate

import (
	"context"
	"maps"
	"sync"
)

// Checks lets a wait or a step finish the checks that had something to write when Observe ran them. The next Observe
// then has the verdict of that second run. A nil *Checks stands for a caller that only looks.
type Checks struct {
	mu       sync.Mutex
	due      []func(context.Context)
	verdicts map[Check]error
}

// Check identifies the check of one component for one goal.
type Check struct {
	Component, Goal string
}

// PutOff asks for a check to be run again where it may write.
func (c *Checks) PutOff(check Check, run func(context.Context) error) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due = append(c.due, func(ctx context.Context) {
		verdict := run(ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.verdicts == nil {
			c.verdicts = map[Check]error{}
		}
		c.verdicts[check] = verdict
	})
}

// Verdicts returns the results of the checks that have been run again.
func (c *Checks) Verdicts() map[Check]error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.verdicts)
}

// CatchUp runs the checks that have been put off, and reports whether there were any.
func (c *Checks) CatchUp(ctx context.Context) bool {
	c.mu.Lock()
	due := c.due
	c.due = nil
	c.mu.Unlock()
	for _, run := range due {
		run(ctx)
	}
	return len(due) > 0
}
