package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has what is asked about runs with nothing but the record. A user's component may have a note of any key, so
// the names of the built-in components tell whose a note is.

func isJobComponent(name string) bool { return strings.HasPrefix(name, "job/") }

func isChartPart(name, suffix string) bool {
	return strings.HasPrefix(name, "helm/") && strings.HasSuffix(name, suffix)
}

// AwaitRecorded is pending while a Job runs that the record lists for the component. Otherwise a migration could have
// it run at the source and the destination at once.
func AwaitRecorded(ctx context.Context, a *scope.Attempt) error {
	return eachJob(ctx, a, apiclient.Labelled, func(ref object.Ref, live *object.Live) error {
		if !IsRunning(live) || isSuspended(live) {
			return nil
		}
		return AwaitForMigration(ctx, a, ref, live)
	})
}

// AwaitForMigration returns the status of a run that a migration waits for.
func AwaitForMigration(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	seen, err := scope.AsObservation(Await(ctx, a, ref, live))
	if err != nil {
		return err
	}
	seen.Message += "; the migration waits for this run: to start it anew at the destination, delete it here"
	return &component.PendingError{Observation: seen}
}

// eachJob calls do for the component's Jobs. Live is nil unless the scope has one of that name.
func eachJob(ctx context.Context, a *scope.Attempt, from apiclient.Source, do func(object.Ref, *object.Live) error) error {
	e, err := a.Entry().Get(ctx)
	items := e.Objects
	if err == nil && !a.HasRecord() && a.Component != nil {
		items, _, err = a.Component.Objects().Items()
	}
	if err != nil {
		return err
	}
	for _, it := range items {
		if it.Ref().GroupKind() != object.Job || it.Removal == record.Withdraw {
			continue
		}
		ref, live, err := a.Read(ctx, it, from)
		if err != nil {
			return ref.Wrap(err)
		}
		if live != nil && !a.Identity.Owns(live) {
			live = nil
		}
		if err := do(ref, live); err != nil {
			return err
		}
	}
	return nil
}

// Retry forgets the component's failed runs, so that its next Deploy or Destroy starts them again.
func Retry(ctx context.Context, a *scope.Attempt) error {
	if _, areHooks, err := progressOfHooks(ctx, a); err != nil || areHooks {
		return err // Their next run replaces them.
	}
	switch e, err := a.Entry().Get(ctx); {
	case err != nil, e.Migrated: // After a migration, the outcomes are the destination's.
		return err
	case isChartPart(e.Name, ChartStateSuffix) && e.Notes[stored.ChartProgressNote] != "":
		return RetryChart(ctx, a.Entry())
	case isJobComponent(e.Name) && e.Notes[stored.RunsNote] != "":
		return eachJob(ctx, a, apiclient.Confirmed, func(ref object.Ref, live *object.Live) error { return retryHistory(ctx, a, ref, live) })
	default:
		return eachJob(ctx, a, apiclient.Confirmed, func(ref object.Ref, live *object.Live) error { return retryLatest(ctx, a, ref, live) })
	}
}

func retryHistory(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	all, err := historyNote.Get(ctx, a.Entry())
	if err != nil {
		return err
	}
	var isLiveFailed bool
	all = slices.DeleteFunc(all, func(r pastRun) bool {
		isThisRun := live != nil && live.Annotation(stored.RunAnnotation) == r.Key
		hasFailed := isFailure(live, isThisRun, r.Outcome)
		isLiveFailed = isLiveFailed || hasFailed && isThisRun
		return hasFailed
	})
	if isLiveFailed {
		if err := discard(ctx, a, ref, live); err != nil {
			return err
		}
	}
	return historyNote.Set(ctx, a.Entry(), all)
}

func retryLatest(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	all, err := latestNote.Get(ctx, a.Entry())
	if err != nil || live != nil && a.Identity.CoOwns(live) {
		return err
	}
	latest := all[keyOf(a, ref)]
	// A Job without an annotation, or without an entry, has no other run to be.
	isThisRun := live != nil && (latest.Run == "" || cmp.Or(live.Annotation(stored.JobSpecAnnotation), latest.Run) == latest.Run)
	if !isFailure(live, isThisRun, latest.outcome()) {
		return nil
	}
	if isThisRun {
		if err := discard(ctx, a, ref, live); err != nil {
			return err
		}
	}
	delete(all, keyOf(a, ref))
	return latestNote.Set(ctx, a.Entry(), all)
}

// isFailure also knows a failure that is not in the log yet.
func isFailure(live *object.Live, isThisRun bool, logged Outcome) bool {
	return Decide(live, isThisRun, logged).Outcome.HasFailed() || isThisRun && !logged.IsFinal() && condition(live, batchv1.JobFailed) != nil
}

// discard comes before the log forgets a run, whose outcome would otherwise be logged again.
func discard(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	_, err := a.Pruner().Delete(ctx, ref, live, nil)
	return ref.Wrap(err)
}

// OutcomeOfGone returns what the record knows about an object that does not exist, or the zero value.
func OutcomeOfGone(ctx context.Context, a *scope.Attempt, ref object.Ref) (Outcome, error) {
	name := a.Identity.Component
	if p, isChart, err := progressOfHooks(ctx, a); isChart || err != nil {
		switch {
		case p.Failure != "" && (ref.GroupKind() == object.Job || ref.GroupKind() == object.Pod):
			return Outcome{Phase: Failed, Message: "or another " + p.FailedEvent + " hook has failed: " + p.Failure}, err
		case p.Done[p.Event("post")] == Finished:
			return Outcome{Phase: Succeeded}, err
		}
		return Outcome{}, err
	}
	if ref.GroupKind() != object.Job {
		return Outcome{}, nil
	}
	if e, err := a.Entry().Get(ctx); err == nil && isJobComponent(name) && e.Notes[stored.RunsNote] != "" {
		all, err := historyNote.Get(ctx, a.Entry())
		if len(all) == 0 {
			return Outcome{}, err
		}
		return Decide(nil, false, all[len(all)-1].Outcome).Outcome, nil
	}
	all, err := latestNote.Get(ctx, a.Entry())
	return Decide(nil, false, all[keyOf(a, ref)].outcome()).Outcome, err
}

// progressOfHooks returns false unless the component has the hooks of a chart.
func progressOfHooks(ctx context.Context, a *scope.Attempt) (p ChartProgress, isChart bool, err error) {
	name := a.Identity.Component
	r, err := a.Record.Get(ctx)
	if err != nil || !isChartPart(name, ChartHooksSuffix) {
		return p, false, err
	}
	state := r.Entry(strings.TrimSuffix(name, ChartHooksSuffix) + ChartStateSuffix)
	if state == nil {
		return p, false, nil
	}
	p, err = ChartProgressNote.Decode(state.Notes[stored.ChartProgressNote])
	return p, true, err
}
