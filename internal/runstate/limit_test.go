package runstate_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/runstate"
)

func TestALimitDoesNotCountPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, stop := runstate.WithLimit(t.Context(), time.Minute, assert.AnError)
		defer stop()

		time.AfterFunc(time.Second, func() { time.AfterFunc(time.Hour, runstate.PauseLimit(ctx)) })
		time.AfterFunc(time.Minute, func() { time.AfterFunc(time.Minute, runstate.PauseLimit(ctx)) })
		<-ctx.Done()

		assert.Equal(t, time.Hour+time.Minute, time.Since(start))
		assert.Equal(t, assert.AnError, context.Cause(ctx))
	})
}
