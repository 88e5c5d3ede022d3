package members

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
)

// plan lists the deletions that are due, without asking the application in which order they would come.
func (s *Set) plan(ctx context.Context, live *appsv1.StatefulSet, state State) error {
	members, _, err := s.listMembers(ctx, live, state.Count)
	if err != nil {
		return err
	}
	claims, err := s.listClaims(ctx)
	if err != nil {
		return err
	}
	for position, m := range members {
		stays, isRebuilt := int32(position) < s.wanted(), slices.Contains(state.Rebuilds, m.name)
		for _, claim := range claims.of(m.name) {
			if err == nil && (stays && isRebuilt || !stays && s.deletesClaims()) {
				err = s.delete(ctx, claim)
			}
		}
		if err == nil && m.pod != nil && stays && (isRebuilt || m.isOutdated) {
			err = s.delete(ctx, m.pod)
		}
	}
	return err
}
