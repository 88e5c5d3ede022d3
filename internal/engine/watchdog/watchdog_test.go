package watchdog_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/watchdog"
)

// server answers after a delay, a probe at once, and nothing while it is silent.
type server struct {
	delay    time.Duration
	isSilent atomic.Bool
	probes   atomic.Int32
}

func (s *server) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := time.After(s.delay)
	if r.URL.Path != "/object" {
		s.probes.Add(1)
		answer = time.After(0)
	}
	if s.isSilent.Load() {
		answer = nil
	}
	select {
	case <-answer:
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func watch(t *testing.T, s *server) (_ *watchdog.Watchdog, changes chan struct{}) {
	changes = make(chan struct{}, 2)
	return watchdog.New(t.Context(), watchdog.Config{
		Next: s, Server: "https://server", Patience: 5 * time.Second, ProbeTimeout: 8 * time.Second, Limit: time.Minute,
		Changed: func() { changes <- struct{}{} },
	}), changes
}

// get returns how long a request has taken on the bubble's clock.
func get(t *testing.T, w *watchdog.Watchdog) (time.Duration, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://server/object", nil)
	require.NoError(t, err)
	start := time.Now()
	response, err := w.RoundTrip(request)
	if err == nil {
		err = response.Body.Close()
	}
	return time.Since(start), err
}

func TestASlowServerIsWaitedFor(t *testing.T) {
	for delay, probes := range map[time.Duration]int32{4 * time.Second: 0, 32 * time.Second: 6} {
		synctest.Test(t, func(t *testing.T) {
			s := &server{delay: delay}
			w, changes := watch(t, s)

			_, err := get(t, w)

			assert.NoError(t, err)
			assert.Equal(t, probes, s.probes.Load())
			assert.Empty(t, changes)
			assert.False(t, w.IsOverdue(0))
		})
	}
}

func TestAServerThatAnswersOnlyProbesIsDownForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, changes := watch(t, &server{delay: time.Hour})

		took, err := get(t, w)

		assert.True(t, watchdog.IsDown(err), err)
		assert.Equal(t, time.Minute, took)
		<-changes
		wentDown := time.Now()
		<-changes
		assert.GreaterOrEqual(t, time.Since(wentDown), 5*time.Second)
	})
}

func TestASilentServerFailsRequestsAtOnceUntilItIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{}
		s.isSilent.Store(true)
		w, changes := watch(t, s)

		took, err := get(t, w)
		assert.True(t, watchdog.IsDown(err), err)
		assert.Equal(t, 13*time.Second, took)
		<-changes

		took, err = get(t, w)
		assert.True(t, watchdog.IsDown(err), err)
		assert.Zero(t, took)

		s.isSilent.Store(false)
		<-changes
		_, err = get(t, w)
		assert.NoError(t, err)
	})
}
