package kube

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Observe checks once whether the component has reached goal, and if not, why.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	observe := observeReady
	switch goal {
	case component.Gone:
		observe = observeGone
	case component.Migrated:
		observe = observeMigrated
	case component.Ready:
	}
	seen, err := asObservation(c.call().diagnosing().try(ctx, observe))
	if seen.Done && goal == component.Ready {
		seen.Reason, seen.Message = describeSkipped(c.skipped())
		if remark := c.progress.remark.Load(); remark != nil && remark.Message != "" {
			seen.Reason, seen.Message = remark.Reason, remark.Message
		}
	}
	if asked := time.Duration(c.progress.retryAfter.Load()); asked > 0 && (seen.RetryAfter == 0 || asked < seen.RetryAfter) {
		seen.RetryAfter = asked
	}
	return seen, err
}

func (c call) diagnosing() call {
	c.diagnose = true
	return c
}

func asObservation(err error) (component.Observation, error) {
	if pending, ok := errors.AsType[*component.PendingError](err); ok {
		return pending.Observation, nil
	}
	return component.Observation{Done: err == nil}, err
}

func observeReady(ctx context.Context, a *attempt) error {
	if _, err := a.component.load(ctx); err != nil {
		return err
	}
	if hook := a.component.definition.Ready; hook != nil {
		return hook(ctx, &Handle{attempt: a})
	}
	return a.ready(ctx)
}

// ready checks the health of all that the component wants.
func (a *attempt) ready(ctx context.Context) error {
	c := a.component
	declared, err := c.load(ctx)
	if err != nil {
		return err
	}
	items, err := c.declaredItems()
	if err != nil {
		return err
	}
	for i := 0; len(items) < len(declared.objects)+len(c.definition.Workloads) && i < len(declared.objects); i++ {
		d := &declared.objects[i]
		switch ref, err := a.scope.resolveUnder(&d.Policy, d.Object); {
		case object.IsKindNotServed(err) && !d.Policy.IfServed:
			return object.AwaitKind(ref)
		case err != nil && !object.IsKindNotServed(err):
			return ref.Wrap(err)
		}
	}
	undeclared, err := a.undeclared(ctx)
	if err != nil {
		return err
	}
	if skipped := c.skipped(); len(skipped) > 0 {
		items, undeclared = record.Without(items, itemsOf(skipped, items)), record.Without(undeclared, itemsOf(skipped, undeclared))
	}
	ended, err := a.observeJobs(ctx, declared)
	if err != nil && !apiclient.IsPending(err) {
		return err
	}
	if len(ended) > 0 {
		items, undeclared = record.Without(items, ended), record.Without(undeclared, ended)
	}
	return a.mentionDeferred(cmp.Or(a.checker().Ready(ctx, items, undeclared), err))
}

// undeclared returns what a hook has applied beside the declared objects. Stale objects are not among
// that: they may stay until a later node is built, which in turn waits for this one.
func (a *attempt) undeclared(ctx context.Context) ([]record.Item, error) {
	e, err := a.entry(ctx)
	if applied := a.component.progress.applied.Load(); applied != nil && a.component.progress.pruneDeferred.Load() {
		return *applied, err
	}
	return e.Objects, err
}

func observeGone(ctx context.Context, a *attempt) error {
	c := a.component
	items, err := a.declaredAndRecorded(ctx)
	if err != nil {
		return err
	}
	r, err := a.record.Get(ctx)
	if err == nil {
		err = a.checker().Gone(ctx, items, a.wantedElsewhere(r))
	}
	if err == nil && c.definition.Gone != nil {
		err = c.definition.Gone(ctx, &Handle{attempt: a})
	}
	if err != nil || !c.progress.is(phaseDestroyed) || a.isDryRun() {
		return err
	}
	// Destroy may have returned while finalizers were still at work.
	if err := a.dropEntry(ctx); err != nil {
		return err
	}
	return a.releaseIfEmpty(ctx)
}

// releaseIfEmpty ends the watches of a scope whose components have all gone, for callers who never call
// Destroy on the scope. Until then they stay, so that a component that is switched off costs no requests.
func (a *attempt) releaseIfEmpty(ctx context.Context) error {
	s := a.scope
	r, err := a.record.Get(ctx)
	if err != nil || len(r.Components) > 0 || slices.ContainsFunc(s.registry.all(), func(c *Component) bool { return !c.progress.is(phaseDestroyed) }) {
		return err
	}
	if err := s.flushRecord(ctx); err != nil {
		return err
	}
	s.reader.retain(readByUser)
	// Another component may still be waiting for its objects to go, and must read them anew.
	s.cluster.cache.Notify(s.id.ScopeKey)
	return nil
}
