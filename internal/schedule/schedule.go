// Package schedule reads schedules as Kubernetes reads those of CronJobs.
package schedule

import (
	"cmp"
	"path"
	"strings"
	"time"
	_ "time/tzdata" // An operator's image often has no zone files. The API server embeds them too.

	"github.com/robfig/cron/v3"

	"github.com/deploykit/deploykit/component"
)

// Check refuses a bad schedule or time zone. An empty zone is the default.
func Check(schedule, zone string) error { return cmp.Or(checkSchedule(schedule), checkTimeZone(zone)) }

// Next returns the function that gives a schedule's first time after another, or zero if it has none.
func Next(schedule, zone string) (func(time.Time) time.Time, error) {
	if err := Check(schedule, zone); err != nil {
		return nil, err
	}
	parsed, err := cron.ParseStandard("TZ=" + zone + " " + schedule)
	if err != nil {
		return nil, err
	}
	return parsed.Next, nil
}

func checkSchedule(schedule string) error {
	// This comes first, since the parser panics on a zone with nothing after it.
	if strings.Contains(schedule, "TZ") {
		return component.Invalid("Schedule", "%q must not name a zone: use the TimeZone field", schedule)
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		return component.Invalid("Schedule", "%q: %w", schedule, err)
	}
	return nil
}

func checkTimeZone(zone string) error {
	if zone == "" {
		return nil
	}
	// "Local" loads, but would mean another zone on each machine.
	if _, err := time.LoadLocation(zone); err != nil || strings.EqualFold(zone, "Local") || path.Clean(zone) != zone {
		return component.Invalid("TimeZone", "%q is not in the time zone database; an example is Europe/Berlin", zone)
	}
	return nil
}
