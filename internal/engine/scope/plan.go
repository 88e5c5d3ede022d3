package scope

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Plan returns what Deploy would change.
func (c *Component) Plan(ctx context.Context) (component.Plan, error) {
	return c.callFor(component.Ready).Plan(ctx, deploy)
}

// PlanDestroy returns what Destroy would change.
func (c *Component) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return c.callFor(component.Gone).Plan(ctx, destroy)
}

// Plan runs a verb as a dry run, and returns its changes.
func (c Call) Plan(ctx context.Context, verb Hook) (component.Plan, error) {
	all := dryrun.New(nil, nil, dryrun.Results{}, c.name)
	seen, err := AsObservation(c.Try(withPlan(runstate.WithDryRun(ctx), all), verb))
	if err == nil && !seen.Done {
		all.Add(component.Change{Action: component.Unknown, Diff: "the rest cannot be planned yet: " + seen.String()})
	}
	return c.scope.CleanPlan(ctx, all.Changes("")), err
}

func withPlan(ctx context.Context, changes *dryrun.Writer) context.Context {
	return runstate.WithMode(ctx, func(m *runstate.Mode) { m.Plan = changes })
}

// nest returns a context under which the changes of nested calls count as the attempt's.
func nest(ctx context.Context, a *Attempt) context.Context {
	if !a.IsDryRun() {
		return ctx
	}
	return withPlan(ctx, a.plan)
}

// reportChanges passes what a dry run would have written on to the plan that asked for it, and to later calls. What no
// plan lists stays unknown to those too, so that they list it if they write the same.
func reportChanges(ctx context.Context, a *Attempt) {
	if outer, found := runstate.ModeOf(ctx).Plan.(*dryrun.Writer); found && a.IsDryRun() {
		outer.Add(a.plan.Changes(a.Identity.Target.Name)...)
		a.plan.ShareResults()
	}
}

// skipsExternalHook reports whether a hook must not run, as a dry run could not hold back its effects.
func skipsExternalHook(a *Attempt) bool {
	if !a.IsDryRun() || !a.Component.definition.External {
		return false
	}
	a.plan.Add(component.Change{Action: component.Unknown})
	return true
}
