package component_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/internal/tests/seed"
)

var (
	_ component.DeployMigrateWaiter = &component.Graph{}
	_ component.DeployMigrateWaiter = component.Funcs{}

	errBroken = errors.New("broken")
)

func phases(report component.Report) map[string]component.Phase {
	byName := map[string]component.Phase{}
	for _, node := range report.Nodes {
		byName[node.Name] = node.Phase
	}
	return byName
}

// chain returns a graph in which each of the components depends on the one before.
func chain(components ...component.Deployer) *component.Graph {
	g := component.NewGraph()
	var last *component.Node
	for i, c := range components {
		last = g.Add(string(rune('a'+i)), c, last)
	}
	return g
}

func TestVerbsGoForwardsOrInReverseAndWaitOnlyForDependencies(t *testing.T) {
	state := &component.State{}
	for want, verb := range map[string]func(*component.Graph, context.Context) error{
		"a.Deploy a.Wait b.Deploy":          (*component.Graph).Deploy,
		"a.Wait b.Wait":                     (*component.Graph).Wait,
		"b.Destroy b.WaitCleanup a.Destroy": (*component.Graph).Destroy,
		"b.WaitCleanup a.WaitCleanup":       (*component.Graph).WaitCleanup,
		"b.Migrate b.WaitMigrate a.Migrate": (*component.Graph).Migrate,
		"b.WaitMigrate a.WaitMigrate":       (*component.Graph).WaitMigrate,
		"a.Restore a.Wait b.Restore":        func(g *component.Graph, ctx context.Context) error { return g.Restore(ctx, state) },
	} {
		var calls fake.Log
		require.NoError(t, verb(chain(calls.Component("a"), calls.Component("b")), t.Context()))
		assert.Equal(t, want, strings.Join(calls.Calls(), " "))
	}
}

func TestAnyGraphRespectsItsEdgesAndAFailureStopsOnlyDescendants(t *testing.T) {
	seed.Default(t, 100)
	rapid.Check(t, func(t *rapid.T) {
		var calls fake.Log
		g := component.NewGraph(component.WithConcurrency(rapid.IntRange(1, 4).Draw(t, "limit")))
		var nodes []*component.Node
		var needs [][]int
		var starts, succeeds []bool
		for i := range rapid.IntRange(1, 12).Draw(t, "nodes") {
			c, fails := calls.Component(fmt.Sprint(i)), rapid.IntRange(0, 5).Draw(t, "fails") == 0
			if fails {
				c.Fail(fake.Deploy, errBroken)
			}
			var after []component.Dependency
			needs, starts = append(needs, nil), append(starts, true)
			for j := range i {
				if rapid.IntRange(0, 3).Draw(t, "edge") == 0 {
					after, needs[i], starts[i] = append(after, nodes[j]), append(needs[i], j), starts[i] && succeeds[j]
				}
			}
			nodes, succeeds = append(nodes, g.Add(fmt.Sprint(i), c, after...)), append(succeeds, starts[i] && !fails)
		}

		assert.Equal(t, slices.Contains(succeeds, false), errors.Is(g.Deploy(t.Context()), errBroken))
		require.NoError(t, g.Destroy(t.Context()))
		at := func(node int, verb fake.Verb) int { return slices.Index(calls.Calls(), fmt.Sprint(node, ".", verb)) }
		for i := range nodes {
			assert.Equal(t, starts[i], at(i, fake.Deploy) >= 0)
			for _, j := range needs[i] {
				assert.True(t, !starts[i] || at(j, fake.Wait) >= 0 && at(j, fake.Wait) < at(i, fake.Deploy))
				assert.True(t, at(i, fake.WaitCleanup) >= 0 && at(i, fake.WaitCleanup) < at(j, fake.Destroy))
			}
		}
	})
}

func TestNodesActInParallelUpToTheLimitAndWaitsDoNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls fake.Log
		g := component.NewGraph(component.WithConcurrency(2))
		var acting, waiting []func()
		for i := range 5 {
			c := calls.Component(fmt.Sprint(i))
			acting, waiting = append(acting, c.Block(fake.Deploy)), append(waiting, c.Block(fake.Wait))
			g.Add(fmt.Sprint("after ", i), nil, g.Add(fmt.Sprint(i), c))
		}
		done := make(chan error)
		go func() { done <- g.Deploy(t.Context()) }()
		for _, stage := range []struct {
			calls   int
			release []func()
		}{{2, acting}, {10, waiting}} {
			synctest.Wait()
			assert.Len(t, calls.Calls(), stage.calls)
			for _, release := range stage.release {
				release()
			}
		}
		assert.NoError(t, <-done)
	})
}

