// Package schedules tells whether the runs of a CronJob succeed. A failure is a warning and holds nothing up, since
// only the next run can end it.
package schedules

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/remarks"
	"github.com/deploykit/deploykit/internal/stored"
)

// failuresNote has the last failed run of each CronJob, by UID, until a later one succeeds. The cause would go with the Job.
const failuresNote stored.Note[map[types.UID]Failure] = stored.FailedRunsNote

// Failure is a run that has not succeeded.
type Failure struct {
	// At is the run's scheduled time.
	At time.Time `json:"at"`
	// Cause is the rest of a sentence about the run. It may be empty.
	Cause string `json:"cause,omitempty"`
}

// Review is the [scope.Plugins] hook that looks at the CronJobs of a component that is ready.
func Review(ctx context.Context, a *scope.Attempt) (component.Observation, error) {
	all, _ := scope.OwnedBy(ctx, a, apiclient.Labelled, func(kind schema.GroupKind) bool { return kind == object.CronJob }) // They are known to be ready.
	noted, _ := failuresNote.Get(ctx, a.Entry())                                                                            // A damaged note is written anew.
	failures, now := map[types.UID]Failure{}, a.Scope.Cluster().Clock.Now()
	var found component.Observation
	for _, o := range all {
		failure := lastFailure(ctx, a, o, noted)
		if !failure.At.IsZero() {
			failures[o.Live.UID()] = failure
		}
		if limit := Of(o.Live).Limit; limit.After(now) {
			scope.RetryAfter(a, limit.Sub(now)+time.Second)
		}
		found = remarks.Join(found, describe(o.Ref.Name, Of(o.Live), failure, now))
	}
	if !a.HasRecord() || maps.EqualFunc(noted, failures, func(x, y Failure) bool { return x.At.Equal(y.At) }) {
		return found, nil
	}
	return found, scope.WriteOrPutOff(a, func() error { return failuresNote.Set(ctx, a.Entry(), failures) })
}

// LastFailure returns the zero value if the last run that has ended was a success, or if there has been none.
func LastFailure(ctx context.Context, a *scope.Attempt, o scope.Owned) Failure {
	noted, _ := failuresNote.Get(ctx, a.Entry()) // The CronJob tells all but the cause.
	return lastFailure(ctx, a, o, noted)
}

// Describe returns what there is to say about a CronJob.
func Describe(ctx context.Context, a *scope.Attempt, o scope.Owned) component.Observation {
	return describe(o.Ref.Name, Of(o.Live), LastFailure(ctx, a, o), a.Scope.Cluster().Clock.Now())
}

func lastFailure(ctx context.Context, a *scope.Attempt, o scope.Owned, noted map[types.UID]Failure) Failure {
	s, known := Of(o.Live), noted[o.Live.UID()]
	switch {
	case known.At.After(s.LastSuccess) && (s.IsRunning || known.At.Equal(s.FailedAt)):
		return known
	case s.FailedAt.IsZero():
		return Failure{}
	default:
		return object.Derive(o.Live, func() Failure { return inspect(ctx, a, o, s.FailedAt) })
	}
}

// inspect asks the Job, since the controller of Kubernetes 1.31 reports the end of a run before its success.
func inspect(ctx context.Context, a *scope.Attempt, o scope.Owned, scheduled time.Time) Failure {
	ref := o.Ref
	ref.Kind, ref.Name = object.Job.Kind, jobName(o.Ref.Name, scheduled)
	job, _ := a.Session.Get(ctx, ref, apiclient.Server) // The failure stands without its cause.
	if job == nil {
		return Failure{At: scheduled}
	}
	if outcome := runs.OutcomeOf(ctx, a, ref, job); outcome.Phase != runs.Succeeded {
		return Failure{At: scheduled, Cause: outcome.Failure()}
	}
	return Failure{}
}

// jobName is how the controller names a run.
func jobName(cronJob string, scheduled time.Time) string {
	return cronJob + "-" + strconv.FormatInt(scheduled.Unix()/60, 10)
}

func describe(name string, s Standing, failure Failure, now time.Time) component.Observation {
	run, failed := "the run", "LastRunFailed"
	if s.IsDrill {
		run, failed = "the restore drill", "DrillFailed"
	}
	warn := func(reason, what string) component.Observation {
		lastSuccess := "none has succeeded yet"
		if !s.LastSuccess.IsZero() {
			lastSuccess = "the last success was at " + format(s.LastSuccess)
		}
		return component.Observation{Reason: reason, Warning: true, Message: "CronJob " + name + ": " + run + " of " + what + "; " + lastSuccess}
	}
	switch {
	case s.IsSuspended:
		return component.Observation{}
	case !failure.At.IsZero():
		return warn(failed, format(failure.At)+" "+strings.Join(strings.Fields(cmp.Or(failure.Cause, "has failed")), " "))
	case !s.Missed.IsZero():
		return warn("Overdue", format(s.Missed)+" has not succeeded")
	case s.IsOverdue(now) && s.IsRunning:
		return warn("Overdue", format(s.Due)+" has not ended")
	case s.IsOverdue(now):
		return warn("Overdue", format(s.Due)+" has not started")
	case s.IsDrill && !s.LastSuccess.IsZero():
		return component.Observation{Reason: "DrillPassed", Message: run + " has passed at " + format(s.LastSuccess)}
	default:
		return component.Observation{}
	}
}

func format(t time.Time) string { return t.UTC().Format(time.RFC3339) }
