package component_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
)

type audited struct{ component.Wrapper }

func (a audited) Destroy(ctx context.Context) error {
	fmt.Println("about to destroy")
	return a.Wrapper.Destroy(ctx)
}

func ExampleWrapper() {
	inner := component.Funcs{DestroyFunc: func(context.Context) error {
		fmt.Println("destroyed")
		return nil
	}}
	g := component.NewGraph()
	g.Add("database", audited{component.Wrapper{Inner: inner}})
	fmt.Println(g.Destroy(context.Background()))
	// Output:
	// about to destroy
	// destroyed
	// <nil>
}

func TestAWrappedNodeThatIsSwitchedOffWaitsForNoDependency(t *testing.T) {
	g := component.NewGraph()
	broken := g.AddError("broken", errors.New("no"))
	g.Add("off", audited{component.Wrapper{Inner: component.When(false, component.Funcs{})}}, broken)
	report, _ := g.Step(t.Context())
	assert.Equal(t, "SwitchedOff", report.Nodes[1].Reason)
}

// observed gives a component that can only block what a step needs.
type observed struct{ component.Wrapper }

func (observed) Observe(context.Context, component.Goal) (component.Observation, error) {
	return component.Observation{Reason: "Warming"}, nil
}

func TestAWrapperCanMakeABlockingComponentObservable(t *testing.T) {
	blocking := component.Wrapper{Inner: component.Funcs{WaitFunc: func(context.Context) error { return nil }}}
	g := component.NewGraph()
	g.Add("cache", observed{blocking})
	report, err := g.Step(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "Warming", report.Nodes[0].Reason)

	g = component.NewGraph()
	g.Add("cache", audited{blocking})
	report, err = g.Step(t.Context())
	require.ErrorContains(t, err, "implement component.Observer")
	assert.False(t, report.Done)
}

// known adds the optional interfaces that a Wrapper has no methods for.
type known struct{ component.Wrapper }

func (known) Identity() string                       { return "cache" }
func (known) Name() string                           { return "cache" }
func (known) Deployed(context.Context) (bool, error) { return true, nil }

func TestAWrappersOptionalInterfacesCountAndThoseOfInnerStay(t *testing.T) {
	own := known{component.Wrapper{Inner: component.Funcs{DeployFunc: func(context.Context) error { return errors.New("cache: full") }}}}
	for name, c := range map[string]component.Deployer{"own": own, "inner": &audited{component.Wrapper{Inner: own}}} {
		t.Run(name, func(t *testing.T) {
			g := component.NewGraph()
			g.Add("cache", c, g.AddError("database", errors.New("down")).Initially())
			_, err := g.Step(t.Context())
			require.EqualError(t, err, "database: down\ncache: full")

			g.Add("twin", c)
			assert.ErrorContains(t, g.Deploy(t.Context()), `the same component as node "cache"`)
		})
	}
}

func TestAWrapperOfNothingDoesNothing(t *testing.T) {
	for _, inner := range []component.Deployer{nil, (*known)(nil), (*component.Graph)(nil)} {
		g := component.NewGraph()
		g.Add("optional", component.Wrapper{Inner: inner})
		report, err := g.Step(t.Context())
		require.NoError(t, err)
		assert.True(t, report.Done)
	}
}
