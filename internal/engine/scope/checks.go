package scope

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the checks that Observe runs once, and a wait repeats.

func checkFor(goal component.Goal) Hook {
	switch goal {
	case component.Gone:
		return checkGone
	case component.Migrated:
		return checkMigrated
	default:
		return checkReady
	}
}

func checkReady(ctx context.Context, a *Attempt) error {
	c, check := a.Component, Ready
	if _, err := c.objects.Load(ctx); err != nil {
		return err
	}
	if c.definition.Ready != nil {
		check = c.definition.Ready
	}
	if err := check(ctx, a); err != nil {
		return err
	}
	review, err := a.Scope.factory.plugins.Review(ctx, a)
	if err != nil || a.IsDryRun() {
		return err
	}
	review.Message = a.Scope.Redact(review.Message)
	if c.progress.review.Store(&review); !c.progress.isReady.Swap(true) {
		a.Writer.Tell(gate.Event{Type: gate.EventReady})
	}
	return nil
}

// Ready checks the health of all that the component wants.
func Ready(ctx context.Context, a *Attempt) error {
	c := a.Component
	known, err := c.objects.Load(ctx)
	if err != nil {
		return err
	}
	items, isFinal, err := c.objects.Items()
	if err == nil && !isFinal {
		err = checkResolvable(a, known.Objects)
	}
	if err != nil {
		return err
	}
	undeclared, err := undeclaredItems(ctx, a)
	if err != nil {
		return err
	}
	if skipped := skippedBy(c); len(skipped) > 0 {
		items, undeclared = record.Without(items, itemsOf(skipped, items)), record.Without(undeclared, itemsOf(skipped, undeclared))
	}
	if len(known.Claimed) > 0 && c.definition.Deploy == nil {
		var answered []record.Item
		if answered, err = a.Scope.factory.plugins.Runner.Ready(ctx, a, known); err != nil && !apiclient.IsPending(err) {
			return err
		}
		items, undeclared = record.Without(items, answered), record.Without(undeclared, answered)
	}
	return mentionDeferred(c, cmp.Or(a.Checker().Ready(ctx, items, undeclared), err))
}

func checkResolvable(a *Attempt, objects []declared.Desired) error {
	for i := range objects {
		switch ref, err := a.Component.objects.Resolve(&objects[i]); {
		case object.IsKindNotServed(err) && !objects[i].IfServed:
			return object.AwaitKind(ref)
		case err != nil && !object.IsKindNotServed(err):
			return ref.Wrap(err)
		}
	}
	return nil
}

// undeclaredItems returns what a hook has applied beside the declared objects. Stale objects are not among
// that: they may stay until a later node is built, which in turn waits for this one.
func undeclaredItems(ctx context.Context, a *Attempt) ([]record.Item, error) {
	e, err := a.Entry().Get(ctx)
	if latest := a.Component.progress.deployed.Load(); latest != nil && a.Component.progress.pruneDeferred.Load() {
		return latest.applied, err
	} else if latest != nil || !slices.ContainsFunc(e.Objects, isWithdrawn) {
		return e.Objects, err
	}
	// A tenant can list any workload in the record, so only those count that the component has added to.
	return slices.DeleteFunc(slices.Clone(e.Objects), func(it record.Item) bool {
		if !isWithdrawn(it) {
			return false
		}
		_, live, err := a.Read(ctx, it, apiclient.Named)
		return err == nil && (live == nil || !inject.IsMarked(a.Identity, live))
	}), err
}

func isWithdrawn(it record.Item) bool { return it.Removal == record.Withdraw }

// wasKept reports whether the data guard has refused an object's deletion.
func wasKept(c *Component, id object.ID, live *object.Live) bool {
	switch live.Annotation(stored.KeepAnnotation) {
	case stored.KeepNeeded:
		return !live.Terminating() && !c.objects.DeletingData().Has(id)
	case stored.KeepAlways:
		return !c.objects.Has(id)
	default:
		return false
	}
}

func checkGone(ctx context.Context, a *Attempt) error {
	c := a.Component
	items, err := declaredAndRecorded(ctx, a)
	if err != nil {
		return err
	}
	inUse := leftInUse(c)
	if runstate.From(ctx) != nil && len(inUse) > 0 {
		items = record.Without(items, inUse)
	}
	view, err := a.Entry().View(ctx)
	if err == nil {
		elsewhere := view.Elsewhere()
		err = a.Checker().Gone(ctx, items, func(id object.ID, live *object.Live) bool { return elsewhere(id, live) || wasKept(c, id, live) })
	}
	if err == nil && c.definition.Gone != nil {
		err = c.definition.Gone(ctx, a)
	}
	if err != nil || c.progress.phase.Load() != phaseDestroyed || a.IsDryRun() || len(inUse) > 0 {
		return err
	}
	if r, err := a.Record.Get(ctx); err != nil || len(r.Components) > 0 && r.Entry(c.Name()) == nil {
		return err
	}
	return WriteOrPutOff(a, func() error {
		// Destroy may have returned while finalizers were still at work.
		if err := a.Entry().Drop(ctx); err != nil {
			return err
		}
		return releaseIfEmpty(ctx, a)
	})
}

// releaseIfEmpty ends the watches of a scope whose components have all gone, for callers who never call
// Destroy on the scope. Until then they stay, so that a component that is switched off costs no requests.
func releaseIfEmpty(ctx context.Context, a *Attempt) error {
	s := a.Scope
	r, err := a.Record.Get(ctx)
	if err != nil || len(r.Components) > 0 || slices.ContainsFunc(s.Components(), func(c *Component) bool { return c.progress.phase.Load() != phaseDestroyed }) {
		return err
	}
	// The rest of a graph goes on, so its next step would start a target's watches again.
	if err := s.record.Flush(ctx); err != nil || s.link != nil && runstate.From(ctx) != nil {
		return err
	}
	s.reader.Retain(reads.ByUser)
	// Another component may still be waiting for its objects to go, and must read them anew.
	s.factory.cluster.Cache.Notify(s.key.ScopeKey)
	return nil
}
