// Package hibernation stops all components of an owner, whether its graph or only a record knows them, and starts those
// that a Deploy cannot reach. Package stop does the work on each.
package hibernation

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// Component is the verb of one component.
func Component(ctx context.Context, c *scope.Component) error {
	return settle(ctx, c.Scope(), c.Name(), c.Hibernate(ctx))
}

// Step stops the nodes of a graph, which may be nil, and then all else that the scope and its targets have. It does not block.
func Step(ctx context.Context, s *scope.Scope, graph *component.Graph) (report component.Report, err error) {
	ctx = component.NonBlocking(ctx)
	if graph != nil {
		var mu sync.Mutex
		oneAtATime := func(ctx context.Context) error {
			mu.Lock()
			defer mu.Unlock()
			return stopUndeclared(ctx, s)
		}
		report, err = graph.StepHibernate(runstate.WithPosition(ctx, func(p *runstate.Position) { p.StopUndeclared = oneAtATime }))
		if hasRefused := err != nil && len(report.Nodes) == 0; !report.Done && !hasRefused {
			return report, err
		}
	}
	if !report.Done {
		report.Observation = component.Observation{Done: true, Reason: "NotBuilt", Message: "the graph cannot be built, so what the record lists has been stopped"}
	}
	seen, err := scope.AsObservation(stopRest(ctx, s))
	if !seen.Done {
		report.Observation = seen
	}
	return report, err
}

// Plan returns what Step would change through the scope.
func Plan(ctx context.Context, s *scope.Scope) (whole component.Plan, _ error) {
	ctx = runstate.WithDryRun(ctx)
	err := eachScope(ctx, s, func(one *scope.Scope) error {
		parts, err := partsOf(ctx, one)
		for i := 0; err == nil && i < len(parts); i++ {
			var changes component.Plan
			changes, err = parts[i].call().Plan(ctx, scope.Hibernate)
			whole = append(whole, changes...)
		}
		return settle(ctx, one, anyComponent, err)
	})
	return whole, err
}

// stopUndeclared stops the components of which only a record knows.
func stopUndeclared(ctx context.Context, s *scope.Scope) error {
	return eachScope(ctx, s, func(one *scope.Scope) error {
		parts, err := partsOf(ctx, one)
		if targets.IsInaccessible(err) {
			return unlessStopped(ctx, one, err)
		}
		for i := 0; err == nil && i < len(parts); i++ {
			if p := parts[i]; p.component == nil {
				err = settle(ctx, one, p.name, p.hibernate(ctx))
			}
		}
		return err
	})
}

// stopRest stops the components that the graph has not stopped.
func stopRest(ctx context.Context, s *scope.Scope) error {
	return eachScope(ctx, s, func(one *scope.Scope) error {
		parts, err := partsOf(ctx, one)
		for i := 0; err == nil && i < len(parts); i++ {
			if p := parts[i]; p.component == nil || !p.component.IsHibernated() {
				err = p.hibernate(ctx)
			}
		}
		return settle(ctx, one, anyComponent, err)
	})
}

// eachScope ends with s, since the way to a target may be among its workloads. An error holds up no other scope.
func eachScope(ctx context.Context, s *scope.Scope, do func(*scope.Scope) error) error {
	all, err := targets.Of(ctx, s)
	if err != nil {
		return err
	}
	for _, further := range scope.StepScopes(ctx, s) {
		if further != s && !slices.Contains(all, further) {
			all = append(all, further)
		}
	}
	var results []error
	for _, one := range all {
		results = append(results, do(one))
	}
	if others := apiclient.Worst(results...); apiclient.IsPending(others) && !targets.IsInaccessible(others) {
		return others
	}
	return apiclient.Worst(append(results, do(s))...)
}

// part is one component of a scope.
type part struct {
	scope *scope.Scope
	name  string
	// component is nil if only the record knows of it.
	component *scope.Component
}

func (p part) call() scope.Call {
	if p.component != nil {
		return p.component.Call()
	}
	return p.scope.Call(p.name)
}

func (p part) hibernate(ctx context.Context) error {
	return p.call().Diagnosing().Try(ctx, scope.Hibernate)
}

// partsOf returns the components that are recorded or declared, last first.
func partsOf(ctx context.Context, s *scope.Scope) (parts []part, _ error) {
	r, err := s.Record().Get(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range r.Components {
		if e.Name != stored.ScopeNotesEntry {
			parts = append(parts, part{s, e.Name, s.Component(e.Name)})
		}
	}
	for _, c := range s.Components() {
		if r.Entry(c.Name()) == nil {
			parts = append(parts, part{s, c.Name(), c})
		}
	}
	slices.Reverse(parts)
	return parts, nil
}
