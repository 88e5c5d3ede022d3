package timeline

import (
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Queue is a controller's work queue. Like controller-runtime's own, it has each request once, at its earliest time.
// The timeline's mutex guards it.
type Queue struct {
	workqueue.TypedRateLimiter[reconcile.Request]
	line    *Timeline
	changed *sync.Cond

	ready                 []reconcile.Request
	timers                map[reconcile.Request]timer
	running, known        sets.Set[reconcile.Request]
	isStarted, isShutDown bool
}

type timer struct {
	*time.Timer
	due       time.Time
	isBackOff bool
}

// NewQueue is for controller.Options.NewQueue.
func (t *Timeline) NewQueue(_ string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
	q := &Queue{
		TypedRateLimiter: limiter, line: t, changed: sync.NewCond(&t.mu),
		timers: map[reconcile.Request]timer{}, running: sets.New[reconcile.Request](), known: sets.New[reconcile.Request](),
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queues = append(t.queues, q)
	return q
}

// Add makes a request due now.
func (q *Queue) Add(request reconcile.Request) { q.addAfter(request, 0, false) }

// AddAfter sets a timer.
func (q *Queue) AddAfter(request reconcile.Request, d time.Duration) { q.addAfter(request, d, false) }

// AddRateLimited sets a timer for a request that has failed.
func (q *Queue) AddRateLimited(request reconcile.Request) { q.addAfter(request, q.When(request), true) }

func (q *Queue) addAfter(request reconcile.Request, d time.Duration, isBackOff bool) {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	earlier, hasTimer := q.timers[request]
	if !q.isShutDown && !slices.Contains(q.ready, request) && (!hasTimer || d <= 0 || d < time.Until(earlier.due)) {
		q.schedule(request, d, isBackOff)
	}
}

func (q *Queue) schedule(request reconcile.Request, d time.Duration, isBackOff bool) {
	if d <= 0 {
		q.add(request)
		return
	}
	q.stopTimer(request)
	q.timers[request] = timer{time.AfterFunc(d, func() { q.Add(request) }), time.Now().Add(d), isBackOff}
}

func (q *Queue) stopTimer(request reconcile.Request) {
	if timer, found := q.timers[request]; found {
		timer.Stop()
		delete(q.timers, request)
	}
}

func (q *Queue) add(request reconcile.Request) {
	q.stopTimer(request)
	q.known.Insert(request)
	if !slices.Contains(q.ready, request) {
		q.ready = append(q.ready, request)
		q.changed.Broadcast()
	}
}

// Get waits for a request that no other worker has.
func (q *Queue) Get() (_ reconcile.Request, isShutDown bool) {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	for q.isStarted = true; !q.isShutDown; q.changed.Wait() {
		if i := slices.IndexFunc(q.ready, func(r reconcile.Request) bool { return !q.running.Has(r) }); i >= 0 {
			request := q.ready[i]
			q.ready = slices.Delete(q.ready, i, i+1)
			q.running.Insert(request)
			q.line.steps++
			return request, false
		}
	}
	return reconcile.Request{}, true
}

// Done ends a reconcile.
func (q *Queue) Done(request reconcile.Request) {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	q.running.Delete(request)
	q.line.steps++
	q.changed.Broadcast()
}

// Len returns the number of requests that are due.
func (q *Queue) Len() int {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	return len(q.ready)
}

// ShutDown drops the requests and the timers.
func (q *Queue) ShutDown() {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	for request := range q.timers {
		q.stopTimer(request)
	}
	q.isShutDown, q.ready = true, nil
	q.line.queues = slices.DeleteFunc(q.line.queues, func(other *Queue) bool { return other == q })
	q.changed.Broadcast()
}

// ShutDownWithDrain is ShutDown, since a controller waits for its workers itself.
func (q *Queue) ShutDownWithDrain() { q.ShutDown() }

// ShuttingDown reports whether ShutDown has been called.
func (q *Queue) ShuttingDown() bool {
	q.line.mu.Lock()
	defer q.line.mu.Unlock()
	return q.isShutDown
}
