// Package recordops does what needs only a scope's record: it prunes, tears down, orphans, retries and reports.
package recordops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// ErrExternal stops pruning or teardown at a component that only its own Destroy can remove.
var ErrExternal = errors.New("switch it off with component.When, or do without by kube.AbandonExternal or the owner's annotation " + stored.AbandonAnnotation + "=true")

// Destroy tears the scope down, last component first, and the record with the last of them. It does not block.
func Destroy(ctx context.Context, s *scope.Scope) (component.Observation, error) {
	ctx = component.NonBlocking(ctx)
	state, err := scope.ConfirmOwner(ctx, s)
	if state == ownership.OwnerOrphans && err == nil && !runstate.IsDryRun(ctx) {
		return scope.AsObservation(Orphan(ctx, s))
	}
	if err == nil {
		err = destroy(ctx, s)
	}
	return scope.AsObservation(err)
}

func destroy(ctx context.Context, s *scope.Scope) error {
	err := confirmRecord(ctx, s)
	if err == nil {
		err = inPasses(s, func(later *inUse) error {
			// The targets come first, since the way to them may be among the scope's objects.
			if err := later.putOff(destroyTargets(ctx, s)); err != nil {
				return err
			}
			return eachRecorded(ctx, s, func(e *record.Entry) error { return later.putOff(destroyEntry(ctx, s, e)) })
		})
	}
	if err == nil {
		err = scope.RemoveAnchor(ctx, s, false)
	}
	if err == nil {
		err = dropRecord(ctx, s)
	}
	return leave(ctx, s, apiclient.Worst(err, s.Record().Flush(ctx)))
}

// dropRecord removes the scope's own notes. That also removes a record that a crash has left empty.
func dropRecord(ctx context.Context, s *scope.Scope) error {
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		return a.Entry().Update(ctx, func(e *record.Entry) { *e = record.Entry{Name: e.Name} })
	})
}

func destroyEntry(ctx context.Context, s *scope.Scope, e *record.Entry) error {
	if e.Name == stored.ScopeNotesEntry {
		return nil // They go with the record, since the status of a teardown that hangs depends on them.
	}
	err := s.Call(e.Name).Try(ctx, checkNeedsNoDestroy)
	if built := s.Component(e.Name); built != nil && errors.Is(err, ErrExternal) {
		err = built.Destroy(ctx)
	}
	if err != nil {
		return err
	}
	return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error { return removeRecorded(ctx, a, true) })
}

// inUse has the status of the first object that pods still need.
type inUse struct{ status error }

// putOff lets a pass go on after such an object, since its user may be among those that are yet to be removed.
func (u *inUse) putOff(err error) error {
	if !gate.IsInUse(err) {
		return err
	}
	u.status = cmp.Or(u.status, err)
	return nil
}

// inPasses runs pass, and once more if it has put something off.
func inPasses(s *scope.Scope, pass func(*inUse) error) error {
	return s.InOnePass(func() error {
		var first, second inUse
		if err := pass(&first); err != nil || first.status == nil {
			return err
		}
		err := pass(&second)
		return cmp.Or(err, second.status)
	})
}

// confirmRecord makes the next read of the record a request, since the watch would miss a record that has lost its label.
func confirmRecord(ctx context.Context, s *scope.Scope) error {
	if s.Err() != nil || s.Settings().WithoutRecord {
		return s.Err()
	}
	if s.Root() != s { // Opening a target has asked.
		return nil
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

func needsOwnDestroy(ctx context.Context, s *scope.Scope, e *record.Entry) bool {
	return e.External && !scope.IsHandedOver(ctx, s, e) && !s.Settings().AbandonExternal
}

func checkNeedsNoDestroy(ctx context.Context, a *scope.Attempt) error {
	e, err := a.Entry().Get(ctx)
	if err != nil || a.Scope.Settings().AbandonExternal {
		return err
	}
	if needsOwnDestroy(ctx, a.Scope, e) {
		return fmt.Errorf("the component has effects outside Kubernetes: %w", ErrExternal)
	}
	hasHooks, err := runs.ChartNeedsDestroy(ctx, a)
	if hasHooks {
		return fmt.Errorf("the chart has delete hooks that have not run: %w", ErrExternal)
	}
	return err
}

// removeRecorded removes a component of which only the record knows. In a teardown all other components go too.
func removeRecorded(ctx context.Context, a *scope.Attempt, isTeardown bool) error {
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	if err := checkDependants(ctx, a, e, isTeardown); err != nil {
		return err
	}
	if err := a.Resume(ctx); err != nil {
		return err
	}
	left, err := scope.Remove(ctx, a, scope.Removal{Items: e.Objects, Why: gate.Pruned, EvenIfDeclared: isTeardown})
	if err := cmp.Or(err, left.Status, left.InUseStatus); err != nil {
		return err
	}
	return a.Entry().Drop(ctx)
}
