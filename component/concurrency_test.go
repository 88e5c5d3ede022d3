package component_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
)

func TestANodeThatWaitsInsideItsVerbHoldsNoSlot(t *testing.T) {
	for name, wrap := range map[string]func(*fake.Component) component.Deployer{
		"OpWait":         func(c *fake.Component) component.Deployer { return component.OpWait(c) },
		"a nested graph": func(c *fake.Component) component.Deployer { return chain(chain(c, component.NoOp())) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, waiting, gate := component.NewGraph(component.WithConcurrency(1)), &fake.Component{}, &fake.Component{}
				ready, open := waiting.Block(fake.Wait), gate.Block(fake.Wait)
				g.Add("waiting", wrap(waiting))
				g.Add("provider", component.Funcs{DeployFunc: func(context.Context) error { ready(); return nil }}, g.Add("gate", gate))
				done := make(chan error)
				go func() { done <- g.Deploy(t.Context()) }()
				synctest.Wait()
				open()
				assert.NoError(t, <-done)
			})
		})
	}
}

func TestANestedGraphHoldsOneSlotWhileItActs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls fake.Log
		g := component.NewGraph(component.WithConcurrency(1))
		var releases []func()
		for i := range 3 {
			c := calls.Component(fmt.Sprint(i))
			releases = append(releases, c.Block(fake.Deploy))
			g.Add(fmt.Sprint(i), chain(c))
		}
		done := make(chan error)
		go func() { done <- g.Deploy(t.Context()) }()
		synctest.Wait()
		assert.Len(t, calls.Calls(), 1)
		for _, release := range releases {
			release()
		}
		assert.NoError(t, <-done)
	})
}

type panickyError struct{ text *string }

func (e panickyError) Error() string { return *e.text }

func TestAPanicInAnyCallbackIsAnError(t *testing.T) {
	deployed := &fake.Component{}
	reporting := component.NewGraph(component.WithProgress(func(component.NodeStatus) { panic("boom") }))
	reporting.Add("a", deployed)
	report, err := reporting.Step(t.Context())
	require.EqualError(t, err, "progress callback: panic: boom")
	assert.False(t, report.Done)
	assert.Contains(t, deployed.Calls(), fake.Deploy)

	assert.ErrorContains(t, chain(new(fake.Component).Fail(fake.Deploy, panickyError{})).Deploy(t.Context()), "a: panic: ")
	assert.EqualError(t, component.Funcs{WaitFunc: func(context.Context) error { panic("boom") }}.Wait(t.Context()), "panic: boom")
}

func TestALazyNodeThatWasBuiltForAPlanIsBuiltAgainForDeploy(t *testing.T) {
	g, builds := component.NewGraph(), 0
	g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { builds++; return nil, nil })
	for range 2 {
		_, err := g.Plan(t.Context())
		require.NoError(t, err)
	}
	assert.Equal(t, 1, builds)
	for range 2 {
		require.NoError(t, g.Deploy(t.Context()))
	}
	assert.Equal(t, 2, builds)
}
