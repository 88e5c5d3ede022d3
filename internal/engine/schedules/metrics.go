package schedules

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/object"
)

var (
	labelNames = []string{"operator", "namespace", "cronjob"}

	lastSuccessMetric = prometheus.NewDesc("deploykit_cronjob_last_success_timestamp_seconds", "When a run of the CronJob has last succeeded, or 0.", labelNames, nil)
	failingMetric     = prometheus.NewDesc("deploykit_cronjob_failing", "1 if the CronJob's last run has failed, or a run is overdue.", labelNames, nil)
	drillPassedMetric = prometheus.NewDesc("deploykit_restore_drill_passed", "1 if the last restore drill has passed, and 0 if it has failed.", labelNames, nil)
	drillTimeMetric   = prometheus.NewDesc("deploykit_restore_drill_timestamp_seconds", "The time of the last restore drill's verdict.", labelNames, nil)
)

func init() { metrics.Registry.MustRegister(collector{}) }

// collector reports on the cached CronJobs, so that a series goes when its CronJob does.
type collector struct{}

func (collector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, d := range [...]*prometheus.Desc{lastSuccessMetric, failingMetric, drillPassedMetric, drillTimeMetric} {
		descriptions <- d
	}
}

func (collector) Collect(series chan<- prometheus.Metric) {
	// Several watches may have one CronJob, and the registry refuses a repeated series.
	all := map[[3]string]Standing{}
	for operator, live := range cache.Stored(object.CronJob) {
		all[[3]string{operator, live.Key().Namespace, live.Key().Name}] = Of(live)
	}
	for labels, s := range all {
		report := func(d *prometheus.Desc, value int64) {
			series <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, float64(value), labels[:]...)
		}
		failedAt := cmp.Or(s.FailedAt, s.Missed)
		report(lastSuccessMetric, max(s.LastSuccess.Unix(), 0))
		report(failingMetric, oneIf(!s.IsSuspended && (!failedAt.IsZero() || s.IsOverdue(time.Now()))))
		if verdictAt := cmp.Or(failedAt, s.LastSuccess); s.IsDrill && !verdictAt.IsZero() {
			report(drillPassedMetric, oneIf(failedAt.IsZero()))
			report(drillTimeMetric, verdictAt.Unix())
		}
	}
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
