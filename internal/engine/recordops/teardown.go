// Package recordops does what needs only a scope's record: it prunes, tears down, orphans, retries and reports.
package recordops

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// ErrExternal stops pruning or teardown at a component that has had effects outside Kubernetes.
var ErrExternal = errors.New("the component has effects outside Kubernetes: switch it off with component.When, or use kube.AbandonExternal")

// Destroy tears the scope down, last component first, and the record with the last of them. It does not block.
func Destroy(ctx context.Context, s *scope.Scope) (component.Observation, error) {
	ctx = component.NonBlocking(ctx)
	err := confirmRecord(ctx, s)
	if err == nil {
		err = eachRecorded(ctx, s, func(e *record.Entry) error {
			if e.Name == stored.ScopeNotesEntry {
				return nil // They go with the record, since the status of a teardown that hangs depends on them.
			}
			if built := s.Component(e.Name); built != nil && e.External && !s.Settings().AbandonExternal {
				if err := built.Destroy(ctx); err != nil {
					return err
				}
			}
			return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error { return removeRecorded(ctx, a, true) })
		})
	}
	if err == nil {
		// This also removes a record that a crash has left empty.
		err = s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
			return a.Entry().Update(ctx, func(e *record.Entry) { *e = record.Entry{Name: e.Name} })
		})
	}
	return scope.AsObservation(leave(ctx, s, apiclient.Worst(err, s.Record().Flush(ctx))))
}

// confirmRecord makes the next read of the record a request, since the watch would miss a record that has lost its label.
func confirmRecord(ctx context.Context, s *scope.Scope) error {
	if s.Err() != nil || s.Settings().WithoutRecord {
		return s.Err()
	}
	ref := s.Record().Config().Ref()
	live, err := s.Reader().Get(ctx, ref, apiclient.Labelled)
	if err == nil && live == nil {
		s.Cluster().Cache.Invalidate(ref)
	}
	return ref.Wrap(err)
}

// leave ends the owner's watches, unless err calls for another try.
func leave(ctx context.Context, s *scope.Scope, err error) error {
	if err == nil && !runstate.IsDryRun(ctx) {
		s.Release()
	}
	return err
}

// eachRecorded calls do for each entry of the record, last first, until one call returns an error.
func eachRecorded(ctx context.Context, s *scope.Scope, do func(*record.Entry) error) error {
	r, err := s.Record().Get(ctx)
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(r.Components) {
		if err := do(e); err != nil {
			return err
		}
	}
	return nil
}

func needsOwnDestroy(s *scope.Scope, e *record.Entry) bool {
	return e.External && !e.Migrated && !s.Settings().AbandonExternal
}

// removeRecorded removes a component of which only the record knows. In a teardown all other components go too.
func removeRecorded(ctx context.Context, a *scope.Attempt, isTeardown bool) error {
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	if needsOwnDestroy(a.Scope, e) {
		return ErrExternal
	}
	if err := checkDependants(ctx, a, e, isTeardown); err != nil {
		return err
	}
	if err := a.Resume(ctx); err != nil {
		return err
	}
	left, err := scope.Remove(ctx, a, scope.Removal{Items: e.Objects, Why: gate.Pruned, EvenIfDeclared: isTeardown})
	if err != nil || left.Status != nil {
		return cmp.Or(err, left.Status)
	}
	return a.Entry().Drop(ctx)
}
