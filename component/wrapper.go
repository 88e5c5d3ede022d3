package component

import "context"

// Wrapper passes every verb and optional interface on to Inner. Embed a Wrapper in a type of your own, and define
// the methods that you want to change. A type that embedded a [Deployer] would hide Inner's Plan, Export and
// Permissions from the graph.
//
// A Wrapper's methods call Inner, and never your own methods. A [Graph] and the combinators make up for that:
//
//   - Your Observe also decides when a blocking wait is over. Inner's wait runs meanwhile, so Inner must allow both at once.
//   - A step refuses your Wait, WaitCleanup or WaitMigrate unless you define Observe too.
//   - Restore calls your Deploy unless you define Restore too, and under it the components restore. If Inner has a
//     Restore that is not that of package kube or of this one, you must define Restore in order to migrate.
//   - A plan lists your Deploy or Destroy as [Unknown] unless you define Plan or PlanDestroy too.
//   - Every verb refuses a value whose methods need a pointer.
//
// The same holds for a type that embeds any other component. Where Inner lacks a verb, the default of [When] holds.
type Wrapper struct {
	Inner Deployer
}

// members shows a graph the optional interfaces that have no default, such as [Identifier].
func (w Wrapper) members() []Deployer { return withoutNil([]Deployer{w.Inner}) }

// wrapper is a type that embeds a [Wrapper].
type wrapper interface{ inner() Deployer }

func (w Wrapper) inner() Deployer { return w.Inner }

// find returns c as an Ability, or else the first component that c wraps and that is one.
func find[Ability any](c Deployer) (Ability, bool) {
	found, ok := c.(Ability)
	if w, isWrapper := c.(wrapper); isWrapper && !ok && !isNil(w.inner()) {
		return find[Ability](w.inner())
	}
	return found, ok
}

func (w Wrapper) complete() *sequence { return &sequence{all: w.members()} }

// Deploy calls Inner.
func (w Wrapper) Deploy(ctx context.Context) error { return w.complete().Deploy(ctx) }

// Destroy calls Inner.
func (w Wrapper) Destroy(ctx context.Context) error { return w.complete().Destroy(ctx) }

// Migrate calls Inner.
func (w Wrapper) Migrate(ctx context.Context) error { return w.complete().Migrate(ctx) }

// Restore calls Inner.
func (w Wrapper) Restore(ctx context.Context, state *State) error {
	return w.complete().Restore(ctx, state)
}

// Wait calls Inner.
func (w Wrapper) Wait(ctx context.Context) error { return w.complete().Wait(ctx) }

// WaitCleanup calls Inner.
func (w Wrapper) WaitCleanup(ctx context.Context) error { return w.complete().WaitCleanup(ctx) }

// WaitMigrate calls Inner.
func (w Wrapper) WaitMigrate(ctx context.Context) error { return w.complete().WaitMigrate(ctx) }

// Observe calls Inner.
func (w Wrapper) Observe(ctx context.Context, goal Goal) (Observation, error) {
	return w.complete().Observe(ctx, goal)
}

// Export calls Inner.
func (w Wrapper) Export(ctx context.Context, state *State) error {
	return w.complete().Export(ctx, state)
}

// CheckRestore calls Inner.
func (w Wrapper) CheckRestore(ctx context.Context, state *State) error {
	return w.complete().CheckRestore(ctx, state)
}

// Plan calls Inner.
func (w Wrapper) Plan(ctx context.Context) (Plan, error) {
	return w.complete().Plan(ctx)
}

// PlanDestroy calls Inner.
func (w Wrapper) PlanDestroy(ctx context.Context) (Plan, error) {
	return w.complete().PlanDestroy(ctx)
}

// Permissions calls Inner.
func (w Wrapper) Permissions(ctx context.Context) (Permissions, error) {
	return w.complete().Permissions(ctx)
}
