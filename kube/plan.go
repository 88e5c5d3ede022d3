package kube

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Plan returns what Deploy would change. It writes nothing.
func (c *Component) Plan(ctx context.Context) (component.Plan, error) {
	return c.call().plan(ctx, deploy)
}

// PlanDestroy returns what Destroy would change. It writes nothing.
func (c *Component) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return c.call().plan(ctx, destroy)
}

// planKey finds the writer that lists the changes of the attempts under a context.
type planKey struct{}

// plan runs a verb as a dry run, and returns its changes.
func (c call) plan(ctx context.Context, verb step) (component.Plan, error) {
	all := dryrun.New(nil, nil, c.name)
	seen, err := asObservation(c.try(context.WithValue(dryRun(ctx), planKey{}, all), verb))
	if err == nil && !seen.Done {
		all.Add(component.Change{Action: component.Unknown, Diff: "the rest cannot be planned yet: " + seen.String()})
	}
	plan := all.Changes()
	if len(plan) > 0 {
		c.scope.learnSecrets(ctx)
	}
	for i := range plan {
		plan[i].Diff = c.scope.Redact(plan[i].Diff)
	}
	return plan, err
}

// dryRun also forbids blocking: a wait for something that was never written would not end.
func dryRun(ctx context.Context) context.Context {
	return component.NonBlocking(runstate.WithDryRun(ctx))
}

// nest returns a context under which the changes of nested calls count as this attempt's.
func (a *attempt) nest(ctx context.Context) context.Context {
	if !a.isDryRun() {
		return ctx
	}
	return context.WithValue(ctx, planKey{}, a.plan)
}

// reportChanges passes what a dry run would have written on to the plan that asked for it, if there is one.
func (a *attempt) reportChanges(ctx context.Context) {
	if outer, found := ctx.Value(planKey{}).(*dryrun.Writer); found && a.isDryRun() {
		outer.Add(a.plan.Changes()...)
	}
	if a.isDryRun() && runstate.IsRehearsal(ctx) {
		a.plan.ShareResults()
	}
}

// skipsExternalHook reports whether a hook must not run, as a dry run could not hold back its effects.
func (a *attempt) skipsExternalHook() bool {
	if !a.isDryRun() || !a.component.definition.External {
		return false
	}
	a.plan.Add(component.Change{Action: component.Unknown})
	return true
}
