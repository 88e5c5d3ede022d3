package certificate

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

var expiryMetric = prometheus.NewDesc("deploykit_certificate_expiration_timestamp_seconds",
	"When the certificate in one of the operator's Secrets expires.", []string{"operator", "namespace", "secret"}, nil)

// Not in New: a certificate that no component declares at present, such as a kept CA, expires all the same.
func init() { metrics.Registry.MustRegister(expiryCollector{}) }

// expiryCollector reports on the cached Secrets, so that a series goes when its Secret does, whoever deletes that.
type expiryCollector struct{}

func (expiryCollector) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- expiryMetric }

func (expiryCollector) Collect(series chan<- prometheus.Metric) {
	type labels struct{ operator, namespace, secret string }
	// Several watches may have one Secret, and the registry refuses a repeated series.
	expiries := map[labels]time.Time{}
	for operator, live := range cache.Stored(object.Secret) {
		if at, err := time.Parse(time.RFC3339, live.Annotation(stored.ExpiryAnnotation)); err == nil {
			expiries[labels{operator, live.Key().Namespace, live.Key().Name}] = at
		}
	}
	for l, at := range expiries {
		series <- prometheus.MustNewConstMetric(expiryMetric, prometheus.GaugeValue, float64(at.Unix()), l.operator, l.namespace, l.secret)
	}
}
