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

// anyCreation stands in Continued for the second half of a replacement, whose ID the first half does not know.
const anyCreation = "create"

// rollouts remembers the restarts that have been let go. It has only digests, so it can name nobody's object.
type rollouts struct {
	// Begun has the workloads whose restart has begun since the owner last settled. Urgent has those among them
	// whose certificate could not wait.
	Begun  []string `json:"begun,omitempty"`
	Urgent []string `json:"urgent,omitempty"`
	// Continued has "<workload> <ID>" for the latest restart that has continued a rollout. It outlasts readiness, since
	// a workload with the strategy OnDelete is ready between two pods.
	Continued []string `json:"continued,omitempty"`
	// Changes has "<component and object> <ID> <version of the object>" for each change since the owner was last
	// ready without approvals, the latest last.
	Changes []string `json:"changes,omitempty"`
}

func workloadKey(r restart.Restart) string { return keyOf(r.Workload.String()) }
func writerKey(r restart.Restart) string   { return keyOf(r.Component, r.Object.String()) }

// continues reports whether the restart is the rest of one that has been let go.
func (n rollouts) continues(r restart.Restart) bool {
	hasBegun := slices.Contains(n.Begun, workloadKey(r))
	if r.Creates { // Unlike the rest of a rollout, it brings a template of its own.
		_, latest := n.latestOf(r)
		return hasBegun && (strings.HasPrefix(latest, writerKey(r)+" "+r.ID+" ") || slices.Contains(n.Continued, workloadKey(r)+" "+anyCreation))
	}
	return r.Continues && (hasBegun || slices.Contains(n.Continued, workloadKey(r)+" "+r.ID))
}

func (n rollouts) continuesUrgently(r restart.Restart) bool {
	return r.Continues && slices.Contains(n.Urgent, workloadKey(r))
}

// idOf returns what an approval must name. An approval stays on the owner until that is ready, so a change that has
// been made before gets a new ID.
func (n rollouts) idOf(r restart.Restart) string {
	var repeats int
	for _, change := range n.Changes {
		if strings.HasPrefix(change, writerKey(r)+" "+r.ID+" ") {
			repeats++
		}
	}
	if n.indexOfAttempt(r) >= 0 {
		repeats--
	}
	if repeats == 0 {
		return r.ID
	}
	return keyOf(r.ID, strconv.Itoa(repeats))
}

// indexOfAttempt returns the change of which r is only another attempt, or -1. No reply need have told whether that
// change was made, but the object does: to make it and to undo it takes two generations.
func (n rollouts) indexOfAttempt(r restart.Restart) int {
	if i, latest := n.latestOf(r); latest == changeEntry(r, r.From.Generation) || latest == changeEntry(r, r.From.Generation-1) {
		return i
	}
	return -1
}

// latestOf returns the latest change of the same object by the same component, or "".
func (n rollouts) latestOf(r restart.Restart) (index int, change string) {
	for i, change := range slices.Backward(n.Changes) {
		if strings.HasPrefix(change, writerKey(r)+" ") {
			return i, change
		}
	}
	return -1, ""
}

func changeEntry(r restart.Restart, generation int64) string {
	return writerKey(r) + " " + r.ID + " " + keyOf(r.From.Instance, strconv.FormatInt(generation, 10))
}

// with returns the rollouts after a restart has been let go.
func (n rollouts) with(r restart.Restart, isUrgent bool) rollouts {
	workload := workloadKey(r)
	if isUrgent && !slices.Contains(n.Urgent, workload) {
		n.Urgent = appendBounded(n.Urgent, workload)
	}
	if r.Continues && !r.Creates { // A creation happens once, so there is no rest of it to allow.
		if entry := workload + " " + r.ID; !slices.Contains(n.Continued, entry) {
			n.Continued = appendBounded(without(n.Continued, workload), entry)
		}
		return n
	}
	// The restart of one pod says nothing about the others.
	if r.Object == r.Workload && !slices.Contains(n.Begun, workload) {
		n.Begun, n.Continued = appendBounded(n.Begun, workload), without(n.Continued, workload)
	}
	if creation := workload + " " + anyCreation; r.Replaces {
		n.Continued = appendBounded(without(n.Continued, workload), creation)
	} else if slices.Contains(n.Continued, creation) {
		n.Continued = without(n.Continued, workload)
	}
	if i, entry := n.indexOfAttempt(r), changeEntry(r, r.From.Generation); i >= 0 {
		n.Changes = slices.Replace(slices.Clone(n.Changes), i, i+1, entry)
	} else {
		n.Changes = appendBounded(n.Changes, entry)
	}
	return n
}

func without(entries []string, key string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.HasPrefix(entry, key+" ") })
}

func appendBounded(entries []string, entry string) []string {
	return append(slices.Clip(entries[max(0, len(entries)+1-maxRollouts):]), entry)
}
