package conformance

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/kube"
)

// complete has the optional interfaces that a graph finds by type assertion alone. It also looks for Deployed
// and Identity inside a wrapper, so those two are checked through a graph.
type complete interface {
	component.DeployMigrateWaiter
	component.Observer
	component.Planner
	component.DestroyPlanner
	component.PermissionLister
	component.Exporter
	component.RestoreChecker
}

// checkInterfaces takes the subject through its life once, and compares what each optional interface says with
// what has happened.
func checkInterfaces(l *lab) {
	l.begin("Deploy")
	d := deployment{process: l.start(), given: l.look()}
	// A component that makes no object notes its deployment only behind such a dependency.
	l.must(d.doAt(l.source, behindInitially(l.subject.Build, component.NoOp()), deploy))
	if d.noteMade(); len(d.all.where(object.isRecord)) == 0 {
		return // The subject is not built on kube.
	}

	l.step = "after Deploy"
	d.requireMethods()
	d.requireReached(component.Ready, true)
	d.requireDeployed(true)
	d.requireIdentity()
	d.requirePermissions()
	for _, change := range d.planOf(complete.Plan) {
		l.require(change.Action == component.Unknown, "Plan has a change: %s", component.Plan{change})
	}
	if len(d.made) > 0 {
		d.requireReached(component.Migrated, false)
	}
	if len(disposable(d.made)) > 0 {
		d.requireReached(component.Gone, false)
	}
	destroyPlan := d.planOf(complete.PlanDestroy)

	l.step = "after Migrate"
	var state component.State
	l.must(d.do(migrate, export(&state)))
	d.requireReached(component.Migrated, true)
	passive, writes := l.look(), len(d.tap.Writes())
	l.must(d.doAt(l.destination, l.subject.Build, optional("CheckRestore", func(ctx context.Context, c complete) error {
		return c.CheckRestore(ctx, &state)
	})))
	l.require(len(d.tap.Writes()) == writes, "CheckRestore sent %v", d.tap.Writes()[writes:])

	l.step = "after Destroy"
	l.must(d.do(destroy))
	d.requireReached(component.Gone, true)
	left := l.look()
	if len(d.made.only(left)) == 0 { // What is kept may still count as deployed, as a snapshot does.
		d.requireDeployed(false)
	}
	deleted := slices.Sorted(maps.Keys(disposable(passive).without(left)))
	l.require(len(deleted) == 0 || len(destroyPlan) > 0, "PlanDestroy had no change, but Destroy has deleted %v", deleted)

	l.begin("before Deploy")
	p := l.start()
	p.requireDeployed(false)
	if len(d.made) > 0 {
		l.require(len(p.planOf(complete.Plan)) > 0, "Plan has no change")
	}
}

// optional is a verb of a subject that has passed requireMethods.
func optional(name string, run func(context.Context, complete) error) verb {
	return verb{name, func(ctx context.Context, c component.DeployMigrateWaiter) error { return run(ctx, c.(complete)) }}
}

func has[Interface any](c component.Deployer) bool {
	_, ok := c.(Interface)
	return ok
}

func (p *process) subject() component.DeployMigrateWaiter {
	return p.lab.subject.Build(p.cluster.ScopeFor(p.lab.source))
}

func (p *process) requireMethods() {
	c := p.subject()
	methods := map[string]bool{
		"Observe": has[component.Observer](c), "Plan": has[component.Planner](c), "PlanDestroy": has[component.DestroyPlanner](c),
		"Permissions": has[component.PermissionLister](c), "Export": has[component.Exporter](c), "CheckRestore": has[component.RestoreChecker](c),
	}
	maps.DeleteFunc(methods, func(_ string, exists bool) bool { return exists })
	p.lab.require(len(methods) == 0, "%T lacks %v: %s", c, slices.Sorted(maps.Keys(methods)), embedAdvice)
}

const embedAdvice = "embed the component itself, or a component.Wrapper"

