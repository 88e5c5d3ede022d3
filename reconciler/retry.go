package reconciler

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
)

// retryIfAsked obeys RetryAnnotation in the scopes, and returns it if it can go. Remove it before the step which starts
// the Jobs, so that neither a crash nor a failure of the step can repeat the retry.
func retryIfAsked(ctx context.Context, owner client.Object, view *peers.View, scopes func() []*kube.Scope) (removable []peers.Request, err error) {
	request, isAsked := requestOf(owner, RetryAnnotation)
	if !isAsked {
		return nil, nil
	}
	if !view.IsDone(request) {
		for _, s := range scopes() {
			if err := retry(ctx, s); err != nil {
				return nil, err
			}
		}
	}
	return view.SetDone([]peers.Request{request}), nil
}

// retry passes over a damaged record, which the step reports.
func retry(ctx context.Context, s *kube.Scope) error {
	if err := s.Retry(ctx); !component.IsTerminal(err) {
		return err
	}
	return nil
}

// scopesOf returns the owner's scope, and the others that Build makes. A plan finds those, since it visits the nodes
// that are blocked too.
func (d *definition[T]) scopesOf(ctx context.Context, owner T, next action) []*kube.Scope {
	own, plan := d.scope(owner), (*component.Graph).Plan
	if next == actionTearDown {
		own, plan = d.scope(owner, kube.ForTeardown()), (*component.Graph).PlanDestroy
	}
	ctx, step := lead(runstate.WithDryRun(ctx), own)
	if graph, err := build(ctx, &d.Options, own, owner); err == nil { // The step reports any error.
		_, _ = plan(graph, ctx)
	}
	scopes := []*kube.Scope{own}
	for _, other := range step.Others() {
		scopes = append(scopes, (*kube.Scope)(other))
	}
	return scopes
}

// scopeToPlan returns the owner's scope as the next step would find it.
func (d *definition[T]) scopeToPlan(ctx context.Context, owner T, more ...kube.ScopeOption) *kube.Scope {
	s := d.scope(owner, more...)
	if _, isAsked := owner.GetAnnotations()[RetryAnnotation]; isAsked {
		_ = engineOf(s).Record().Assume(ctx, func() error { return s.Retry(ctx) }) // The plan meets the same error.
	}
	return s
}
