package recordops

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
)

// This file extends to a scope's targets what is done with its record.

// eachTarget calls do for all targets at once, so that a silent one does not hold up the others.
func eachTarget(ctx context.Context, s *scope.Scope, do func(target *scope.Scope) error) error {
	all, err := targets.Of(ctx, s)
	if err != nil {
		return err
	}
	return apiclient.InParallel(ctx, all, do)
}

// eachReachable is eachTarget for work that must not wait for a target.
func eachReachable(ctx context.Context, s *scope.Scope, do func(context.Context, *scope.Scope) error) error {
	return eachTarget(ctx, s, func(target *scope.Scope) error {
		if err := do(ctx, target); !targets.IsInaccessible(err) && !component.IsTerminal(err) {
			return err
		}
		return nil
	})
}

// pruneTargets empties the targets that have left the graph, and prunes in the others.
func pruneTargets(ctx context.Context, s *scope.Scope) error {
	return eachTarget(ctx, s, func(target *scope.Scope) error {
		hasLeft := targets.HasLeft(target)
		if hasLeft {
			if err := awaitAllBuilt(ctx, s); err != nil {
				return err
			}
		}
		err := pruneScope(ctx, target)
		if err == nil && hasLeft {
			err = dropRecord(ctx, target)
		}
		switch {
		case hasLeft && (err == nil || targets.DoesWithout(ctx, target, err)):
			return targets.Unlist(ctx, target)
		case err == nil:
			return targets.NotePruned(ctx, target)
		case targets.DoesWithout(ctx, target, err):
			return targets.Abandon(ctx, target)
		default:
			return targets.ExplainRemoval(target, err)
		}
	})
}

func planPruneTargets(ctx context.Context, s *scope.Scope) (whole component.Plan, _ error) {
	all, err := targets.Of(ctx, s)
	for i := 0; err == nil && i < len(all); i++ {
		var part component.Plan
		if seen, _ := scope.AsObservation(awaitAllBuilt(ctx, s)); targets.HasLeft(all[i]) && !seen.Done {
			part = component.Plan{{Action: component.Unknown, Diff: seen.String()}}
		} else if part, err = PlanPrune(ctx, all[i]); targets.DoesWithout(ctx, all[i], err) {
			err = nil
		}
		whole = append(whole, part...)
	}
	return whole, err
}

func destroyTargets(ctx context.Context, s *scope.Scope) error {
	return eachTarget(ctx, s, func(target *scope.Scope) error {
		defer targets.BeginDestroy(target)()
		if err := destroy(ctx, target); err != nil && !targets.DoesWithout(ctx, target, err) {
			return targets.ExplainRemoval(target, err)
		}
		return targets.Unlist(ctx, target)
	})
}

// releaseUnusedTargets comes after pruning.
func releaseUnusedTargets(ctx context.Context, s *scope.Scope) {
	if all, err := targets.Of(ctx, s); err == nil && s.Root() == s {
		targets.Release(s, all...)
	}
}
