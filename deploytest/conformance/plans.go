package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

var (
	plan = verb{"Plan", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		planner, ok := c.(component.Planner)
		if !ok {
			return nil
		}
		_, err := planner.Plan(ctx)
		return err
	}}
	planDestroy = verb{"PlanDestroy", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		planner, ok := c.(component.DestroyPlanner)
		if !ok {
			return nil
		}
		_, err := planner.PlanDestroy(ctx)
		return err
	}}
)

// observe is no dry run, so nothing but the component keeps it from writing.
func observe(goal component.Goal) verb {
	return verb{"Observe", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		observer, ok := c.(component.Observer)
		if !ok {
			return nil
		}
		_, err := observer.Observe(ctx, goal)
		return err
	}}
}

func checkPlans(l *lab) {
	l.begin("before Deploy")
	p := l.start()
	p.requirePlansWriteNothing(l.subject.Build)

	l.step = "after Deploy"
	l.must(p.do(deploy))
	writes := len(p.tap.Writes())
	p.requirePlansWriteNothing(l.subject.Build)
	if l.subject.Changed != nil {
		l.step = "after Deploy, with the changed values"
		p.requirePlansWriteNothing(l.subject.Changed)
	}

	for n := 1; n <= writes; n++ {
		l.begin("after a crash after write %d of Deploy", n)
		crashing := l.start()
		crashing.tap.CrashAfter(n)
		_ = crashing.do(deploy) // The crash fails it.
		if sent := crashing.tap.Writes(); len(sent) >= n {
			l.step += fmt.Sprintf(" (%s)", sent[n-1])
		}
		l.faults++
		crashing.stop()
		l.start().requirePlansWriteNothing(l.subject.Build)
	}
}

func (p *process) requirePlansWriteNothing(build Builder) {
	// A plan may fail, such as for an object that is still to be made, and so may Observe.
	requireNoWrite := func(v verb, setting string, build Builder) {
		l := p.lab
		before, external := len(p.tap.Writes()), l.externalNow()
		_ = p.doAt(l.source, build, v)
		sent := p.tap.Writes()[before:]
		l.require(len(sent) == 0, "%s %s sent %v", v.name, setting, sent)
		l.require(slices.Equal(external, l.externalNow()), "%s %s has changed what is outside Kubernetes", v.name, setting)
	}
	for _, v := range []verb{plan, planDestroy} {
		requireNoWrite(v, "alone", build)
		requireNoWrite(v, "in a graph with a lazy node after the component", beforeLazyNode(build))
	}
	for _, goal := range []component.Goal{component.Ready, component.Gone, component.Migrated} {
		requireNoWrite(observe(goal), "for the goal "+string(goal), build)
	}
}

// beforeLazyNode makes a plan ask whether the component is ready, since only then can the lazy node be built.
func beforeLazyNode(build Builder) Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter {
		g := component.NewGraph()
		g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return component.NoOp(), nil }, g.Add("subject", build(s)))
		return g
	}
}
