// Package detach frees a controller's worker from a reconcile that waits for another cluster.
package detach

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/errs"
)

// checkInterval is how often a worker asks whether its reconcile only waits.
const checkInterval = 25 * time.Millisecond

// Reconciler lets such a reconcile go on by itself, and never runs two of one owner at once. It is also an event
// source, which the controller must watch.
type Reconciler struct {
	Inner reconcile.Reconciler
	// IsWaiting reports whether the reconcile of an owner may be left alone.
	IsWaiting func(reconcile.Request) bool
	// Backoff is for the failures of detached reconciles, which the controller has taken for successes.
	Backoff workqueue.TypedRateLimiter[reconcile.Request]

	mu       sync.Mutex
	lifetime context.Context
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]
	detached map[reconcile.Request]*run
}

type run struct {
	request reconcile.Request
	// done is closed once result and err are set.
	done   chan struct{}
	result reconcile.Result
	err    error
	// isAskedAgain is guarded by the reconciler's lock.
	isAskedAgain bool
}

// Start implements source.Source.
func (r *Reconciler) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lifetime, r.queue, r.detached = ctx, queue, map[reconcile.Request]*run{}
	return nil
}

// Reconcile implements [reconcile.Reconciler].
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if r.putOff(request) {
		return reconcile.Result{}, nil
	}
	own, cancel := r.outlasting(ctx)
	current := &run{request: request, done: make(chan struct{})}
	go func() {
		defer close(current.done)
		defer cancel()
		current.err = errs.Catch(own, func() (err error) {
			current.result, err = r.Inner.Reconcile(own, request)
			return err
		})
	}()
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for {
		select {
		case <-current.done:
			if current.err == nil {
				r.Backoff.Forget(request)
			}
			return current.result, current.err
		case <-ticker.C:
			if ctx.Err() == nil && r.IsWaiting(request) {
				r.detach(own, current)
				return reconcile.Result{}, nil
			}
		}
	}
}

// outlasting returns a context that stays alive when Reconcile returns. The controller then cancels one that has its
// ReconciliationTimeout, and no other.
func (r *Reconciler) outlasting(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, hasTimeout := ctx.Deadline()
	if !hasTimeout {
		return ctx, func() {}
	}
	own, cancel := context.WithDeadline(r.lifetime, deadline)
	return withValues{own, context.WithoutCancel(ctx)}, cancel
}

// withValues ends with one context, and has the values of another too.
type withValues struct {
	context.Context
	values context.Context
}

func (c withValues) Value(key any) any {
	if value := c.values.Value(key); value != nil {
		return value
	}
	return c.Context.Value(key)
}

// putOff reports whether the owner has a detached reconcile, at whose end the request then comes again.
func (r *Reconciler) putOff(request reconcile.Request) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.detached[request]
	if current != nil {
		current.isAskedAgain = true
	}
	return current != nil
}

func (r *Reconciler) detach(ctx context.Context, current *run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.detached[current.request] = current
	go func() {
		<-current.done
		r.finish(ctx, current)
	}()
}

// finish does with a result what the controller would.
func (r *Reconciler) finish(ctx context.Context, current *run) {
	r.mu.Lock()
	defer r.mu.Unlock()
	request, after := current.request, current.result.RequeueAfter
	delete(r.detached, request)
	if current.err != nil {
		log.FromContext(ctx).Error(current.err, "Reconciler error")
		after = r.Backoff.When(request)
	} else {
		r.Backoff.Forget(request)
	}
	if current.isAskedAgain {
		r.queue.Add(request)
	} else if after > 0 {
		r.queue.AddAfter(request, after)
	}
}
