package reconciler

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// This file is about the turn of an owner that is not being deployed.

// giveUpTurn is for an owner that is being migrated or deleted. Neither waits for the turns: an owner that is refused
// one finds out by itself that this turn is over.
func (r *runner[T]) giveUpTurn(ctx context.Context, owner T) {
	if err := r.endTurn(ctx, owner); err != nil {
		log.FromContext(ctx).V(1).Info("Cannot end the owner's turn", "cause", err.Error())
	}
}

// endTurnIfHealthy is for an owner that is paused or only observed.
func (r *runner[T]) endTurnIfHealthy(ctx context.Context, owner T) error {
	return r.turns.EndIfHealthy(ctx, client.ObjectKeyFromObject(owner), r.scope(owner))
}