func (p *process) requireReached(goal component.Goal, want bool) {
	var seen component.Observation
	p.lab.must(p.do(optional("Observe", func(ctx context.Context, c complete) (err error) {
		seen, err = c.Observe(ctx, goal)
		return err
	})))
	p.lab.require(seen.Done == want, "Observe says of the goal %s: %s", goal, seen)
}

func (p *process) planOf(method func(complete, context.Context) (component.Plan, error)) (changes component.Plan) {
	p.lab.must(p.do(optional("planning", func(ctx context.Context, c complete) (err error) {
		changes, err = method(c, ctx)
		return err
	})))
	return changes
}

func behindInitially(build Builder, dependency component.Deployer) Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter {
		g := component.NewGraph()
		g.Add("subject", build(s), g.Add("dependency", dependency).Initially())
		return g
	}
}

// inGraph runs check on the graph that build returns.
func (p *process) inGraph(name string, build Builder, check func(context.Context, *component.Graph) error) error {
	return p.doAt(p.lab.source, build, verb{name, func(ctx context.Context, c component.DeployMigrateWaiter) error {
		return check(ctx, c.(*component.Graph))
	}})
}

// requireDeployed expects a graph to pass an initial dependency that is not ready, or not to.
func (p *process) requireDeployed(want bool) {
	if want && has[*component.Graph](p.subject()) {
		return // A graph cannot answer for its lazy nodes.
	}
	down := component.Funcs{ObserveFunc: func(context.Context, component.Goal) (component.Observation, error) {
		return component.Observation{Reason: "Down"}, nil
	}}
	var report component.Report
	p.lab.must(p.inGraph("Step", behindInitially(p.lab.subject.Build, down), func(ctx context.Context, g *component.Graph) (err error) {
		report, err = g.Step(ctx)
		return err
	}))
	passed := report.Nodes[1].Phase != component.Blocked
	p.lab.require(passed || !want, "Deployed is false or hidden, so the component stays behind an initial dependency: %s", embedAdvice)
	p.lab.require(!passed || want, "Deployed is true, so the component passes an initial dependency")
}

// requireIdentity expects a graph to refuse the subject twice on one scope, but not on two.
func (p *process) requireIdentity() {
	l := p.lab
	if has[*component.Graph](p.subject()) {
		return // As for Deployed.
	}
	twice := func(second func(*kube.Scope) *kube.Scope) error {
		return p.inGraph("Observe", func(s *kube.Scope) component.DeployMigrateWaiter {
			g := component.NewGraph()
			g.Add("first", l.subject.Build(s))
			g.Add("second", l.subject.Build(second(s)))
			return g
		}, func(ctx context.Context, g *component.Graph) error {
			_, err := g.Observe(ctx, component.Gone)
			return err
		})
	}
	l.require(twice(func(s *kube.Scope) *kube.Scope { return s }) != nil,
		"Identity differs or is hidden, so a graph accepts the component twice: %s", embedAdvice)
	if err := twice(func(*kube.Scope) *kube.Scope { return p.cluster.ScopeFor(l.destination) }); err != nil {
		l.must(fmt.Errorf("a graph refuses the components of two scopes, whose Identity must differ: %w", err))
	}
}

// requirePermissions expects a rule for each resource that the process has written to.
func (p *process) requirePermissions() {
	var needs component.Permissions
	p.lab.must(p.do(optional("Permissions", func(ctx context.Context, c complete) (err error) {
		needs, err = c.Permissions(ctx)
		return err
	})))
	names := func(list []string, name string) bool {
		return slices.Contains(list, name) || slices.Contains(list, "*")
	}
	for _, write := range p.tap.Writes() {
		at, isObject := objects.PlaceOf(write.Path)
		p.lab.require(!isObject || at.Resource.Resource == "events" || slices.ContainsFunc(needs, func(rule component.Permission) bool {
			return names(rule.APIGroups, at.Resource.Group) && names(rule.Resources, at.Resource.Resource) &&
				(rule.Namespace == "" || rule.Namespace == at.Namespace)
		}), "Permissions has no rule for %s", write)
	}
}