func TestAWeakEdgeNeedsTheDependencyAppliedButNotReady(t *testing.T) {
	g := component.NewGraph()
	slow := g.Add("slow", new(fake.Component).ReadyAfter(1))
	broken := g.Add("broken", new(fake.Component).Fail(fake.Deploy, errBroken))
	g.Add("weak", &fake.Component{}, slow.Applied())
	g.Add("strong", &fake.Component{}, slow)
	g.Add("weak on broken", &fake.Component{}, broken.Applied())
	report, err := g.Step(t.Context())
	assert.ErrorIs(t, err, errBroken)
	assert.Equal(t, map[string]component.Phase{
		"slow": component.Waiting, "broken": component.Failed, "weak": component.Done, "strong": component.Blocked, "weak on broken": component.Blocked,
	}, phases(report))
	assert.Equal(t, "broken: broken; slow: not ready yet", report.Message)
}

func TestErrorsAreJoinedAndPanicsAreAmongThem(t *testing.T) {
	g := component.NewGraph()
	g.AddError("bad", component.Terminal(errBroken))
	assert.True(t, component.IsTerminal(g.Deploy(t.Context())))

	g.Add("panics", component.Funcs{DeployFunc: func(context.Context) error { panic("boom") }})
	g.AddLazy("panics early", func(context.Context) (component.Deployer, error) { panic("bang") })
	err := g.Deploy(t.Context())
	assert.EqualError(t, err, "bad: broken\npanics: panic: boom\npanics early: panic: bang")
	assert.False(t, component.IsTerminal(err), "a retry can still help the others")
}

func TestAGraphThatWasPutTogetherWronglyRunsNothing(t *testing.T) {
	c := &fake.Component{}
	for says, mistake := range map[string]func(*component.Graph){
		"empty or taken": func(g *component.Graph) { g.Add("a", nil) },
		"another graph":  func(g *component.Graph) { g.Add("b", nil, component.NewGraph().Add("x", nil)) },
		"nil error":      func(g *component.Graph) { g.AddError("b", nil) },
	} {
		g := chain(c)
		mistake(g)
		assert.ErrorContains(t, g.Deploy(t.Context()), says)
	}
	assert.Empty(t, c.Calls())
}

func TestALazyNodeIsBuiltOnceItsDependenciesAreReady(t *testing.T) {
	g, builds, lazy := component.NewGraph(), 0, &fake.Component{}
	first := new(fake.Component).ReadyAfter(2)
	g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { builds++; return lazy, nil }, g.Add("first", first))

	plan, err := g.Plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Change{Component: "lazy", Action: component.Unknown}, plan[1])
	for _, want := range []int{0, 1, 1} {
		_, err := g.Step(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, builds)
	}
	assert.Same(t, lazy, g.Component("lazy"))
}

func TestANodeThatCannotBeBuiltHoldsUpDestroyOnlyWhileItCouldExist(t *testing.T) {
	first, g := &fake.Component{}, component.NewGraph()
	g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return nil, component.Pending("NoValue", "") }, g.Add("first", first))
	assert.ErrorIs(t, g.Destroy(t.Context()), component.ErrNotBuilt)
	assert.NotContains(t, first.Calls(), fake.Destroy)

	first.ReadyAfter(1)
	require.NoError(t, g.Destroy(t.Context()))
	assert.Contains(t, first.Calls(), fake.Destroy)
}

func TestNodesThatAreSwitchedOffGoInReverseAndNeedNothingReady(t *testing.T) {
	var calls fake.Log
	g := chain(new(fake.Component).Fail(fake.Deploy, errBroken), component.When(false, calls.Component("b")), component.When(false, calls.Component("c")))
	assert.ErrorIs(t, g.Deploy(t.Context()), errBroken)
	assert.Equal(t, []string{"c.Destroy", "c.WaitCleanup", "b.Destroy"}, calls.Calls())
}

