package component

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// OpWait returns a component whose verbs run on each of the components in turn, and wait for it before
// going on. All combinators skip nil components, and pass the optional interfaces through.
func OpWait(components ...Deployer) DeployMigrateWaiter {
	return &sequence{all: withoutNil(components), waitForEach: true}
}

// OpDestroy returns a component whose Deploy destroys the components. Its waits return at once.
func OpDestroy(components ...Deployer) DeployMigrateWaiter {
	return &sequence{all: withoutNil(components), off: true, neverWait: true}
}

// OpDestroyAndWait returns a component whose Deploy destroys the components, and whose Wait waits until
// they are gone.
func OpDestroyAndWait(components ...Deployer) DeployMigrateWaiter {
	return &sequence{all: withoutNil(components), off: true}
}

// NoOp returns a component that does nothing.
func NoOp() DeployMigrateWaiter { return &sequence{} }

// When switches c on or off. Switched off, it is destroyed by every verb, and is ready once it is gone. What its
// policy keeps, such as backups, stays, and its generated values travel in a migration. Switched on, it gets the verbs
// that it lacks: waits and Migrate do nothing, and Restore deploys.
func When(on bool, c Deployer) DeployMigrateWaiter {
	if on {
		return &sequence{all: withoutNil([]Deployer{c})}
	}
	return &sequence{all: withoutNil([]Deployer{c}), off: true, keepsData: true}
}

func withoutNil(components []Deployer) []Deployer {
	return slices.DeleteFunc(slices.Clone(components), isNil)
}

// sequence runs each verb on its components in turn, and stops at the first error.
type sequence struct {
	all                         []Deployer
	off, waitForEach, neverWait bool
	// keepsData is set by [When], which does not ask for data to go.
	keepsData bool
}

func (s *sequence) mode(ctx context.Context) context.Context {
	if !s.keepsData {
		return ctx
	}
	return switchedOff(ctx)
}

func isOff(c Deployer) bool {
	s, ok := find[*sequence](c)
	return ok && s.off
}

func (s *sequence) members() []Deployer { return s.all }

func (s *sequence) Deploy(ctx context.Context) error {
	return runstate.DeployOrRestore(ctx, func(ctx context.Context) error { return s.act(ctx, deploying) }, s.Restore)
}

func (s *sequence) Destroy(ctx context.Context) error { return s.act(ctx, destroying) }
func (s *sequence) Migrate(ctx context.Context) error { return s.act(ctx, migrating) }

func (s *sequence) Restore(ctx context.Context, state *State) error {
	if err := s.CheckRestore(ctx, state); err != nil {
		return err
	}
	if s.off {
		ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.Postponed = state })
	}
	return s.act(ctx, restoring(state))
}

func (s *sequence) Wait(ctx context.Context) error        { return s.wait(ctx, Ready) }
func (s *sequence) WaitCleanup(ctx context.Context) error { return s.wait(ctx, Gone) }
func (s *sequence) WaitMigrate(ctx context.Context) error { return s.wait(ctx, Migrated) }

func (s *sequence) act(ctx context.Context, op operation) error {
	if err := checkReachable(s); err != nil {
		return err
	}
	if s.off {
		op = destroying
	}
	return s.each(func(c Deployer) error {
		ctx, err := op.passHold(s.mode(ctx), c, nil)
		if err != nil {
			return err
		}
		if err := errs.Catch(ctx, func() error { return op.act(ctx, c) }); err != nil || !s.waitForEach {
			return err
		}
		return await(ctx, c, op.goal)
	})
}

func (s *sequence) wait(ctx context.Context, goal Goal) error {
	if s.neverWait {
		return nil
	}
	return s.each(func(c Deployer) error { return await(s.mode(ctx), c, s.meaning(goal)) })
}

func (s *sequence) Observe(ctx context.Context, goal Goal) (Observation, error) {
	all := Observation{Done: true}
	for i := 0; !s.neverWait && i < len(s.all); i++ {
		seen, err := observe(s.mode(ctx), s.all[i], s.meaning(goal))
		if seen.RetryAfter = delay.Earlier(all.RetryAfter, seen.RetryAfter); err != nil || !seen.Done {
			return seen, err
		}
		if seen.Warning && !all.Warning {
			all = seen
		}
		all.RetryAfter, all.Reason, all.Message = seen.RetryAfter, cmp.Or(all.Reason, seen.Reason), cmp.Or(all.Message, seen.Message)
	}
	return all, nil
}

func (s *sequence) meaning(goal Goal) Goal {
	if s.off {
		return Gone
	}
	return goal
}

func (s *sequence) Export(ctx context.Context, state *State) error {
	if s.off {
		return exportKept(ctx, s, state)
	}
	if err := checkPassive(ctx, s); err != nil {
		return err
	}
	return s.each(func(c Deployer) error { return export(ctx, c, state) })
}

func (s *sequence) CheckRestore(ctx context.Context, state *State) error {
	if s.off {
		return nil
	}
	return s.each(func(c Deployer) error { return checkRestore(ctx, c, state) })
}

func (s *sequence) Plan(ctx context.Context) (Plan, error) {
	if s.off {
		return s.PlanDestroy(ctx)
	}
	return gather(ctx, s.all, plan)
}

func (s *sequence) PlanDestroy(ctx context.Context) (Plan, error) {
	return gather(s.mode(ctx), s.all, planDestroy)
}

func (s *sequence) Permissions(ctx context.Context) (Permissions, error) {
	return gather(ctx, s.all, permissions)
}

func (s *sequence) each(do func(Deployer) error) error {
	for _, c := range s.all {
		if err := do(c); err != nil {
			return err
		}
	}
	return nil
}

func gather[List ~[]E, E any](ctx context.Context, all []Deployer, list func(context.Context, Deployer) (List, error)) (List, error) {
	var whole List
	for _, c := range all {
		part, err := list(ctx, c)
		if err != nil {
			return nil, err
		}
		whole = append(whole, part...)
	}
	return whole, nil
}
