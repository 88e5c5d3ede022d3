package component

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file calls each verb on any Deployer, with the default that holds where it lacks the ability.

const pollInterval = time.Second

var (
	errOnlyBlocks     = Terminal(errors.New("the component can only wait by blocking: implement component.Observer, or use the blocking verbs"))
	errForeignRestore = Terminal(errors.New("the component's Migrate or Restore has another signature than component.Migrator's: adapt it, as gardener.AsComponent does"))
)

// composite is a component made of others, whose abilities are those of its members.
type composite interface {
	members() []Deployer
}

// checkMembers runs check on each member of c, if c is a composite.
func checkMembers(c Deployer, check func(Deployer) error) error {
	if whole, ok := c.(composite); ok {
		for _, member := range whole.members() {
			if err := check(member); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkObservable refuses a component that a step could not ask whether it has reached a goal.
func checkObservable(c Deployer) error {
	own := overridesOf(c)
	for _, goal := range goals {
		if err := own.unobservable[goal]; err != nil {
			return err
		}
	}
	if own.observe {
		return checkInnerWaits(c)
	}
	if funcs, ok := c.(interface{ onlyBlocks() bool }); ok && funcs.onlyBlocks() {
		return errOnlyBlocks
	}
	switch c.(type) {
	case Observer:
		return checkMembers(c, checkObservable)
	case Waiter, MigrateWaiter:
		return errOnlyBlocks
	default:
		return nil
	}
}

// checkInnerWaits is checkObservable for a component for which a wrapper's Observe answers. That Observe cannot
// answer for the members that a graph or [OpWait] waits for in the middle of a verb.
func checkInnerWaits(c Deployer) error {
	if whole, ok := c.(interface{ awaitsMembers() bool }); ok && whole.awaitsMembers() {
		return checkMembers(c, checkObservable)
	}
	return checkMembers(c, checkInnerWaits)
}

func (*Graph) awaitsMembers() bool      { return true }
func (s *sequence) awaitsMembers() bool { return s.waitForEach }

// checkMigratable refuses to skip a component that plainly has something to migrate, such as Gardener's own.
func checkMigratable(c Deployer) error {
	if _, ok := c.(Migrator); ok {
		if err := checkRestorable(c); err != nil {
			return err
		}
		return checkMembers(c, checkMigratable)
	}
	value := reflect.ValueOf(c)
	if value.MethodByName("Restore").IsValid() || value.MethodByName("Migrate").IsValid() {
		return errForeignRestore
	}
	return nil
}

func deploy(ctx context.Context, c Deployer) error  { return c.Deploy(ctx) }
func destroy(ctx context.Context, c Deployer) error { return c.Destroy(ctx) }

func migrate(ctx context.Context, c Deployer) error {
	if migrator, ok := c.(Migrator); ok {
		return migrator.Migrate(ctx)
	}
	return checkMigratable(c)
}

func restore(ctx context.Context, c Deployer, state *State) error {
	migrator, ok := c.(Migrator)
	if ok && overridesOf(c).deployBy == nil {
		return migrator.Restore(ctx, state)
	}
	if err := checkMigratable(c); err != nil {
		return err
	}
	if ok {
		ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.Restoring = state })
	}
	return c.Deploy(ctx)
}

func observe(ctx context.Context, c Deployer, goal Goal) (Observation, error) {
	if err := overridesOf(c).unobservable[goal]; err != nil {
		return Observation{}, err
	}
	if observer, ok := c.(Observer); ok {
		return observer.Observe(ctx, goal)
	}
	if hasWait(c, goal) {
		return Observation{}, errOnlyBlocks
	}
	return Observation{Done: true}, nil
}

func hasWait(c Deployer, goal Goal) bool { return blockingWait(c, goal) != nil }

func blockingWait(c Deployer, goal Goal) func(context.Context) error {
	if waiter, ok := c.(Waiter); ok && goal == Ready {
		return waiter.Wait
	}
	if waiter, ok := c.(Waiter); ok && goal == Gone {
		return waiter.WaitCleanup
	}
	if waiter, ok := c.(MigrateWaiter); ok && goal == Migrated {
		return waiter.WaitMigrate
	}
	return nil
}

// block calls a blocking wait, during which the node holds no slot of its graph.
func block(ctx context.Context, wait func(context.Context) error) error {
	ctx, resume := runstate.WithoutSlot(ctx)
	defer resume()
	return errs.Catch(ctx, func() error { return wait(ctx) })
}

func poll(ctx context.Context, c Deployer, goal Goal) error {
	return repeatWhilePending(ctx, func() error { return pendingUnlessDone(check(ctx, c, goal)) })
}

func repeatWhilePending(ctx context.Context, try func() error) error {
	for {
		err := try()
		pending, ok := AsPending(err)
		if !ok || !MayBlock(ctx) {
			return err
		}
		if !sleep(ctx, cmp.Or(pending.RetryAfter, pollInterval)) {
			return &TimeoutError{Last: pending.Observation, Err: ctx.Err()}
		}
	}
}

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	defer runstate.Yield(ctx)()
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func export(ctx context.Context, c Deployer, state *State) error {
	if exporter, ok := c.(Exporter); ok {
		return exporter.Export(ctx, state)
	}
	return nil
}

// checkPassive trusts a component that cannot be observed: its caller has waited for it.
func checkPassive(ctx context.Context, c Deployer) error {
	seen, err := observe(ctx, c, Migrated)
	switch {
	case errors.Is(err, errOnlyBlocks):
		return nil
	case err == nil && !seen.Done:
		return fmt.Errorf("the component is not passive yet, so call Migrate and WaitMigrate first: %s", seen)
	default:
		return err
	}
}

func checkRestore(ctx context.Context, c Deployer, state *State) error {
	if err := checkRestorable(c); err != nil {
		return err
	}
	if checker, ok := c.(RestoreChecker); ok {
		return checker.CheckRestore(runstate.WithDryRun(ctx), state)
	}
	return nil
}

func plan(ctx context.Context, c Deployer) (Plan, error) {
	own := overridesOf(c)
	planner, ok := c.(Planner)
	if !ok || own.unreachable != nil {
		return Plan{{Action: Unknown}}, own.unreachable
	}
	changes, err := planner.Plan(dryRun(ctx))
	return withUnknownIf(own.unplannedDeploy, changes), err
}

func planDestroy(ctx context.Context, c Deployer) (Plan, error) {
	own := overridesOf(c)
	planner, ok := c.(DestroyPlanner)
	if !ok || own.unreachable != nil {
		return Plan{{Action: Unknown}}, own.unreachable
	}
	changes, err := planner.PlanDestroy(dryRun(ctx))
	return withUnknownIf(own.unplannedDestroy, changes), err
}

// withUnknownIf adds a change that stands for what a wrapper's own verb does.
func withUnknownIf(unplanned bool, changes Plan) Plan {
	unknown := Change{Action: Unknown}
	if !unplanned || slices.Contains(changes, unknown) {
		return changes
	}
	return append(slices.Clip(changes), unknown)
}

func permissions(ctx context.Context, c Deployer) (Permissions, error) {
	if lister, ok := c.(PermissionLister); ok {
		return lister.Permissions(dryRun(ctx))
	}
	return nil, nil
}

// isNil also sees a nil pointer inside the interface, which is what an optional component usually is.
func isNil(c Deployer) bool {
	value := reflect.ValueOf(c)
	return c == nil || value.Kind() == reflect.Pointer && value.IsNil()
}
