package component_test

import (
	"context"
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
)

func TestTheDependantsOfOneNodeRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		meeting, g := make(chan struct{}), component.NewGraph()
		root := g.Add("root", nil)
		g.Add("left", component.Funcs{DeployFunc: func(context.Context) error { meeting <- struct{}{}; return nil }}, root)
		g.Add("right", component.Funcs{DeployFunc: func(context.Context) error { <-meeting; return nil }}, root)
		require.NoError(t, g.Deploy(t.Context()))
	})
}

func TestANodeIsBlockedAtOnceAlthoughAnotherDependencyIsSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		isBlocked := make(chan struct{})
		g := component.NewGraph(component.WithProgress(func(status component.NodeStatus) {
			if status.Name == "migrate" {
				close(isBlocked)
			}
		}))
		database := g.Add("database", component.Funcs{DeployFunc: func(context.Context) error { return errBroken }})
		g.Add("other", nil, database)
		g.Add("migrate", nil, database, g.Add("slow", component.Funcs{DeployFunc: func(context.Context) error { <-isBlocked; return nil }}))
		assert.ErrorIs(t, g.Deploy(t.Context()), errBroken)
	})
}

func TestANodeThatEndsItsGoroutineLeavesNoOtherWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := component.NewGraph()
		g.Add("first", nil)
		second := g.Add("second", nil, g.Add("exits", component.Funcs{DeployFunc: func(context.Context) error { runtime.Goexit(); return nil }}))
		g.Add("third", nil, second)
		g.Add("fourth", nil, second)
		report, _ := g.Step(t.Context())
		assert.False(t, report.Done)
		assert.Equal(t, component.Blocked, phases(report)["fourth"])
	})
}
