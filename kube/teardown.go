package kube

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Prune removes the components that the record lists but that were not declared in this reconcile. Call it
// only once every node of the graph is ready: until then, a component may merely not have been built.
// It does not block; the observation is done when all of them are gone.
func (s *Scope) Prune(ctx context.Context) (component.Observation, error) {
	ctx = context.WithValue(component.NonBlocking(ctx), allReadyKey{}, true)
	err := s.pruneDeferred(ctx)
	if err == nil {
		err = s.eachUndeclared(ctx, func(c call) error { return sayPruning(c.name, c.try(ctx, pruneComponent)) })
	}
	if err = apiclient.Worst(err, s.flushRecord(ctx)); err == nil {
		err = call{scope: s}.try(ctx, markRecord)
	}
	if err == nil && !runstate.IsDryRun(ctx) {
		// Ends the watches on what only earlier reconciles have read.
		runstate.AtEnd(ctx, func() { s.reader.retain(readByEngine) })
	}
	return asObservation(err)
}

// sayPruning adds to a pending status which component it is about, as no node stands for that one any more.
func sayPruning(name string, err error) error {
	pending, ok := errors.AsType[*component.PendingError](err)
	if !ok {
		return err
	}
	seen := pending.Observation
	seen.Message = "pruning " + name + ": " + seen.Message
	return &component.PendingError{Observation: seen}
}

// markRecord gives the record its owner reference back, if no component had anything to record.
func markRecord(ctx context.Context, a *attempt) error {
	return a.record.Ensure(ctx, func(*record.Record) bool { return true }, nil)
}

// PlanPrune returns what Prune would change. It writes nothing.
func (s *Scope) PlanPrune(ctx context.Context) (component.Plan, error) {
	ctx = dryRun(ctx)
	var whole component.Plan
	seen, err := asObservation(s.eachUndeclared(ctx, func(c call) error {
		part, err := c.plan(ctx, pruneComponent)
		whole = append(whole, part...)
		return err
	}))
	if err == nil && !seen.Done {
		whole = append(whole, component.Change{Action: component.Unknown, Diff: seen.String()})
	}
	return whole, err
}

// Destroy tears the scope down from its record alone, last component first, and the record with the last
// of them. It does not block: call it again until the observation is done.
// Only a component with effects outside Kubernetes must have been declared, to be destroyed by its own hook.
func (s *Scope) Destroy(ctx context.Context) (component.Observation, error) {
	ctx = component.NonBlocking(ctx)
	err := s.confirmRecord(ctx)
	if err == nil {
		err = s.eachRecorded(ctx, func(c call, e *record.Entry) error {
			if built := s.registry.get(c.name); built != nil && e.External && !s.options.abandonExternal {
				if err := built.Destroy(ctx); err != nil {
					return err
				}
			}
			return c.try(ctx, tearDownComponent)
		})
	}
	if err = apiclient.Worst(err, s.flushRecord(ctx)); err == nil {
		// A crash can leave a record that has been emptied.
		err = call{scope: s}.try(ctx, func(ctx context.Context, a *attempt) error { return a.record.Update(ctx, func(*record.Record) {}) })
	}
	if err == nil && !runstate.IsDryRun(ctx) {
		s.Release()
	}
	return asObservation(err)
}

// confirmRecord makes the next read of the record a request, since the watch would miss a record that has lost its label.
func (s *Scope) confirmRecord(ctx context.Context) error {
	if s.invalid != nil || s.options.withoutRecord {
		return s.invalid
	}
	ref := s.recordConfig().Ref()
	live, err := s.reader.Get(ctx, ref, apiclient.Labelled)
	if err == nil && live == nil {
		s.cluster.cache.Invalidate(ref)
	}
	return ref.Wrap(err)
}

// eachRecorded calls do for each entry of the record, last first, until one call returns an error.
func (s *Scope) eachRecorded(ctx context.Context, do func(call, *record.Entry) error) error {
	if err := s.checkUsable(ctx); err != nil {
		return err
	}
	r, err := s.recordStore().Get(ctx)
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(r.Components) {
		if err := do(call{scope: s, name: e.Name}, e); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scope) isUndeclared(name string) bool {
	return s.registry.get(name) == nil && name != notesEntry
}

// eachUndeclared is eachRecorded for the components that have left the scope.
func (s *Scope) eachUndeclared(ctx context.Context, do func(call) error) error {
	learnWishes := sync.OnceValue(func() error { return s.learnWishes(ctx) })
	return s.eachRecorded(ctx, func(c call, _ *record.Entry) error {
		if !s.isUndeclared(c.name) {
			return nil
		}
		if err := learnWishes(); err != nil {
			return err
		}
		return do(c)
	})
}

// learnWishes loads the declared components, any of which may want an object of one that has left.
func (s *Scope) learnWishes(ctx context.Context) error {
	if s.options.forTeardown {
		return nil
	}
	if !s.allNodesBuilt(ctx) {
		return component.Pending("NotBuilt", "pruning waits until every node of the graph is built")
	}
	for _, c := range s.registry.all() {
		if c.definition.Err == nil && c.progress.is(phaseDeclared) {
			if _, err := c.load(ctx); err != nil {
				return c.call().named(s.RedactError(err))
			}
		}
	}
	return nil
}

func pruneComponent(ctx context.Context, a *attempt) error {
	return a.removeRecorded(ctx, a.wantedElsewhere, a.willBePruned)
}

func tearDownComponent(ctx context.Context, a *attempt) error {
	return a.removeRecorded(ctx, a.movedAway, func(*record.Record, string) bool { return true })
}

func (a *attempt) needsOwnDestroy(e *record.Entry) bool {
	return e.External && !e.Migrated && !a.scope.options.abandonExternal
}

// removeRecorded removes a component of which only the record knows.
func (a *attempt) removeRecorded(
	ctx context.Context, elsewhere func(*record.Record) prune.Elsewhere, goesToo func(r *record.Record, component string) bool,
) error {
	e, err := a.entry(ctx)
	if err != nil {
		return err
	}
	if a.needsOwnDestroy(e) {
		return ErrExternal
	}
	if err := a.checkDependants(ctx, e, goesToo); err != nil {
		return err
	}
	if err := a.finishRecreation(ctx); err != nil {
		return err
	}
	terminating, err := a.remove(ctx, e.Objects, elsewhere)
	if err != nil || terminating.Status != nil {
		return cmp.Or(err, terminating.Status)
	}
	return a.dropEntry(ctx)
}