func TestAStepNeverBlocksEvenInNestedGraphsAndCombinators(t *testing.T) {
	var calls fake.Log
	inner := chain(calls.Component("a").ReadyAfter(1), component.OpWait(calls.Component("b").ReadyAfter(1), calls.Component("c")))
	g := chain(inner, calls.Component("d"))
	for _, want := range []string{"a: a: not ready yet", "a: b: not ready yet", ""} {
		report, err := g.Step(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, report.Message)
		assert.Equal(t, want == "", slices.Contains(calls.Calls(), "d.Deploy"))
	}
	assert.NotContains(t, strings.Join(calls.Calls(), " "), "Wait")
}

func TestAStepReportsTheEarliestTimeAskedFor(t *testing.T) {
	after := func(delay time.Duration) component.Deployer {
		return component.Funcs{ObserveFunc: func(context.Context, component.Goal) (component.Observation, error) {
			return component.Observation{RetryAfter: delay}, nil
		}}
	}
	g := component.NewGraph()
	for _, delay := range []time.Duration{0, time.Hour, time.Minute} {
		g.Add(delay.String(), after(delay))
	}
	report, err := g.Step(t.Context())
	require.NoError(t, err)
	assert.Equal(t, time.Minute, report.RetryAfter)
}

func TestABlockingGraphRepeatsAPendingVerbUntilItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		g := chain(component.Funcs{DeployFunc: func(context.Context) error { calls++; return component.Pending("Locked", "by someone") }})
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		var timeout *component.TimeoutError
		require.ErrorAs(t, g.Deploy(ctx), &timeout)
		assert.Equal(t, "Locked", timeout.Last.Reason)
		assert.Equal(t, 3, calls)
	})
}

// gardeners has the shape of one of Gardener's components.
type gardeners struct{ component.DeployWaiter }

func (gardeners) Migrate(context.Context) error            { return nil }
func (gardeners) Restore(context.Context, *struct{}) error { return nil }

func TestAComponentOfGardenersBlocksButIsRefusedWhereItWouldBeSkipped(t *testing.T) {
	theirs, ours := &fake.Component{}, &fake.Component{}
	g := chain(chain(component.When(true, gardeners{theirs})), ours)
	_, err := g.Step(t.Context())
	assert.ErrorContains(t, err, "only wait by blocking")
	assert.ErrorContains(t, g.Migrate(t.Context()), "another signature")
	assert.ErrorContains(t, g.Restore(t.Context(), nil), "another signature")
	assert.Empty(t, slices.Concat(theirs.Calls(), ours.Calls()))

	require.NoError(t, g.Deploy(t.Context()))
	assert.Equal(t, []fake.Verb{fake.Deploy, fake.Wait}, theirs.Calls())
}

func TestNothingIsExportedUntilEveryNodeIsPassive(t *testing.T) {
	var part, state component.State
	require.NoError(t, part.Set("a", "value"))
	g := chain(new(fake.Component).Exports(&part), new(fake.Component).ReadyAfter(1))
	assert.ErrorContains(t, g.Export(t.Context(), &state), "b: the component is not passive yet")
	assert.Empty(t, state.Names())
	require.NoError(t, g.Export(t.Context(), &state))
	assert.Equal(t, []string{"a"}, state.Names())
}

func TestProgressIsReportedAndTheGraphPrintsItself(t *testing.T) {
	var g *component.Graph
	var seen []string
	g = component.NewGraph(component.WithProgress(func(s component.NodeStatus) {
		seen = append(seen, s.String())
		assert.Contains(t, g.Mermaid(), string(s.Phase))
	}))
	first := g.Add(`say "<hi>"`, new(fake.Component).Fail(fake.Deploy, errBroken))
	g.Add("second", nil, first.Applied())
	require.Error(t, g.Deploy(t.Context()))
	assert.Equal(t, []string{`say "<hi>": Running`, `say "<hi>": Failed: broken`, `second: Blocked: waiting for say "<hi>"`}, seen)
	assert.Equal(t, `flowchart TD
  n0["say #34;#60;hi#62;#34;<br>Failed Error"]
  n1["second<br>Blocked Dependency"]
  n0 -.-> n1
`, g.Mermaid())
}
