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

func TestAnApprovalIsSpentOnceItsChangeHasBeenMade(t *testing.T) {
	at := func(instance string, generation int64) restart.Restart {
		r := change("web", "1", false)
		r.From = restart.Version{Instance: instance, Generation: generation}
		return r
	}
	n := rollouts{}.with(at("a", 5), false)
	assert.Equal(t, "1", n.idOf(at("a", 5)), "the write was not sent")
	assert.Equal(t, "1", n.idOf(at("a", 6)), "nor was it if the workload has only been scaled")
	assert.Equal(t, "1", n.with(at("a", 6), false).idOf(at("a", 7)), "each attempt counts anew")
	assert.NotEqual(t, "1", n.idOf(at("b", 5)), "the workload has been replaced")
	again := n.idOf(at("a", 7))
	assert.NotEqual(t, "1", again, "the change was made and undone")
	assert.Equal(t, again, n.with(at("a", 7), false).idOf(at("a", 7)))

	creation := at("orphan", 0)
	creation.Creates, creation.Continues = true, true
	n = rollouts{}.with(creation, false)
	n.Begun, creation.From.Instance = nil, "a later orphan"
	assert.False(t, n.continues(creation))
	assert.NotEqual(t, "1", n.idOf(creation))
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

func TestARolloutCoversOnlyTheCreationOfItsOwnTemplate(t *testing.T) {
	same, other, replacement := change("db", "1", true), change("db", "2", true), change("db", "replace", false)
	same.Creates, other.Creates, replacement.Replaces = true, true, true
	n := rollouts{}.with(change("db", "1", false), false)
	assert.True(t, n.continues(same))
	assert.False(t, n.continues(other))

	n = n.with(replacement, false)
	assert.True(t, n.continues(other))
	n = n.with(other, false)
	assert.True(t, n.continues(other), "the creation may be tried again")
	assert.False(t, n.continues(same))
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
