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
	l := p.lab
	for _, setting := range []struct {
		name  string
		build Builder
	}{{"alone", build}, {"in a graph with a lazy node after the component", beforeLazyNode(build)}} {
		for _, v := range []verb{plan, planDestroy} {
			before, external := len(p.tap.Writes()), l.externalNow()
			_ = p.doAt(l.source, setting.build, v) // A plan may fail, such as for an object that is still to be made.
			sent := p.tap.Writes()[before:]
			l.require(len(sent) == 0, "%s %s sent %v", v.name, setting.name, sent)
			l.require(slices.Equal(external, l.externalNow()), "%s %s has changed what is outside Kubernetes", v.name, setting.name)
		}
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
