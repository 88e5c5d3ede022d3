package component_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
)

var errOwn = errors.New("the wrapper's own method was called")

type (
	ownWait               struct{ component.Wrapper }
	ownWaitCleanup        struct{ *component.Wrapper }
	ownWaitMigrate        struct{ component.Wrapper }
	genericWait[T any]    struct{ component.Wrapper }
	genericObserve[T any] struct{ component.Wrapper }
	waitOnBuiltIn         struct{ *fake.Component }
	observeOnBuiltIn      struct{ *fake.Component }
	waitOverObserve       struct{ observed }
	observeOverWait       struct{ ownWait }
	ownBoth               struct{ component.Wrapper }
	waitOverBoth          struct{ ownBoth }
	ownDeploy             struct{ component.Wrapper }
	ownDeployAndMore      struct{ ownDeploy }
	waitMixin             struct{}
)

func (ownWait) Wait(context.Context) error                { return errOwn }
func (ownWaitCleanup) WaitCleanup(context.Context) error  { return errOwn }
func (*ownWaitMigrate) WaitMigrate(context.Context) error { return errOwn }
func (genericWait[T]) Wait(context.Context) error         { return errOwn }
func (waitOnBuiltIn) Wait(context.Context) error          { return errOwn }
func (waitOverObserve) Wait(context.Context) error        { return nil }
func (ownBoth) Wait(context.Context) error                { return nil }
func (waitOverBoth) Wait(context.Context) error           { return errOwn }
func (waitMixin) Wait(context.Context) error              { return errOwn }
func (ownDeploy) Deploy(context.Context) error            { return errOwn }

func (*genericObserve[T]) Observe(context.Context, component.Goal) (component.Observation, error) {
	return component.Observation{Reason: "Warming"}, nil
}

func (observeOnBuiltIn) Observe(context.Context, component.Goal) (component.Observation, error) {
	return component.Observation{Reason: "Warming"}, nil
}

func (observeOverWait) Observe(context.Context, component.Goal) (component.Observation, error) {
	return component.Observation{Done: true}, nil
}

func (ownBoth) Observe(context.Context, component.Goal) (component.Observation, error) {
	return component.Observation{Done: true}, nil
}

func (ownDeployAndMore) Restore(context.Context, *component.State) error { return nil }
func (ownDeployAndMore) Plan(context.Context) (component.Plan, error)    { return nil, nil }

// observedBy answers Observe with a function.
type observedBy struct {
	component.Wrapper
	done func() bool
}

func (o observedBy) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	if goal != component.Ready {
		return o.Wrapper.Observe(ctx, goal)
	}
	return component.Observation{Done: o.done()}, nil
}

func wrap(c component.Deployer) component.Wrapper { return component.Wrapper{Inner: c} }

// placements are the ways in which a component can be part of a node.
var placements = map[string]func(component.Deployer) component.Deployer{
	"alone":   func(c component.Deployer) component.Deployer { return c },
	"When":    func(c component.Deployer) component.Deployer { return component.When(true, c) },
	"OpWait":  func(c component.Deployer) component.Deployer { return component.OpWait(c) },
	"wrapper": func(c component.Deployer) component.Deployer { return &audited{wrap(c)} },
	"graph":   func(c component.Deployer) component.Deployer { return chain(c) },
}

func TestAStepRefusesAWaitThatItWouldSkipBeforeItTouchesAnyNode(t *testing.T) {
	inner := &fake.Component{}
	w := wrap(inner)
	blocking := component.Funcs{DeployFunc: inner.Deploy, WaitFunc: inner.Wait}
	for name, test := range map[string]struct {
		c    component.Deployer
		says string
	}{
		"Wait":                  {ownWait{w}, "ownWait defines Wait but not Observe"},
		"pointer to a value":    {&ownWait{w}, "ownWait defines Wait but not Observe"},
		"embedded by pointer":   {ownWaitCleanup{&w}, "defines WaitCleanup but not Observe"},
		"pointer receiver":      {&ownWaitMigrate{w}, "defines WaitMigrate but not Observe"},
		"two levels down":       {struct{ *ownWait }{&ownWait{w}}, "ownWait defines Wait but not Observe"},
		"generic":               {genericWait[int]{w}, "defines Wait but not Observe"},
		"built-in":              {waitOnBuiltIn{inner}, "defines Wait but not Observe"},
		"over a complete type":  {waitOverBoth{ownBoth{w}}, "waitOverBoth defines Wait but not Observe"},
		"blocking Inner":        {audited{wrap(blocking)}, "implement component.Observer"},
		"blocking in OpWait":    {observed{wrap(component.OpWait(blocking))}, "implement component.Observer"},
		"blocking in sub-graph": {observed{wrap(chain(blocking))}, "implement component.Observer"},
	} {
		for placement, place := range placements {
			t.Run(name+"/"+placement, func(t *testing.T) {
				_, err := chain(inner, place(test.c)).Step(t.Context())
				require.ErrorContains(t, err, test.says)
				assert.True(t, component.IsTerminal(err))
				assert.Empty(t, inner.Calls())
			})
		}
	}
}

