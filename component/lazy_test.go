package component_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
)

type identified struct{ *fake.Component }

func (identified) Identity() string { return "the one" }

func TestALazyNodeMayNotStandForTheSameAsAnother(t *testing.T) {
	for _, nested := range []bool{false, true} {
		second := identified{&fake.Component{}}
		g := chain(identified{&fake.Component{}})
		holder := g
		if nested {
			holder = component.NewGraph()
			g.Add("inner", holder)
		}
		holder.AddLazy("second", func(context.Context) (component.Deployer, error) { return second, nil })
		assert.ErrorContains(t, g.Deploy(t.Context()), `same component as node "a"`)
		assert.Empty(t, second.Calls())
	}
}

func observing(seen component.Observation) component.Deployer {
	return component.Funcs{ObserveFunc: func(context.Context, component.Goal) (component.Observation, error) { return seen, nil }}
}

func TestAnUnhealthyDependencyIsNoProofThatALazyNodeIsGone(t *testing.T) {
	g := component.NewGraph()
	g.AddLazy("app", func(context.Context) (component.Deployer, error) { return nil, errBroken }, g.Add("database", observing(component.Observation{})))
	_, err := g.StepDestroy(t.Context())
	assert.ErrorIs(t, err, component.ErrNotBuilt)
}

func TestAReadyNodeCanAskForATimerAtAnyDepth(t *testing.T) {
	after := func(d time.Duration) component.Deployer {
		return observing(component.Observation{Done: true, RetryAfter: d})
	}
	report, err := chain(after(time.Hour), component.When(true, chain(component.OpWait(after(time.Minute), after(0))))).Step(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Observation{Done: true, RetryAfter: time.Minute}, report.Observation)
}
