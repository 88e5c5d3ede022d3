package restarts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/stored"
)

const rolloutsNote stored.Note[rollouts] = stored.RolloutsNote

// maxRollouts keeps the note within its size. A rollout that drops out of a list needs another approval to go on.
const maxRollouts = 50

// rollouts remembers the restarts that have been let go. It has only digests, so it can name nobody's object.
type rollouts struct {
	// Begun has the workloads whose restart has begun since the owner last settled. Urgent has those among them
	// whose certificate could not wait.
	Begun  []string `json:"begun,omitempty"`
	Urgent []string `json:"urgent,omitempty"`
	// Continued has "<workload> <ID>" for the latest restart that has continued a rollout. It outlasts readiness, since
	// a workload with the strategy OnDelete is ready between two pods.
	Continued []string `json:"continued,omitempty"`
	// Changes has "<component and object> <ID>" for each change since the owner was last ready, the latest last.
	Changes []string `json:"changes,omitempty"`
}

func workloadKey(r restart.Restart) string { return keyOf(r.Workload.String()) }
func writerKey(r restart.Restart) string   { return keyOf(r.Component, r.Object.String()) }

// continues reports whether the restart is the rest of one that has been let go.
func (n rollouts) continues(r restart.Restart) bool {
	return r.Continues && (slices.Contains(n.Begun, workloadKey(r)) || slices.Contains(n.Continued, workloadKey(r)+" "+r.ID))
}

func (n rollouts) continuesUrgently(r restart.Restart) bool {
	return r.Continues && slices.Contains(n.Urgent, workloadKey(r))
}

// idOf returns what an approval must name. An approval stays on the owner until that is ready, so a change that comes
// back after another one gets a new ID.
func (n rollouts) idOf(r restart.Restart) string {
	var repeats int
	for _, id := range n.changesOf(r) {
		if id == r.ID {
			repeats++
		}
	}
	if n.isLatest(r) { // The write is only being tried again.
		repeats--
	}
	if repeats == 0 {
		return r.ID
	}
	return keyOf(r.ID, strconv.Itoa(repeats))
}

func (n rollouts) changesOf(r restart.Restart) (ids []string) {
	for _, change := range n.Changes {
		if id, isSameWriter := strings.CutPrefix(change, writerKey(r)+" "); isSameWriter {
			ids = append(ids, id)
		}
	}
	return ids
}

func (n rollouts) isLatest(r restart.Restart) bool {
	ids := n.changesOf(r)
	return len(ids) > 0 && ids[len(ids)-1] == r.ID
}

// with returns the rollouts after a restart has been let go.
func (n rollouts) with(r restart.Restart, isUrgent bool) rollouts {
	workload := workloadKey(r)
	if isUrgent && !slices.Contains(n.Urgent, workload) {
		n.Urgent = appendBounded(n.Urgent, workload)
	}
	if r.Continues {
		if entry := workload + " " + r.ID; !slices.Contains(n.Continued, entry) {
			n.Continued = appendBounded(without(n.Continued, workload), entry)
		}
		return n
	}
	// The restart of one pod says nothing about the others.
	if r.Object == r.Workload && !slices.Contains(n.Begun, workload) {
		n.Begun, n.Continued = appendBounded(n.Begun, workload), without(n.Continued, workload)
	}
	if !n.isLatest(r) {
		n.Changes = appendBounded(n.Changes, writerKey(r)+" "+r.ID)
	}
	return n
}

func without(entries []string, key string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.HasPrefix(entry, key+" ") })
}

func appendBounded(entries []string, entry string) []string {
	return append(slices.Clip(entries[max(0, len(entries)+1-maxRollouts):]), entry)
}
