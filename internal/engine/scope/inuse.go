package scope

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// leftInUse returns the objects that Destroy has had to leave. In a graph they hold up no other node, which may be
// the one that has their user.
func leftInUse(c *Component) []record.Item {
	if items := c.progress.inUse.Load(); items != nil && c.IsLeaving() {
		return *items
	}
	return nil
}

// RemoveInUse tries again to remove the objects that Destroy has had to leave.
func RemoveInUse(ctx context.Context, s *Scope) error {
	var results []error
	for _, c := range slices.Backward(s.Components()) {
		if len(leftInUse(c)) > 0 && runstate.MayWrite(ctx) {
			results = append(results, retryVerb(ctx, c.Call(), removeInUse))
		}
	}
	return apiclient.Worst(results...)
}

func removeInUse(ctx context.Context, a *Attempt) error {
	left, err := removeAll(ctx, a)
	if err != nil {
		return err
	}
	return cmp.Or(noteRemaining(ctx, a, left), left.InUseStatus, left.Status)
}

// finishDestroys waits only if the whole graph goes. Otherwise the user may be one that Prune has yet to remove, and
// so Prune says what stays.
func finishDestroys(ctx context.Context, s *Scope, hasDeployed bool) error {
	if !hasDeployed && !slices.ContainsFunc(s.Components(), func(c *Component) bool { return !c.IsLeaving() }) {
		return RemoveInUse(ctx, s)
	}
	if err := RemoveInUse(component.NonBlocking(ctx), s); !apiclient.IsPending(err) {
		return err
	}
	return nil
}
