package runs

import (
	"context"
	"strings"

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
