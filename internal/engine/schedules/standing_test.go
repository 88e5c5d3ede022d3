package schedules

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhatIsSaidOfANightlySchedule(t *testing.T) {
	// The hours count from a midnight in UTC, and the schedule is due at 2.
	at := func(hours float64) *metav1.Time {
		if hours == 0 {
			return nil
		}
		return new(metav1.NewTime(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(hours * float64(time.Hour)))))
	}
	for name, c := range map[string]struct {
		scheduled, succeeded, now float64
		active                    int
		change                    func(*batchv1.CronJobSpec)
		says                      string
	}{
		"before the first run":           {now: 2.05},
		"the first run does not start":   {now: 2.1, says: "Overdue: CronJob x: the run of 2030-01-01T02:00:00Z has not started; none has succeeded yet"},
		"after a success":                {scheduled: 2, succeeded: 3, now: 26},
		"a later run does not start":     {scheduled: 2, succeeded: 3, now: 27, says: "has not started; the last success was at 2030-01-01T03:00:00Z"},
		"after a failure":                {scheduled: 26, succeeded: 3, now: 27, says: "LastRunFailed"},
		"the run after a failure":        {scheduled: 50, succeeded: 3, now: 50.01, active: 1, says: "the run of 2030-01-02T02:00:00Z has not succeeded"},
		"a long run":                     {scheduled: 26, succeeded: 3, now: 49, active: 1},
		"a run that hangs":               {scheduled: 26, succeeded: 3, now: 51, active: 1, says: "has not ended"},
		"a long run within its deadline": {scheduled: 26, succeeded: 3, now: 51, active: 1, change: func(s *batchv1.CronJobSpec) { s.JobTemplate.Spec.ActiveDeadlineSeconds = new(int64(48 * 3600)) }},
		"suspended":                      {scheduled: 26, succeeded: 3, now: 99, change: func(s *batchv1.CronJobSpec) { s.Suspend = new(true) }},
		"in a named zone":                {now: 16, change: func(s *batchv1.CronJobSpec) { s.TimeZone = new("Asia/Tokyo") }},
		"in the controller's own zone":   {scheduled: 17, succeeded: 18, now: 40},
		"a day that never comes":         {now: 99999, change: func(s *batchv1.CronJobSpec) { s.Schedule = "0 0 30 2 *" }},
	} {
		cronJob := &batchv1.CronJob{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: *at(0.5)}, Spec: batchv1.CronJobSpec{Schedule: "0 2 * * *"},
			Status: batchv1.CronJobStatus{LastScheduleTime: at(c.scheduled), LastSuccessfulTime: at(c.succeeded), Active: make([]corev1.ObjectReference, c.active)},
		}
		if c.change != nil {
			c.change(&cronJob.Spec)
		}
		s := standingOf(cronJob)
		seen := describe("x", s, Failure{At: s.FailedAt}, at(c.now).Time)
		assert.Equal(t, c.says != "", seen.Warning, "%s: %s", name, seen)
		assert.Contains(t, seen.String(), c.says, name)
	}
}
