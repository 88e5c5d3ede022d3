package restarts

import (
	"cmp"
	"fmt"
	"time"

	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/schedule"
)

// Window has the fields of reconciler.Window, which documents them.
type Window struct {
	Schedule string
	Duration metav1.Duration
	TimeZone string
}

// opens returns when the present or the next window opens. A nil window is always open.
func (w *Window) opens(now time.Time) (time.Time, error) {
	if w == nil {
		return now, nil
	}
	if err := schedule.Check(w.Schedule, w.TimeZone); err != nil {
		return now, fmt.Errorf("the maintenance window: %w", err)
	}
	zone, _ := time.LoadLocation(cmp.Or(w.TimeZone, "UTC")) // Both have been checked.
	parsed, _ := cron.ParseStandard(w.Schedule)
	opens := parsed.Next(now.Add(-w.Duration.Duration).In(zone))
	if _, hasFixedTimes := parsed.(*cron.SpecSchedule); !hasFixedTimes || opens.IsZero() || w.Duration.Duration <= 0 {
		return now, component.Invalid("window", "a window needs a schedule of dates that exist, not @every, and a duration above zero")
	}
	return opens, nil
}
