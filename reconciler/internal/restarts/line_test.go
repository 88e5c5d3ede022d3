package restarts

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestInALongLineTheFirstOwnerLooksAgainForAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const waiters = 10 * waitersPerRefresh
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer queue.ShutDown()
		turns := &Turns{Limit: 1, Timeout: time.Hour, queue: queue, taken: map[string]turn{"ns/busy": {Since: metav1.Now()}}}
		wait := func(i int) {
			require.NoError(t, turns.afterStep(t.Context(), client.ObjectKey{Name: strconv.Itoa(i)}, false, true, time.Now()))
		}
		assert.Equal(t, turnRefresh, turns.refresh())
		for i := range waiters {
			wait(i)
		}
		assert.Equal(t, 11*turnRefresh, turns.refresh())

		synctest.Wait()
		time.Sleep(turnRefresh)
		synctest.Wait()
		assert.Equal(t, 1, queue.Len())

		time.Sleep(time.Hour)
		wait(0)
		assert.Equal(t, waiters, queue.Len(), "all learn that the rollout has halted")
	})
}
