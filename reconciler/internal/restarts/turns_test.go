package restarts

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAHaltNamesNoOwnerOfAnotherNamespace(t *testing.T) {
	turns, overdue := &Turns{Limit: 1, Timeout: time.Minute}, map[string]turn{"acme/shop": {}}
	assert.Contains(t, turns.refusal(overdue, "acme", time.Now()), "until acme/shop is ready")
	elsewhere := turns.refusal(overdue, "other", time.Now())
	assert.Contains(t, elsewhere, "has halted")
	assert.NotContains(t, elsewhere, "acme")
}
