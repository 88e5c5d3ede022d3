package recordops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/schedules"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// ComponentStatus is how a recorded component stands.
type ComponentStatus struct {
	*record.Entry
	// Health has the status of each of the entry's objects.
	Health []health.Status
}

// Status returns the health of all that the record lists, without the values of Secrets.
func Status(ctx context.Context, s *scope.Scope) (all []ComponentStatus, err error) {
	ctx = runstate.WithDryRun(ctx)
	if err = eachRecorded(ctx, s, func(e *record.Entry) error {
		if e.Name == stored.ScopeNotesEntry {
			return nil
		}
		status := ComponentStatus{Entry: e, Health: make([]health.Status, len(e.Objects))}
		all = append(all, status)
		return s.Call(e.Name).Diagnosing().Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
			for i, it := range e.Objects {
				status.Health[i] = statusOf(ctx, a, it)
			}
			return ctx.Err()
		})
	}); err != nil {
		return nil, err
	}
	// Only now has the redactor seen all of the scope's Secrets.
	for _, c := range all {
		for i := range c.Health {
			c.Health[i].Reason, c.Health[i].Message = s.Redact(c.Health[i].Reason), s.Redact(c.Health[i].Message)
		}
	}
	slices.Reverse(all)
	return all, nil
}

func statusOf(ctx context.Context, a *scope.Attempt, it record.Item) health.Status {
	ref, live, err := a.Read(ctx, it, apiclient.Labelled)
	// Anyone may have added to the record. So of an object without the scope's mark, only its existence is told, and
	// even that only in the record's namespace.
	if live != nil && !isMarked(a, it, live) && ref.Namespace != a.Scope.Settings().RecordNamespace {
		live = nil
	}
	switch {
	case err != nil:
		return health.Status{State: health.Degraded, Reason: "Unreadable", Message: err.Error()}
	case live == nil:
		return statusOfAbsent(ctx, a, ref)
	case isMarked(a, it, live):
	case it.Removal == record.Withdraw:
		return health.Status{State: health.Suspended, Message: "the workload has no additions of this component"}
	default:
		return health.Status{State: health.Degraded, Reason: "NotOurs", Message: "the object is someone else's"}
	}
	status := readiness.Check(live)
	verdict := a.Checker().Healthy(ctx, ref, live)
	switch pending, isPending := component.AsPending(verdict); {
	case verdict == nil && status.State != health.Suspended && ref.GroupKind() == object.CronJob:
		return statusOfSchedule(ctx, a, scope.Owned{Ref: ref, Live: live})
	case verdict == nil && status.State != health.Suspended:
		return health.Status{State: health.Healthy}
	case isPending:
		status.Reason, status.Message = pending.Reason, pending.Message
		if pending.Warning {
			status.State = health.Degraded
		}
	case verdict != nil:
		status.Message = verdict.Error()
	}
	status.Message = strings.TrimPrefix(status.Message, ref.String()+": ")
	return status
}

func statusOfSchedule(ctx context.Context, a *scope.Attempt, o scope.Owned) health.Status {
	seen := schedules.Describe(ctx, a, o)
	status := health.Status{State: health.Healthy, Reason: seen.Reason, Message: strings.TrimPrefix(seen.Message, "CronJob "+o.Ref.Name+": ")}
	if seen.Warning {
		status.State = health.Degraded
	}
	return status
}

func isMarked(a *scope.Attempt, it record.Item, live *object.Live) bool {
	return a.Identity.Owns(live) || it.Removal == record.Withdraw && inject.IsMarked(a.Identity, live)
}

func statusOfAbsent(ctx context.Context, a *scope.Attempt, ref object.Ref) health.Status {
	switch outcome, err := runs.OutcomeOfGone(ctx, a, ref); {
	case err != nil:
		return health.Status{State: health.Degraded, Reason: "Unreadable", Message: err.Error()}
	case outcome.Phase == runs.Succeeded:
		return health.Status{State: health.Healthy, Reason: "Gone", Message: "the object is gone, and the record has its outcome"}
	case outcome.HasFailed():
		return health.Status{State: health.Failed, Reason: cmp.Or(outcome.Reason, string(outcome.Phase)), Message: "the object is gone, and its run " + outcome.Failure()}
	default:
		return health.Status{State: health.Progressing, Reason: "NotFound", Message: "the scope has no such object"}
	}
}
