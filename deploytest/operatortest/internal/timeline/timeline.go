// Package timeline is an operator's time under test: its clock, and the work queues that hold its timers.
// Time can be skipped, so that a back-off of minutes costs nothing.
package timeline

import (
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Timeline is a clock that runs like the real one, and can jump. The zero value shows the real time.
type Timeline struct {
	mu     sync.Mutex
	ahead  time.Duration
	queues []*Queue
	// steps counts the reconciles that have begun or ended.
	steps int
}

// Timer is a reconcile that is due later.
type Timer struct {
	Left time.Duration
	// IsBackOff says that a reconcile has failed.
	IsBackOff bool
}

// Now implements clock.PassiveClock. The result has no monotonic reading, which would hide the jumps.
func (t *Timeline) Now() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Now().Add(t.ahead).Round(0)
}

// Since implements clock.PassiveClock.
func (t *Timeline) Since(then time.Time) time.Duration { return t.Now().Sub(then) }

// Pass lets time go by, and fires the timers that become due.
func (t *Timeline) Pass(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ahead += d
	for _, q := range t.queues {
		for request, timer := range q.timers {
			q.schedule(request, time.Until(timer.due)-d, timer.isBackOff)
		}
	}
}

// Correct sets the clock back to the real time. As in a real process, timers do not notice.
func (t *Timeline) Correct() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ahead = 0
}

// Timers returns those that are due within the horizon, the earliest first.
func (t *Timeline) Timers(horizon time.Duration) (timers []Timer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, q := range t.queues {
		for _, timer := range q.timers {
			if left := time.Until(timer.due); left <= horizon {
				timers = append(timers, Timer{max(left, 0), timer.isBackOff})
			}
		}
	}
	slices.SortFunc(timers, func(a, b Timer) int { return int(a.Left - b.Left) })
	return timers
}

// Resync has some requests reconciled again, by each queue that has had them before.
func (t *Timeline) Resync(requests []reconcile.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, q := range t.queues {
		for _, request := range requests {
			if q.known.Has(request) {
				q.add(request)
			}
		}
	}
}

// Activity is what the queues are doing.
type Activity struct {
	// Started is the number of queues whose workers run.
	Started int
	// IsBusy says that a reconcile runs or waits for a worker.
	IsBusy bool
	// Steps changes whenever a reconcile begins or ends.
	Steps int
}

// Activity returns what the queues are doing now.
func (t *Timeline) Activity() Activity {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := Activity{Steps: t.steps}
	for _, q := range t.queues {
		if a.IsBusy = a.IsBusy || len(q.ready) > 0 || len(q.running) > 0; q.isStarted {
			a.Started++
		}
	}
	return a
}
