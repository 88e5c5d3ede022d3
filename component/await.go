package component

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// await waits for goal or, where ctx forbids blocking, looks once.
func await(ctx context.Context, c Deployer, goal Goal) error {
	if !hasWait(c, goal) || !MayBlock(ctx) {
		return poll(ctx, c, goal)
	}
	wait, rule := blockingWait(c, goal), overridesOf(c).waits[goal]
	observer, isObserver := c.(Observer)
	if rule == byWait || !isObserver {
		return block(ctx, wait)
	}
	look := func() error { return pendingUnlessDone(observer.Observe(ctx, goal)) }
	if rule == byObserve {
		return block(ctx, func(ctx context.Context) error { return pollDuring(ctx, wait, look) })
	}
	if err := block(ctx, wait); err != nil {
		return err
	}
	if err := repeatWhilePending(ctx, look); !errors.Is(err, errOnlyBlocks) {
		return err
	}
	return nil
}

// pollDuring repeats look until it is no longer pending. Meanwhile wait runs, because a wait may do work that a
// look must not do, and has the component's timeout. The error of wait counts only if look is still pending then.
func pollDuring(ctx context.Context, wait func(context.Context) error, look func() error) error {
	err := look()
	if errors.Is(err, errOnlyBlocks) {
		return wait(ctx)
	}
	if !isPending(err) {
		return err
	}

	var waiting sync.WaitGroup
	defer waiting.Wait()
	waitCtx, stop := context.WithCancel(ctx)
	defer stop()
	waited := make(chan error, 1)
	waiting.Go(func() { waited <- errs.Catch(waitCtx, func() error { return wait(waitCtx) }) })

	for waitErr := error(nil); isPending(err); err = look() {
		if waitErr != nil {
			return waitErr
		}
		pending, _ := AsPending(err)
		select {
		case waitErr = <-waited:
		case <-time.After(cmp.Or(pending.RetryAfter, pollInterval)):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return &TimeoutError{Last: pending.Observation, Err: ctx.Err()}
		}
	}
	return err
}

func pendingUnlessDone(seen Observation, err error) error {
	if err == nil && !seen.Done {
		return &PendingError{seen}
	}
	return err
}

// check is observe for a step or a wait. It does the writes that Observe has put off, since a step may be an owner's last.
func check(ctx context.Context, c Deployer, goal Goal) (Observation, error) {
	if !runstate.MayWrite(ctx) {
		return observe(ctx, c, goal)
	}
	checks := &runstate.Checks{}
	observing := runstate.WithPosition(ctx, func(p *runstate.Position) { p.Checks = checks })
	for {
		if seen, err := observe(observing, c, goal); !checks.CatchUp(ctx) {
			return seen, err
		}
	}
}
