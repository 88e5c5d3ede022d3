package status

import (
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/deploykit/deploykit/component"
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

	// RegisterMetrics adds the metrics to controller-runtime's registry, once.
	RegisterMetrics = sync.OnceValue(func() error {
		return errors.Join(metrics.Registry.Register(ownersGauge), metrics.Registry.Register(stepSeconds), metrics.Registry.Register(nodeFailures))
	})
)

// Metrics are those of one controller.
type Metrics struct {
	Controller string

	mu sync.Mutex
	// counted is the readiness under which each owner is in the gauge.
	counted map[client.ObjectKey]metav1.ConditionStatus
}

// ObserveStep records a step that has ended.
func (m *Metrics) ObserveStep(operation string, nodes []component.NodeStatus, took time.Duration) {
	stepSeconds.WithLabelValues(m.Controller, operation).Observe(took.Seconds())
	for _, node := range nodes {
		if node.Err != nil {
			nodeFailures.WithLabelValues(m.Controller, node.Reason).Inc()
		}
	}
}

// Count moves an owner in the gauge; "" takes it out.
func (m *Metrics) Count(owner client.ObjectKey, ready metav1.ConditionStatus) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if was, known := m.counted[owner]; known {
		ownersGauge.WithLabelValues(m.Controller, string(was)).Dec()
		delete(m.counted, owner)
	}
	if ready == "" {
		return
	}
	if m.counted == nil {
		m.counted = map[client.ObjectKey]metav1.ConditionStatus{}
	}
	ownersGauge.WithLabelValues(m.Controller, string(ready)).Inc()
	m.counted[owner] = ready
}
