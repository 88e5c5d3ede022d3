package reconciler

import (
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// No label holds the name of an owner or a node, since there is no bound on those.
var (
	ownersGauge = prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "deploykit_owners", Help: "Owners that are being served, by the status of their Ready condition.",
	}, []string{"controller", "ready"})
	stepSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "deploykit_step_duration_seconds", Help: "How long a step has held a worker.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 4, 9),
	}, []string{"controller", "operation"})
	nodeFailures = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "deploykit_node_failures_total", Help: "Nodes that have failed in a step, by reason.",
	}, []string{"controller", "reason"})

	registerMetrics = sync.OnceValue(func() error {
		return errors.Join(metrics.Registry.Register(ownersGauge), metrics.Registry.Register(stepSeconds), metrics.Registry.Register(nodeFailures))
	})
)

func recordStep(controller string, result Result, took time.Duration) {
	stepSeconds.WithLabelValues(controller, string(result.Operation)).Observe(took.Seconds())
	for _, node := range result.Nodes {
		if node.Err != nil {
			nodeFailures.WithLabelValues(controller, node.Reason).Inc()
		}
	}
}
