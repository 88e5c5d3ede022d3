package cache

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
)

var expiryMetric = prometheus.NewDesc("deploykit_certificate_expiration_timestamp_seconds",
	"When the certificate in one of the operator's Secrets expires.", []string{"operator", "namespace", "secret"}, nil)

// expiries reports on the Secrets in all running caches, so that a series goes when its Secret does, whoever deletes that.
var expiries = &expiryCollector{}

type expiryLabels struct{ operator, namespace, secret string }

type expiryCollector struct {
	// sources has a *func(map[expiryLabels]time.Time) for each cache.
	sources sync.Map
}

func (e *expiryCollector) addUntil(ctx context.Context, source func(map[expiryLabels]time.Time)) {
	e.sources.Store(&source, nil)
	context.AfterFunc(ctx, func() { e.sources.Delete(&source) })
}

func (*expiryCollector) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- expiryMetric }

func (e *expiryCollector) Collect(metrics chan<- prometheus.Metric) {
	found := map[expiryLabels]time.Time{}
	for source := range e.sources.Range {
		(*source.(*func(map[expiryLabels]time.Time)))(found) // Nothing else is stored.
	}
	for l, at := range found {
		metrics <- prometheus.MustNewConstMetric(expiryMetric, prometheus.GaugeValue, float64(at.Unix()), l.operator, l.namespace, l.secret)
	}
}

func (c *Cache[K]) listExpiries(found map[expiryLabels]time.Time) {
	var stores []*store
	c.mu.Lock()
	for s, i := range c.informers {
		if s.kind.GroupKind() == object.Secret && s.isByLabel() {
			stores = append(stores, i.store)
		}
	}
	c.mu.Unlock()
	for _, secrets := range stores {
		for _, secret := range secrets.all() {
			if at, err := time.Parse(time.RFC3339, secret.Annotation(names.ExpiryAnnotation)); err == nil {
				found[expiryLabels{c.config.Operator, secret.Key().Namespace, secret.Key().Name}] = at
			}
		}
	}
}
