package restarts

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/kube"
)

func isWorkloadOrJob(kind schema.GroupKind) bool {
	return restart.MayRunPods(kind) || kind == object.Job
}

// areHealthy looks at the objects of some kinds, for an owner whose step does not tell: a component that is held or
// has failed does not look at its objects, and a paused owner has no step. It covers the targets, and the further
// scopes of the step under ctx.
func areHealthy(ctx context.Context, lead *kube.Scope, counts func(schema.GroupKind) bool) bool {
	own := (*scope.Scope)(lead)
	scopes, err := targets.Of(ctx, own)
	if err != nil {
		return false
	}
	for _, s := range scope.StepScopes(ctx, own) {
		if !slices.Contains(scopes, s) {
			scopes = append(scopes, s)
		}
	}
	for _, s := range scopes {
		components, err := (*kube.Scope)(s).Status(ctx)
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
