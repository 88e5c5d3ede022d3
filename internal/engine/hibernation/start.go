package hibernation

import (
	"context"
	"slices"
	"time"

	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
)

// StartRest starts the hibernated components that a Deploy has not reached, since a node before them is held or has
// failed. They would be running if the owner had never hibernated.
//
// They start in the reverse of the order in which they were stopped, each once all others are ready or known to be
// broken. Call StartRest again when something has changed.
func StartRest(ctx context.Context, s *scope.Scope) error {
	all := allParts(ctx, s)
	for _, next := range inStartOrder(ctx, all) {
		if slices.ContainsFunc(all, func(p part) bool { return isStarting(ctx, p) }) {
			return nil
		}
		if err := forget(ctx, next.scope); err != nil {
			return err
		}
		if err := next.call().Try(ctx, stop.Wake); err != nil {
			return err
		}
	}
	return nil
}

// allParts passes over what cannot be read, which must not keep the rest stopped, and over what is switched off.
func allParts(ctx context.Context, s *scope.Scope) (all []part) {
	_ = eachScope(ctx, s, func(one *scope.Scope) error {
		parts, _ := partsOf(ctx, one)
		all = append(all, parts...)
		return nil
	})
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(p part) bool { return p.component != nil && p.component.IsLeaving() })
}

// inStartOrder returns the parts that are hibernated.
func inStartOrder(ctx context.Context, all []part) (hibernated []part) {
	stoppedAt := map[part]time.Time{}
	for _, p := range all {
		_ = p.call().Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
			if at, isHibernated := stop.HibernatedAt(ctx, a); isHibernated {
				hibernated, stoppedAt[p] = append(hibernated, p), at
			}
			return nil
		})
	}
	slices.SortStableFunc(hibernated, func(x, y part) int { return stoppedAt[y].Compare(stoppedAt[x]) })
	return hibernated
}

func isStarting(ctx context.Context, p part) (is bool) {
	_ = p.call().Diagnosing().Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
		is = stop.IsStarting(ctx, a)
		return nil
	})
	return is
}
