package conformance_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// requireCaught checks one promise, and expects a violation that says all of the texts.
func requireCaught(t *testing.T, subject conformance.Subject, promise conformance.Promise, says ...string) {
	t.Helper()
	subject.Patience = 20 * time.Second
	violations := conformance.Check(t, cp, subject, promise).Violations
	require.Len(t, violations, 1)
	for _, text := range says {
		assert.Contains(t, violations[0].Detail, text)
	}
}

// eagerPlanner carries out the verb that it should only plan, if its condition holds.
type eagerPlanner struct {
	*kube.Component
	deploysIf func(context.Context) bool
	destroys  bool
}

func (p eagerPlanner) Plan(ctx context.Context) (component.Plan, error) {
	if p.deploysIf != nil && p.deploysIf(ctx) {
		return nil, p.Deploy(ctx)
	}
	return p.Component.Plan(ctx)
}

func (p eagerPlanner) PlanDestroy(ctx context.Context) (component.Plan, error) {
	if p.destroys {
		return nil, p.Destroy(ctx)
	}
	return p.Component.PlanDestroy(ctx)
}

// eagerObserver has an effect outside Kubernetes whenever it is asked whether it is ready.
type eagerObserver struct {
	*kube.Component
	effect func()
}

func (o eagerObserver) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	o.effect()
	return o.Component.Observe(ctx, goal)
}

// deployingObserver writes with its caller's context, which does no harm in a plan.
type deployingObserver struct{ *kube.Component }

func (o deployingObserver) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	if err := o.Deploy(ctx); err != nil {
		return component.Observation{}, err
	}
	return o.Component.Observe(ctx, goal)
}

func TestAPlanThatWritesIsCaught(t *testing.T) {
	t.Parallel()
	sound := func(s *kube.Scope, value string) *kube.Component {
		return declare(s, kube.Policy{}, nil, fixture.ConfigMap("settings", "a", value), fixture.Deployment("", "web"))
	}
	// It deploys in place of a plan with that many changes.
	deploysAt := func(changes int, value string) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			c := sound(s, value)
			return eagerPlanner{Component: c, deploysIf: func(ctx context.Context) bool {
				plan, _ := c.Plan(ctx)
				return len(plan) == changes
			}}
		}
	}
	var effects []string
	for says, subject := range map[string]conformance.Subject{
		"before Deploy: Plan alone sent":           {Build: deploysAt(2, "1")},
		"with the changed values: Plan alone sent": {Build: deploysAt(1, "1"), Changed: deploysAt(1, "2")},
		"after a crash after write 2 of Deploy":    {Build: deploysAt(1, "1")},
		"after Deploy: PlanDestroy alone sent": {Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return eagerPlanner{Component: sound(s, "1"), destroys: true}
		}},
		"before Deploy: Observe for the goal ready sent": {Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return deployingObserver{sound(s, "1")}
		}},
		"lazy node after the component has changed what is outside": {
			External: func() []string { return effects },
			Build: func(s *kube.Scope) component.DeployMigrateWaiter {
				return eagerObserver{sound(s, "1"), func() { effects = append(effects, "bucket") }}
			},
		},
	} {
		t.Run(says, func(t *testing.T) { requireCaught(t, subject, conformance.PlanWritesNothing, says) })
	}
}
