package conformance_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// liar gives a wrong answer in the named method.
type liar struct {
	*kube.Component
	in string
}

func (l liar) Deployed(ctx context.Context) (bool, error) {
	deployed, err := l.Component.Deployed(ctx)
	return deployed && l.in != "Deployed is false" || l.in == "Deployed is true", err
}

func (l liar) Identity() string {
	if l.in == "Identity must differ" {
		return "always the same"
	}
	return l.Component.Identity()
}

func (l liar) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	seen, err := l.Component.Observe(ctx, goal)
	seen.Done = seen.Done || l.in == "Observe says of the goal gone" && goal == component.Gone
	return seen, err
}

func (l liar) Plan(ctx context.Context) (component.Plan, error) {
	switch l.in {
	case "Plan has no change":
		return nil, nil
	case "Plan has a change":
		return component.Plan{{Action: component.Created}}, nil
	}
	return l.Component.Plan(ctx)
}

func (l liar) PlanDestroy(ctx context.Context) (component.Plan, error) {
	if l.in == "PlanDestroy had no change" {
		return nil, nil
	}
	return l.Component.PlanDestroy(ctx)
}

func (l liar) Permissions(ctx context.Context) (component.Permissions, error) {
	if l.in == "Permissions has no rule" {
		return nil, nil
	}
	return l.Component.Permissions(ctx)
}

func (l liar) CheckRestore(ctx context.Context, state *component.State) error {
	if l.in == "CheckRestore: refused" {
		return errors.New("refused")
	}
	return l.Component.CheckRestore(ctx, state)
}

// handForwarded has every optional interface but Identity.
type handForwarded interface {
	component.DeployMigrateWaiter
	component.Observer
	component.Planner
	component.DestroyPlanner
	component.PermissionLister
	component.Exporter
	component.RestoreChecker
	component.DeployedChecker
}

func TestAnOptionalInterfaceThatIsHiddenOrWrongIsCaught(t *testing.T) {
	t.Parallel()
	as := func(wrap func(*kube.Component) component.DeployMigrateWaiter) conformance.Subject {
		return conformance.Subject{Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return wrap(declare(s, kube.Policy{}, nil, fixture.ConfigMap("settings")))
		}}
	}
	subjects := map[string]conformance.Subject{
		"lacks [CheckRestore Export Observe Permissions Plan PlanDestroy]": as(func(c *kube.Component) component.DeployMigrateWaiter {
			return struct{ component.DeployMigrateWaiter }{c}
		}),
		"Identity differs or is hidden": as(func(c *kube.Component) component.DeployMigrateWaiter { return struct{ handForwarded }{c} }),
	}
	for _, says := range []string{
		"Deployed is false", "Deployed is true", "Identity must differ", "Observe says of the goal gone", "Plan has no change",
		"Plan has a change", "PlanDestroy had no change", "Permissions has no rule", "CheckRestore: refused",
	} {
		subjects[says] = as(func(c *kube.Component) component.DeployMigrateWaiter { return liar{c, says} })
	}
	for says, subject := range subjects {
		t.Run(says, func(t *testing.T) { requireCaught(t, subject, conformance.InterfacesTellTheTruth, says) })
	}

	wrapped := as(func(c *kube.Component) component.DeployMigrateWaiter { return component.Wrapper{Inner: c} })
	assert.Empty(t, conformance.Check(t, cp, wrapped, conformance.InterfacesTellTheTruth).Violations)
}
