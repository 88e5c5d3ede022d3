package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// retriedNote has the UID of each failed Job that a retry has given up, by [keyOf]. Such a Job counts as another run,
// so the next Deploy replaces it.
const retriedNote stored.Note[map[string]types.UID] = stored.RetriedNote

// chartEvents are those for which a chart's hooks run.
var chartEvents = []string{"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete"}

// Retry forgets the component's failed runs, so that its next Deploy or Destroy starts them again. It writes only the
// record, if there is one.
func Retry(ctx context.Context, a *scope.Attempt) error {
	if _, areHooks, err := progressOfHooks(ctx, a); err != nil || areHooks {
		return err // The chart's state has their outcomes.
	}
	switch e, err := a.Entry().Get(ctx); {
	case err != nil, e.Migrated: // After a migration, the outcomes are the destination's.
		return err
	case isChartPart(e.Name, ChartStateSuffix) && e.Notes[stored.ChartProgressNote] != "":
		return RetryChart(ctx, a)
	case isJobComponent(e.Name) && e.Notes[stored.RunsNote] != "":
		return retryHistory(ctx, a)
	default:
		return retryLatest(ctx, a)
	}
}

func retryHistory(ctx context.Context, a *scope.Attempt) error {
	all, err := historyNote.Get(ctx, a.Entry())
	if err != nil {
		return err
	}
	var current *object.Live
	err = eachJob(ctx, a, apiclient.Confirmed, func(ref object.Ref, live *object.Live) error {
		current = live
		if slices.ContainsFunc(all, func(r pastRun) bool { return r.is(live) && isFailure(live, true, r.Outcome) }) {
			return giveUp(ctx, a, ref, live)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return historyNote.Set(ctx, a.Entry(), slices.DeleteFunc(all, func(r pastRun) bool { return isFailure(current, r.is(current), r.Outcome) }))
}

func (r pastRun) is(live *object.Live) bool {
	return live != nil && live.Annotation(stored.RunAnnotation) == r.Key
}

func retryLatest(ctx context.Context, a *scope.Attempt) error {
	all, err := latestNote.Get(ctx, a.Entry())
	if err != nil {
		return err
	}
	stays := map[string]bool{}
	err = eachJob(ctx, a, apiclient.Confirmed, func(ref object.Ref, live *object.Live) error {
		key := keyOf(a, ref)
		// A Job without an annotation, or without an entry, has no other run to be.
		if run := all[key].Run; live == nil || a.Identity.CoOwns(live) || run != "" && cmp.Or(live.Annotation(stored.JobSpecAnnotation), run) != run {
			return nil
		}
		if stays[key] = !isFailure(live, true, all[key].outcome()); stays[key] {
			return nil
		}
		delete(all, key)
		return giveUp(ctx, a, ref, live)
	})
	if err != nil {
		return err
	}
	maps.DeleteFunc(all, func(key string, l latestRun) bool { return !stays[key] && isFailure(nil, false, l.outcome()) })
	return latestNote.Set(ctx, a.Entry(), all)
}

// isFailure also knows a failure that is not in the log yet.
func isFailure(live *object.Live, isThisRun bool, logged Outcome) bool {
	return Decide(live, isThisRun, logged).Outcome.HasFailed() || isThisRun && !logged.IsFinal() && isFailing(live)
}

// giveUp comes before the log forgets a run, whose outcome would otherwise be logged again.
func giveUp(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	if !a.HasRecord() { // The Job is the only trace of its run.
		_, err := a.Pruner().Delete(ctx, ref, live, nil)
		return ref.Wrap(err)
	}
	all, err := retriedNote.Get(ctx, a.Entry())
	if err != nil {
		return err
	}
	next := map[string]types.UID{}
	maps.Copy(next, all)
	next[keyOf(a, ref)] = live.UID()
	return retriedNote.Set(ctx, a.Entry(), next)
}

// mayGiveUp reports whether the Job itself shows a failure. A tenant can write a retry's mark, which must neither
// stop a run nor repeat a success.
func (r *Run) mayGiveUp(ctx context.Context, live *object.Live) bool {
	return !r.Attempt.Identity.CoOwns(live) && (isFailing(live) || hasEnded(live) && r.Judge(ctx, r.Attempt, r.Ref, live).HasFailed())
}

// isGivenUp reports whether a retry has given up live. It drops a mark whose Job is gone, or has not failed.
func (r *Run) isGivenUp(ctx context.Context, live *object.Live) (bool, error) {
	a, ref := r.Attempt, r.Ref
	all, err := retriedNote.Get(ctx, a.Entry())
	uid, isMarked := all[keyOf(a, ref)]
	if !isMarked || live != nil && live.UID() == uid && r.mayGiveUp(ctx, live) {
		return isMarked, err
	}
	// Other Jobs of the component may be dropping their marks too.
	return false, scope.WriteOrPutOff(a, func() error {
		return a.Entry().Update(ctx, func(e *record.Entry) {
			rest, _ := retriedNote.Decode(e.Notes[stored.RetriedNote]) // It has just been decoded.
			delete(rest, keyOf(a, ref))
			text, _ := retriedNote.Text(rest) // It has only strings.
			e.SetNote(stored.RetriedNote, text)
		})
	})
}

// RetryChart forgets that a hook has failed. The attempt is that of the chart's state.
func RetryChart(ctx context.Context, a *scope.Attempt) error {
	p, err := ChartProgressNote.Get(ctx, a.Entry())
	if err == nil && p.Failure == "" {
		p.FailedEvent, err = unloggedFailure(ctx, a, &p)
	}
	if err != nil || p.FailedEvent == "" {
		return err
	}
	// From the event's first hook, as in Helm: the failure may have deleted what the earlier ones had made.
	delete(p.Done, p.FailedEvent)
	p.FailedEvent, p.Failure, p.Attempt = "", "", p.Attempt+1
	return ChartProgressNote.Set(ctx, a.Entry(), p)
}

// unloggedFailure returns the event of a hook that has failed since the last step, or "".
func unloggedFailure(ctx context.Context, a *scope.Attempt, p *ChartProgress) (event string, err error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return "", err
	}
	e := r.Entry(strings.TrimSuffix(a.Identity.Component, ChartStateSuffix) + ChartHooksSuffix)
	for i := 0; e != nil && i < len(e.Objects); i++ {
		if kind := e.Objects[i].Ref().GroupKind(); kind != object.Job && kind != object.Pod || e.Objects[i].Removal == record.Withdraw {
			continue
		}
		ref, live, err := a.Read(ctx, e.Objects[i], apiclient.Labelled)
		if err != nil {
			return "", ref.Wrap(err)
		}
		for _, event := range chartEvents {
			if live != nil && a.Identity.Owns(live) && live.Annotation(stored.HookRunAnnotation) == p.RunID(event) && p.Done[event] != Finished && isFailing(live) {
				return event, nil
			}
		}
	}
	return "", nil
}
