package bounded_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/bounded"
)

func TestAHookThatIgnoresItsContextIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, release := time.Now(), make(chan struct{})
		defer close(release)
		err := bounded.Do(t.Context(), 0, func(context.Context) error { <-release; return nil })
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, bounded.DefaultTimeout, time.Since(start))
	})
}

func TestAPanicIsAnError(t *testing.T) {
	assert.EqualError(t, bounded.Do(t.Context(), 0, func(context.Context) error { panic("no client") }), "panic: no client")
}
