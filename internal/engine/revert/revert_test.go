package revert

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
)

func TestPausesDoubleAndOldCountsAreFreed(t *testing.T) {
	clock := clocktesting.NewFakeClock(time.Now())
	tracker := &Tracker{Clock: clock}
	backoff, limits := tracker.For("scope", "set"), Limits{FreeRepairs: 1, FirstPause: 10 * time.Minute}
	var ref object.Ref
	var content object.Fingerprint
	var pauses []time.Duration
	for range 6 {
		var pause time.Duration
		if err := backoff.Check(ref, content, limits); err != nil {
			pause = component.StatusOf(err).RetryAfter
			assert.NoError(t, backoff.Check(ref, object.Fingerprint{Content: 1}, limits), "new content is never held back")
		}
		pauses = append(pauses, pause/time.Minute)
		clock.Step(pause)
		assert.NoError(t, backoff.Check(ref, content, limits))
		backoff.Wrote(ref, content)
	}
	assert.Equal(t, []time.Duration{0, 0, 10, 20, 30, 30}, pauses)

	clock.Step(time.Hour)
	tracker.For("another", "set").Wrote(ref, content)
	assert.NotContains(t, tracker.byScope, "scope")
}