func TestAnOwnWaitCountsWhereverAGraphBlocks(t *testing.T) {
	w := wrap(&fake.Component{})
	for _, c := range []component.Deployer{ownWait{w}, observeOverWait{ownWait{w}}, waitOverBoth{ownBoth{w}}} {
		for placement, place := range placements {
			assert.ErrorIs(t, chain(place(c), component.NoOp()).Deploy(t.Context()), errOwn, "%T %s", c, placement)
		}
	}
	_, err := chain(ownWait{w}).Observe(t.Context(), component.Ready)
	assert.ErrorContains(t, err, "defines Wait but not Observe")
}

func TestAStepAcceptsAWaitThatComesWithObserve(t *testing.T) {
	w := wrap(&fake.Component{})
	for _, c := range []component.Deployer{ownBoth{w}, &ownBoth{w}, struct{ ownBoth }{ownBoth{w}}, observeOverWait{ownWait{w}}} {
		report, err := chain(c).Step(t.Context())
		require.NoError(t, err, "%T", c)
		assert.True(t, report.Done, "%T", c)
	}
}

func TestAnOwnObserveHoldsUpEveryBlockingWait(t *testing.T) {
	inner := &fake.Component{}
	w := wrap(inner)
	for name, c := range map[string]component.Deployer{
		"value": observed{w}, "two levels down": &struct{ observed }{observed{w}}, "generic": &genericObserve[string]{w},
		"built-in": observeOnBuiltIn{inner}, "under an own Wait": waitOverObserve{observed{w}},
	} {
		for placement, place := range placements {
			t.Run(name+"/"+placement, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					whole := component.When(true, place(c))
					for _, wait := range []func(context.Context) error{whole.Wait, whole.WaitCleanup, whole.WaitMigrate, chain(whole).Wait} {
						ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
						assert.ErrorContains(t, wait(ctx), "Warming")
						cancel()
					}
				})
			})
		}
	}
}

func TestAnOwnObserveDecidesWhileInnerWaits(t *testing.T) {
	failure := errors.New("timed out")
	for name, test := range map[string]struct {
		// wait is Inner's. It may make the wrapper's Observe say done.
		wait func(context.Context, *atomic.Bool) error
		want error
	}{
		"Inner never becomes ready":  {wait: func(ctx context.Context, done *atomic.Bool) error { done.Store(true); <-ctx.Done(); return ctx.Err() }},
		"Inner's failure is allowed": {wait: func(_ context.Context, done *atomic.Bool) error { done.Store(true); return failure }},
		"Inner's failure counts":     {wait: func(context.Context, *atomic.Bool) error { return failure }, want: failure},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var done atomic.Bool
				inner := component.Funcs{WaitFunc: func(ctx context.Context) error { return test.wait(ctx, &done) }}
				assert.ErrorIs(t, chain(observedBy{wrap(inner), done.Load}).Wait(t.Context()), test.want)
			})
		})
	}
}

func TestAGoalThatAnOwnObservePassesOnIsAwaitedByInner(t *testing.T) {
	inner := component.Funcs{WaitCleanupFunc: func(context.Context) error { return errOwn }}
	assert.ErrorIs(t, chain(observedBy{Wrapper: wrap(inner)}).WaitCleanup(t.Context()), errOwn)
}

