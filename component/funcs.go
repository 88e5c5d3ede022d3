package component

import (
	"context"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Funcs makes a component of functions. A verb whose function is nil does nothing, except that
// Restore then deploys, and that the waits poll ObserveFunc, once a second unless it asks otherwise.
// A panic in a function becomes an error.
type Funcs struct {
	DeployFunc, DestroyFunc, MigrateFunc       func(context.Context) error
	WaitFunc, WaitCleanupFunc, WaitMigrateFunc func(context.Context) error
	RestoreFunc, ExportFunc                    func(context.Context, *State) error
	// ObserveFunc is needed for a step if any of the wait functions is set.
	ObserveFunc func(context.Context, Goal) (Observation, error)
	// HibernateFunc is as [Hibernator] describes it.
	HibernateFunc func(context.Context) error
}

// Deploy calls DeployFunc.
func (f Funcs) Deploy(ctx context.Context) error {
	return runstate.DeployOrRestore(ctx, func(ctx context.Context) error { return callIfSet(ctx, f.DeployFunc) }, f.Restore)
}

// Destroy calls DestroyFunc.
func (f Funcs) Destroy(ctx context.Context) error { return callIfSet(ctx, f.DestroyFunc) }

// Migrate calls MigrateFunc.
func (f Funcs) Migrate(ctx context.Context) error { return callIfSet(ctx, f.MigrateFunc) }

// Wait calls WaitFunc.
func (f Funcs) Wait(ctx context.Context) error { return f.wait(ctx, Ready) }

// WaitCleanup calls WaitCleanupFunc.
func (f Funcs) WaitCleanup(ctx context.Context) error { return f.wait(ctx, Gone) }

// WaitMigrate calls WaitMigrateFunc.
func (f Funcs) WaitMigrate(ctx context.Context) error { return f.wait(ctx, Migrated) }

// Restore calls RestoreFunc.
func (f Funcs) Restore(ctx context.Context, state *State) error {
	if f.RestoreFunc == nil {
		return callIfSet(ctx, f.DeployFunc)
	}
	return errs.Catch(ctx, func() error { return f.RestoreFunc(ctx, state) })
}

// Export calls ExportFunc.
func (f Funcs) Export(ctx context.Context, state *State) error {
	if f.ExportFunc == nil {
		return nil
	}
	return errs.Catch(ctx, func() error { return f.ExportFunc(ctx, state) })
}

// Observe calls ObserveFunc.
func (f Funcs) Observe(ctx context.Context, goal Goal) (seen Observation, err error) {
	switch {
	case f.ObserveFunc != nil:
		err = errs.Catch(ctx, func() error {
			seen, err = f.ObserveFunc(ctx, goal)
			return err
		})
		return seen, err
	case f.waitFunc(goal) != nil:
		return Observation{}, errOnlyBlocks
	default:
		return Observation{Done: true}, nil
	}
}

func (f Funcs) wait(ctx context.Context, goal Goal) error {
	if wait := f.waitFunc(goal); wait != nil && MayBlock(ctx) {
		return block(ctx, wait)
	}
	return poll(ctx, f, goal)
}

func (f Funcs) waitFunc(goal Goal) func(context.Context) error {
	switch goal {
	case Gone:
		return f.WaitCleanupFunc
	case Migrated:
		return f.WaitMigrateFunc
	default:
		return f.WaitFunc
	}
}

func (f Funcs) onlyBlocks() bool {
	return f.ObserveFunc == nil && (f.WaitFunc != nil || f.WaitCleanupFunc != nil || f.WaitMigrateFunc != nil)
}

func callIfSet(ctx context.Context, verb func(context.Context) error) error {
	if verb == nil {
		return nil
	}
	return errs.Catch(ctx, func() error { return verb(ctx) })
}
