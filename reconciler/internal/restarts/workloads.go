package restarts

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

func isWorkloadOrJob(kind schema.GroupKind) bool {
	return restart.MayRunPods(kind) || kind == object.Job
}

// areHealthy looks at the objects of some kinds, for an owner whose step does not tell: a component that is held or
// has failed does not look at its objects, and a paused owner has no step. It covers the further scopes of the step under ctx.
func areHealthy(ctx context.Context, lead *kube.Scope, counts func(schema.GroupKind) bool) bool {
	scopes := []*kube.Scope{lead}
	if step, isInStep := runstate.PositionOf(ctx).Step.(*scope.Step); isInStep {
		for _, other := range step.Others() {
			scopes = append(scopes, (*kube.Scope)(other))
		}
	}
	for _, s := range scopes {
		components, err := s.Status(ctx)
		if err != nil {
			return false
		}
		for _, c := range components {
			for _, o := range c.Objects {
				if counts(o.Kind.GroupKind()) && mayBeRestarting(o.Status) {
					return false
				}
			}
		}
	}
	return true
}

// mayBeRestarting is false also for an object that the record lists, but that is not the owner's or not there.
func mayBeRestarting(status health.Status) bool {
	return status.State != health.Healthy && status.State != health.Suspended && status.Reason != "NotFound" && status.Reason != "NotOurs"
}