func TestRestoreRefusesADeployThatItWouldSkip(t *testing.T) {
	for placement, place := range placements {
		t.Run(placement, func(t *testing.T) {
			inner := &fake.Component{}
			c := ownDeploy{wrap(inner)}
			require.ErrorContains(t, chain(inner, place(c)).Restore(t.Context(), nil), "ownDeploy defines Deploy, which the embedded Restore would skip: define Restore too")
			require.ErrorContains(t, component.OpWait(inner, place(c)).Restore(t.Context(), nil), "define Restore too")
			require.ErrorContains(t, chain(place(c), inner).Migrate(t.Context()), "define Restore too")
			assert.Empty(t, inner.Calls())

			assert.NoError(t, chain(place(ownDeployAndMore{c})).Restore(t.Context(), nil))
			assert.NoError(t, chain(component.When(false, place(c))).Restore(t.Context(), nil))
		})
	}
}

func TestAPlanListsAnOwnVerbAsUnknown(t *testing.T) {
	w := wrap(component.NoOp())
	for name, test := range map[string]struct {
		c               component.Deployer
		deploy, destroy int
	}{
		"nothing overridden": {c: w},
		"Deploy":             {c: ownDeploy{w}, deploy: 1},
		"Deploy twice":       {c: ownDeploy{wrap(ownDeploy{w})}, deploy: 1},
		"Deploy and Plan":    {c: ownDeployAndMore{ownDeploy{w}}},
		"Destroy":            {c: audited{w}, destroy: 1},
		"Destroy, off":       {c: component.When(false, audited{w}), deploy: 1, destroy: 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := component.NewGraph()
			g.Add("cache", test.c)
			unknown := component.Plan{{Component: "cache", Action: component.Unknown}}
			plan, err := g.Plan(t.Context())
			require.NoError(t, err)
			assert.ElementsMatch(t, unknown[:test.deploy], plan)
			plan, err = g.PlanDestroy(t.Context())
			require.NoError(t, err)
			assert.ElementsMatch(t, unknown[:test.destroy], plan)
		})
	}
}

func TestAMethodOutsideTheMethodSetIsRefused(t *testing.T) {
	type ambiguous struct {
		component.Wrapper
		waitMixin
	}
	inner := &fake.Component{}
	for says, c := range map[string]component.Deployer{
		"WaitMigrate has a pointer receiver": ownWaitMigrate{wrap(inner)},
		"embeds more than one Wait":          ambiguous{Wrapper: wrap(inner), waitMixin: waitMixin{}},
	} {
		for placement, place := range placements {
			assert.ErrorContains(t, chain(inner, place(c)).Deploy(t.Context()), says, placement)
			assert.ErrorContains(t, component.OpWait(inner, place(c)).Destroy(t.Context()), says, placement)
			_, err := chain(place(c)).Plan(t.Context())
			assert.ErrorContains(t, err, says, placement)
		}
	}
	assert.Empty(t, inner.Calls())
}

// countsDeploys calls Inner directly, and countsThrough calls it through the Wrapper.
type (
	countsDeploys struct {
		component.Wrapper
		calls *int
	}
	countsThrough countsDeploys
)

func (c countsDeploys) Deploy(ctx context.Context) error { *c.calls++; return c.Inner.Deploy(ctx) }
func (c countsThrough) Deploy(ctx context.Context) error { *c.calls++; return c.Wrapper.Deploy(ctx) }

func TestAnOwnDeployStandsForRestore(t *testing.T) {
	for placement, place := range placements {
		t.Run(placement, func(t *testing.T) {
			calls, state, nested := 0, &component.State{}, &fake.Component{}
			var restored []*component.State
			leaf := component.Funcs{
				DeployFunc: func(context.Context) error { return errOwn },
				RestoreFunc: func(ctx context.Context, s *component.State) error {
					restored = append(restored, s)
					return component.OpWait(nested).Deploy(ctx)
				},
			}
			for _, inner := range []component.Deployer{leaf, chain(leaf), component.OpWait(leaf)} {
				g := chain(place(countsDeploys{wrap(inner), &calls}), place(countsThrough{wrap(inner), &calls}))
				require.NoError(t, g.Migrate(t.Context()))
				require.NoError(t, g.Restore(t.Context(), state))
			}
			assert.Equal(t, 6, calls)
			assert.Equal(t, slices.Repeat([]*component.State{state}, 6), restored)
			assert.NotContains(t, nested.Calls(), fake.Restore, "a Deploy within a Restore is a Deploy")
		})
	}
}
