package sized_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/sized"
)

func TestTheLeastRecentlyUsedMakeRoom(t *testing.T) {
	c := sized.New[string, int](10)
	c.Add("old", 1, 4)
	c.Add("used", 2, 4)
	c.Add("old", 3, 3)
	c.Get("used")
	c.Add("too large", 4, 11)
	c.Add("new", 5, 6)
	c.Add("removed", 6, 0)
	c.Remove("removed")
	for key, want := range map[string]int{"old": 0, "used": 2, "too large": 0, "new": 5, "removed": 0} {
		value, found := c.Get(key)
		assert.Equal(t, want, value, key)
		assert.Equal(t, want != 0, found, key)
	}
}
