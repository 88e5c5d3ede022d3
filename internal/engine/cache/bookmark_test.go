package cache

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/internal/engine/object"
)

func TestABookmarkEndsWithAnythingThatItRestsOn(t *testing.T) {
	for name, end := range map[string]func(*Cache[string], *server){
		"a write's result is unknown": func(c *Cache[string], _ *server) { c.Invalidate(settings) },
		"the reader has let go":       func(c *Cache[string], _ *server) { c.Retain("reader", func(object.Ref) bool { return false }) },
		"the kind has gone":           func(c *Cache[string], _ *server) { c.DropKind(settings.GroupVersionKind) },
		"the watch is down": func(_ *Cache[string], s *server) {
			s.change(func() {
				s.refuse = func(context.Context, string) error { return apierrors.NewUnauthorized("token expired") }
			})
			pass(time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, s := newCache(t)
				require.Nil(t, c.Bookmark("reader", settings))
				live, err := c.Get(t.Context(), "reader", settings, Labelled)
				require.NoError(t, err)
				mark := c.Bookmark("reader", settings)
				again, isCurrent := mark.Get(t.Context())
				require.True(t, isCurrent)
				require.Same(t, live, again)

				end(c, s)
				_, isCurrent = mark.Get(t.Context())
				assert.False(t, isCurrent)
			})
		})
	}
}
