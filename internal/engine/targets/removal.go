package targets

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file decides when a removal may do without its target.

// isLeaving reports whether the whole target is to be emptied.
func (l *link) isLeaving() bool {
	return !l.isNamed || l.scope.Settings().ForTeardown || l.isDestroyed.Load()
}

// BeginDestroy makes a target's scope behave as one for a teardown, until end is called.
func BeginDestroy(s *scope.Scope) (end func()) {
	mark := func(isDestroyed bool) {
		if !s.Settings().ForTeardown {
			linkOf(s).isDestroyed.Store(isDestroyed)
			linkOf(s).opened.Store(nil)
		}
	}
	mark(true)
	return func() { mark(false) }
}

// SkipsRemoval implements [scope.Link].
func (l *link) SkipsRemoval(ctx context.Context, err error) bool {
	switch {
	case l.scope.Err() != nil && l.scope.Settings().ForTeardown: // The record has the target as it was last valid.
		return true
	case err != nil:
		isSkipped := l.passesOver(ctx, err)
		l.hasSkipped.CompareAndSwap(false, isSkipped)
		return isSkipped
	case l.hasSkipped.Load() && (runstate.ModeOf(ctx).ReadOnly || component.MayBlock(ctx)): // Observe, or a wait.
		return true
	default:
		return l.Void() != nil || !runstate.ModeOf(ctx).SwitchedOff && l.awaitsDestination(ctx)
	}
}

// passesOver reports whether a removal that has failed counts as done. Whatever the target answers, it cannot keep an
// owner that abandons it.
func (l *link) passesOver(ctx context.Context, err error) bool {
	isAbandoned := l.scope.Settings().AbandonTargets && l.isLeaving() && !apiclient.IsPending(err)
	return (isAbandoned || IsInaccessible(err)) && l.doesWithout(ctx, err)
}

// doesWithout reports whether a target that cannot be used may be left as it is.
func (l *link) doesWithout(ctx context.Context, err error) bool {
	if ctx.Err() != nil {
		return false
	}
	listed, unknown := l.listed(ctx)
	settings := l.scope.Settings()
	switch {
	case unknown != nil:
		return false
	case listed.RecordUID == "" && !settings.WithoutRecord, settings.AbandonTargets:
		return true
	case l.entry.IsRemote():
		return false
	default: // The account's rights have gone with its namespace, as will the objects.
		return apierrors.IsForbidden(err) && (settings.AbandonExternal || scope.IsGoneOrDeleted(ctx, l.root, settings.RecordNamespace))
	}
}

// DoesWithout reports whether pruning or a teardown may pass over a target whose removal has failed.
func DoesWithout(ctx context.Context, s *scope.Scope, err error) bool {
	return err != nil && wantsNothing(s) && linkOf(s).passesOver(ctx, err)
}
