package timeline_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/timeline"
)

var request = reconcile.Request{NamespacedName: types.NamespacedName{Name: "a"}}

func newQueue(t *testing.T) (*timeline.Timeline, workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	line := &timeline.Timeline{}
	q := line.NewQueue("", workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Hour, time.Hour))
	t.Cleanup(q.ShutDown)
	return line, q
}

func TestTimeThatPassesFiresTimersAndAClockThatIsSetBackDoesNot(t *testing.T) {
	line, q := newQueue(t)
	q.AddAfter(request, 10*time.Hour)
	q.AddAfter(request, 20*time.Hour)
	line.Pass(6 * time.Hour)
	assert.Greater(t, line.Since(time.Now()), 5*time.Hour)
	line.Correct()
	assert.Less(t, line.Since(time.Now()), time.Hour)
	assert.Zero(t, q.Len())
	assert.Empty(t, line.Timers(3*time.Hour))
	assert.Len(t, line.Timers(5*time.Hour), 1)

	line.Pass(4 * time.Hour)
	assert.Equal(t, 1, q.Len())
}

func TestAnEventEndsATimerAsInTheRealQueue(t *testing.T) {
	line, q := newQueue(t)
	q.AddRateLimited(request)
	require.Len(t, line.Timers(2*time.Hour), 1)
	assert.True(t, line.Timers(2 * time.Hour)[0].IsBackOff)
	assert.False(t, line.Activity().IsBusy)

	q.Add(request)
	got, _ := q.Get()
	assert.Empty(t, line.Timers(2*time.Hour))
	assert.True(t, line.Activity().IsBusy)
	q.Done(got)
	assert.Equal(t, timeline.Activity{Started: 1, Steps: 2}, line.Activity())
}
