package cronjob_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestARunThatNeverStartsIsFoundByATimerWithoutARequest(t *testing.T) {
	e, clock := fixture.New(t, cp), clocktesting.NewFakeClock(time.Now())
	e.Options.Clock = clock
	e.Restart()
	e.Deploy(cronjob.New(e.Scope(), nightly()))
	seen := e.Until(cronjob.New(e.Scope(), nightly()), component.Ready, "done")

	e.Tap.Reset()
	clock.Step(seen.RetryAfter)
	seen = e.Until(cronjob.New(e.Scope(), nightly()), component.Ready, "Overdue")
	assert.True(t, seen.Done && seen.Warning)
	assert.Empty(t, e.Tap.Requests())
}
