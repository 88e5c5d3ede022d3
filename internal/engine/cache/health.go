package cache

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/deploykit/deploykit/internal/errs"
)

// staleAfter is how long a store may answer without its watch.
const staleAfter = 15 * time.Second

var (
	watchesDown = prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "deploykit_watches_down", Help: "Watches that have been down for so long that reconciles fail.",
	}, []string{"operator", "kind"})
	registerMetrics = sync.OnceValue(func() error { return metrics.Registry.Register(watchesDown) })
)

// health tracks whether an informer has been without its watch for too long.
type health struct {
	selection selection
	config    *Config
	changed   func()

	mu sync.RWMutex
	// timer runs from the moment that the watch went down, and is nil while it is up.
	timer *time.Timer
	cause error
	stale bool
}

func (h *health) err() error {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if !h.stale {
		return nil
	}
	return &staleError{h.selection, h.cause}
}

func (h *health) down(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cause == nil || !errors.Is(cause, errs.ErrDisconnected) {
		h.cause = cause
	}
	if h.timer == nil {
		var timer *time.Timer
		timer = time.AfterFunc(staleAfter, func() { h.expire(&timer) })
		h.timer = timer
	}
}

func (h *health) expire(timer **time.Timer) {
	h.mu.Lock()
	current, cause := h.timer == *timer, h.cause
	if current {
		h.stale = true
		h.gauge().Inc()
	}
	h.mu.Unlock()
	if current {
		h.config.Log.Error(cause, "A watch is down, and reconciles that need it will fail", "watch", h.selection.String())
		h.changed()
	}
}

func (h *health) up() {
	if h.close() {
		h.config.Log.Info("A watch is up again", "watch", h.selection.String())
		h.changed()
	}
}

// close ends the outage, if there is one, and reports whether it had made the store stale.
func (h *health) close() (wasStale bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timer != nil {
		h.timer.Stop()
	}
	if wasStale = h.stale; wasStale {
		h.gauge().Dec()
	}
	h.timer, h.cause, h.stale = nil, nil, false
	return wasStale
}

func (h *health) gauge() prometheus.Gauge {
	return watchesDown.WithLabelValues(h.config.Operator, h.selection.kind.GroupKind().String())
}

type staleError struct {
	selection selection
	cause     error
}

func (e *staleError) Error() string {
	return fmt.Sprintf("the watch on %s has been down for over %s: %v", e.selection, staleAfter, e.cause)
}

func (e *staleError) Unwrap() error  { return e.cause }
func (e *staleError) Reason() string { return "WatchDown" }

// Check returns an error while any watch has been down for too long.
func (c *Cache[K]) Check() error {
	var failures []error
	c.mu.Lock()
	for _, i := range c.informers {
		if err := i.health.err(); err != nil {
			failures = append(failures, err)
		}
	}
	c.mu.Unlock()
	if len(failures) <= 1 {
		return cmp.Or(failures...)
	}
	first := slices.MinFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return fmt.Errorf("%w; %d more watches are down", first, len(failures)-1)
}
