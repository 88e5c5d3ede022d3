package restarts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/restart"
)

func change(workload, id string, continues bool) restart.Restart {
	r := restart.Restart{ID: id, Continues: continues}
	r.Object.Key.Name, r.Workload.Key.Name = workload, workload
	return r
}

func TestAChangeThatComesBackNeedsAnotherApproval(t *testing.T) {
	first, second := change("web", "1", false), change("web", "2", false)
	n := rollouts{}.with(first, false).with(first, false).with(change("worker", "3", false), false)
	assert.Equal(t, "1", n.idOf(first), "the write may be tried again")
	n = n.with(second, false)
	again := n.idOf(first)
	assert.NotEqual(t, "1", again)
	assert.Equal(t, again, n.with(first, false).idOf(first))
}

func TestOnlyTheRestOfARolloutFollowsWithoutApproval(t *testing.T) {
	pods := change("db", "pods", true)
	assert.False(t, rollouts{}.continues(pods))
	n := rollouts{}.with(change("db", "template", false), false)
	assert.True(t, n.continues(pods))
	assert.False(t, n.continues(change("db", "another template", false)))
	assert.False(t, n.continues(change("cache", "pods", true)))

	n = n.with(pods, false)
	n.Begun = nil
	assert.True(t, n.continues(pods), "the owner is ready between two pods")
	assert.False(t, n.continues(change("db", "pods of a later template", true)))
}

func TestTheRolloutsFitInANote(t *testing.T) {
	var n rollouts
	for i := range 10 * maxRollouts {
		name := fmt.Sprintf("%08d", i)
		n = n.with(change(name, name, false), true).with(change(name, name, true), true)
	}
	text, err := rolloutsNote.Text(n)
	require.NoError(t, err)
	assert.Less(t, len(text), 4<<10)
}

func TestEveryHeldChangeGetsALineBeforeItIsApproved(t *testing.T) {
	var held []Held
	var approved []string
	for i := range 2 * maxHeldNoted {
		held = append(held, Held{fmt.Sprintf("%08d", i), "Deployment a/b"})
	}
	for range 2 {
		for _, h := range ParseHeld(formatHeld(held, approved) + "\n$(id) x\n1 \x1b[2J") {
			approved = append(approved, h.ID)
		}
	}
	assert.Len(t, approved, len(held))
	assert.Contains(t, strings.Join(approved, ","), held[len(held)-1].ID)
}
