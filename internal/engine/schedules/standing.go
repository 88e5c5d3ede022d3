package schedules

import (
	"cmp"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/schedule"
	"github.com/deploykit/deploykit/internal/stored"
)

const (
	// startGrace is how late a run may start.
	startGrace = 5 * time.Minute
	// A run without a deadline may take one period of its schedule, within these bounds.
	shortestRun, longestRun = time.Hour, 24 * time.Hour
)

// Standing is what a CronJob itself shows of its runs. So the plugin and the metrics can tell without a request.
type Standing struct {
	// LastSuccess is when the last successful run has ended, or zero.
	LastSuccess time.Time
	// FailedAt is the scheduled time of the last run, if that has ended without success.
	FailedAt time.Time
	// Missed is a time at which a run was due that has not succeeded, if a later one is running.
	Missed time.Time
	// Due is when the run should start that is awaited, and Limit when it is overdue. Both are zero if none is awaited.
	Due, Limit time.Time

	IsRunning, IsSuspended, IsDrill bool
}

// Of returns how a CronJob stands.
func Of(live *object.Live) Standing {
	return object.Derive(live, func() Standing {
		var cronJob batchv1.CronJob
		_ = object.Decode(live.Content(), &cronJob) // The server has validated it.
		return standingOf(&cronJob)
	})
}

// IsOverdue reports whether a run has not started or not ended in time.
func (s Standing) IsOverdue(now time.Time) bool {
	return !s.Missed.IsZero() || !s.Limit.IsZero() && now.After(s.Limit)
}

func standingOf(c *batchv1.CronJob) Standing {
	scheduled := ptr.Deref(c.Status.LastScheduleTime, metav1.Time{}).Time
	s := Standing{
		LastSuccess: ptr.Deref(c.Status.LastSuccessfulTime, metav1.Time{}).Time,
		IsRunning:   len(c.Status.Active) > 0, IsSuspended: ptr.Deref(c.Spec.Suspend, false), IsDrill: c.Annotations[stored.DrillAnnotation] != "",
	}
	if !s.IsRunning && s.LastSuccess.Before(scheduled) {
		s.FailedAt = scheduled
	}
	next, err := schedule.Next(c.Spec.Schedule, cmp.Or(ptr.Deref(c.Spec.TimeZone, ""), "UTC"))
	since := cmp.Or(s.LastSuccess, c.CreationTimestamp.Time)
	if resumed, _ := time.Parse(time.RFC3339, c.Annotations[stored.ResumedAnnotation]); resumed.After(since) {
		since = resumed // No run was due during the hibernation.
	}
	if err != nil || s.IsSuspended || since.IsZero() {
		return s
	}
	s.Due = next(since)
	// The controller has a zone other than UTC, or the schedule has changed. Then only a whole period tells.
	if !s.Due.IsZero() && !scheduled.IsZero() && !next(scheduled.Add(-time.Second)).Equal(scheduled) {
		s.Due = next(s.Due)
	}
	switch {
	case s.Due.IsZero(): // Such as the 30th of February.
	case !s.IsRunning:
		s.Limit = s.Due.Add(startGrace)
	case len(c.Status.Active) == 1 && scheduled.After(s.Due):
		s.Missed = s.Due
	default:
		deadline := time.Duration(ptr.Deref(c.Spec.JobTemplate.Spec.ActiveDeadlineSeconds, 0)) * time.Second
		s.Limit = s.Due.Add(max(deadline+startGrace, min(max(next(s.Due).Sub(s.Due), shortestRun), longestRun)))
	}
	return s
}
