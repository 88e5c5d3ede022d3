package detach_test

import (
	"cmp"
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/reconciler/internal/detach"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

func start(ctx context.Context, t *testing.T, isWaiting bool, inner reconcile.Func) (*detach.Reconciler, queue) {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, time.Hour)
	q := workqueue.NewTypedRateLimitingQueue(backoff)
	t.Cleanup(q.ShutDown)
	r := &detach.Reconciler{Inner: inner, IsWaiting: func(reconcile.Request) bool { return isWaiting }, Backoff: backoff}
	require.NoError(t, r.Start(ctx, q))
	return r, q
}

// lasting returns a reconcile that fails after a minute on the bubble's clock.
func lasting(calls *atomic.Int32) reconcile.Func {
	return func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		calls.Add(1)
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
		return reconcile.Result{}, cmp.Or(ctx.Err(), assert.AnError)
	}
}

func TestAReconcileThatWorksKeepsItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := start(t.Context(), t, false, lasting(new(atomic.Int32)))

		_, err := r.Reconcile(t.Context(), reconcile.Request{})

		assert.ErrorIs(t, err, assert.AnError)
	})
}

func TestDetachedFailuresBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, q := start(t.Context(), t, true, lasting(new(atomic.Int32)))
		for _, delay := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			began := time.Now()
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			_, err := r.Reconcile(ctx, reconcile.Request{})
			cancel() // As a controller with a ReconciliationTimeout does.
			require.NoError(t, err)

			request, _ := q.Get()
			q.Done(request)
			assert.Equal(t, time.Minute+delay, time.Since(began))
		}
	})
}

func TestARequestWaitsForTheDetachedReconcile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		lifetime, stop := context.WithCancel(t.Context())
		r, q := start(lifetime, t, true, lasting(&calls))
		for range 2 {
			_, err := r.Reconcile(lifetime, reconcile.Request{})
			require.NoError(t, err)
		}
		assert.Zero(t, q.Len())

		stop()
		synctest.Wait()

		assert.Equal(t, 1, q.Len())
		assert.EqualValues(t, 1, calls.Load())
	})
}
