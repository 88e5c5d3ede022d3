package recordops

import (
	"context"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// Prune removes the components that the record lists but that were not declared in this reconcile. The caller knows
// that every node is ready. It does not block.
func Prune(ctx context.Context, s *scope.Scope) (component.Observation, error) {
	return scope.AsObservation(pruneScope(component.NonBlocking(ctx), s))
}

func pruneScope(ctx context.Context, s *scope.Scope) error {
	err := inPasses(s, func(later *inUse) error {
		// The targets come first, since the way to them may be among what goes.
		if err := later.putOff(pruneTargets(ctx, s)); err != nil {
			return err
		}
		if err := later.putOff(scope.PruneDeferred(ctx, s, gate.Pruned)); err != nil {
			return err
		}
		err := eachUndeclared(ctx, s, func(name string) error { return later.putOff(sayPruning(name, s.Call(name).Try(ctx, pruneComponent))) })
		if err != nil {
			return err
		}
		return later.putOff(scope.RemoveInUse(ctx, s))
	})
	if err == nil && runstate.MayWrite(ctx) {
		err = scope.ForgetFormerDestroys(ctx, s)
	}
	if err = apiclient.Worst(apiclient.Worst(err, NoteSwitchedOff(ctx, s)), s.Record().Flush(ctx)); err == nil {
		err = s.Call("").Try(ctx, markRecord)
	}
	if err == nil && !runstate.IsDryRun(ctx) {
		scope.EndUnusedWatches(ctx, s)
		releaseUnusedTargets(ctx, s)
	}
	return err
}

func pruneComponent(ctx context.Context, a *scope.Attempt) error {
	if err := checkNeedsNoDestroy(ctx, a); err != nil && (!a.IsDryRun() || !targets.HasMoved(ctx, a)) {
		return err
	}
	return removeRecorded(ctx, a, false)
}

// sayPruning adds to a pending status which component it is about, as no node stands for that one any more.
func sayPruning(name string, err error) error {
	pending, ok := component.AsPending(err)
	if !ok {
		return err
	}
	seen := pending.Observation
	seen.Message = "pruning " + name + ": " + seen.Message
	return &component.PendingError{Observation: seen}
}

// markRecord gives the record its owner reference back, if no component had anything to record.
func markRecord(ctx context.Context, a *scope.Attempt) error {
	return a.Record.Ensure(ctx, func(*record.Record) bool { return true }, nil)
}

// PlanPrune returns what Prune would change.
func PlanPrune(ctx context.Context, s *scope.Scope) (component.Plan, error) {
	ctx = runstate.WithDryRun(ctx)
	whole, err := planPruneTargets(ctx, s)
	if err != nil {
		return whole, err
	}
	seen, err := scope.AsObservation(eachUndeclared(ctx, s, func(name string) error {
		part, err := s.Call(name).Plan(ctx, pruneComponent)
		whole = append(whole, part...)
		return err
	}))
	if err == nil && !seen.Done {
		whole = append(whole, component.Change{Action: component.Unknown, Diff: seen.String()})
	}
	return whole, err
}

// Undeclared returns the components and targets that Prune would remove, or nil while a node is not built yet.
func Undeclared(ctx context.Context, s *scope.Scope) (components []string, err error) {
	if !scope.AllNodesBuilt(ctx, s) {
		return nil, nil
	}
	err = eachRecorded(ctx, s, func(e *record.Entry) error {
		if isUndeclared(s, e.Name) {
			components = append(components, e.Name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all, err := targets.Of(ctx, s)
	for _, target := range all {
		if targets.HasLeft(target) {
			components = append(components, "the target "+target.Key().Target.Name)
		}
	}
	return components, err
}

func isUndeclared(s *scope.Scope, name string) bool {
	return s.Component(name) == nil && name != stored.ScopeNotesEntry
}

// eachUndeclared is eachRecorded for the components that have left the scope.
func eachUndeclared(ctx context.Context, s *scope.Scope, do func(name string) error) error {
	load := sync.OnceValue(func() error { return loadDeclared(ctx, s) })
	return eachRecorded(ctx, s, func(e *record.Entry) error {
		if !isUndeclared(s, e.Name) {
			return nil
		}
		if err := load(); err != nil {
			return err
		}
		return do(e.Name)
	})
}

// loadDeclared loads the declared components, any of which may want an object of one that has left.
func loadDeclared(ctx context.Context, s *scope.Scope) error {
	if s.Settings().ForTeardown {
		return nil
	}
	if err := awaitAllBuilt(ctx, s); err != nil {
		return err
	}
	for _, c := range s.Components() {
		if c.Objects().Err == nil && !c.IsLeaving() {
			if _, err := c.Objects().Load(ctx); err != nil {
				return c.Call().Named(s.CleanError(ctx, err))
			}
		}
	}
	return nil
}

func awaitAllBuilt(ctx context.Context, s *scope.Scope) error {
	if s.Settings().ForTeardown || scope.AllNodesBuilt(ctx, s) {
		return nil
	}
	return component.Pending("NotBuilt", "pruning waits until every node of the graph is built")
}
