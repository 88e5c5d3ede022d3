package component

import (
	"context"

	"github.com/deploykit/deploykit/internal/errs"
)

// operation is a verb together with the goal that it leads to.
type operation struct {
	// act is nil for an operation that only waits.
	act  func(context.Context, Deployer) error
	goal Goal
	// check, if set, may refuse a component before anything is touched.
	check func(context.Context, Deployer) error
	// awaitAll also waits for the nodes that no other depends on.
	awaitAll bool
}

var (
	deploying  = operation{act: deploy, goal: Ready}
	destroying = operation{act: destroy, goal: Gone}
	migrating  = operation{act: migrate, goal: Migrated, check: checkMigrating}
)

func restoring(state *State) operation {
	return operation{
		goal: Ready,
		act:  func(ctx context.Context, c Deployer) error { return restore(ctx, c, state) },
		check: func(ctx context.Context, c Deployer) error {
			if err := checkMigration(ctx, c); err != nil {
				return err
			}
			return checkRestore(ctx, c, state)
		},
	}
}

func awaiting(goal Goal) operation { return operation{goal: goal, awaitAll: true} }

func checkMigrating(ctx context.Context, c Deployer) error {
	if err := checkMigration(ctx, c); err != nil {
		return err
	}
	return checkMigrate(ctx, c, true)
}

func checkMigration(_ context.Context, c Deployer) error {
	if isOff(c) {
		return nil
	}
	return checkMigratable(c)
}

// admit refuses a component on which the operation cannot run.
func (op operation) admit(ctx context.Context, c Deployer) error {
	if err := checkReachable(c); err != nil {
		return err
	}
	if !MayBlock(ctx) && op.act != nil && op.goal != hibernated {
		if err := checkObservable(c); err != nil {
			return err
		}
	}
	if op.check == nil {
		return nil
	}
	return errs.Catch(ctx, func() error { return op.check(ctx, c) })
}
