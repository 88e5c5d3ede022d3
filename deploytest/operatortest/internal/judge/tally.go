package judge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// Event is something that happens to an object. The verb is a past participle.
type Event struct {
	Object witness.Key
	Verb   string
}

// Changes in several components may share a restart by luck. So an undisturbed run allows one for each cause.
const restarted, givenCause = "restarted", "given a cause to restart"

// Tally says how often each event has happened.
type Tally map[Event]int

// count leaves out what is derived: how many pods a rollout takes is up to Kubernetes.
func (h *History) count(c witness.Change) {
	o, verb := c.Latest(), ""
	switch {
	case !h.op.isDeclared(o):
	case c.Before == nil && o.GetKind() == "Job":
		verb = "run"
	case c.Before == nil:
		verb = "created"
	case c.Deletes() && !IsRun(o): // When a run is cleared away depends on its TTL.
		verb = "deleted"
	case c.After != nil && certificateOf(c.After) != nil && c.Before.Text("data", "tls.key") != c.After.Text("data", "tls.key"):
		verb = "given a new key"
	}
	if verb != "" {
		h.Tally[Event{h.op.steadyKey(o), verb}]++
	}
}

func (h *History) countRestart(workload *witness.Object, causes int) {
	h.Tally[Event{h.op.steadyKey(workload), restarted}]++
	h.Tally[Event{h.op.steadyKey(workload), givenCause}] += causes
}

// Raise makes each count at least that of another run.
func (t Tally) Raise(other Tally) {
	for event, n := range other {
		t[event] = max(t[event], n)
	}
}

// Beyond returns the events that have happened more often than in an undisturbed run.
func (t Tally) Beyond(undisturbed Tally) (findings []Finding) {
	for _, event := range slices.SortedFunc(maps.Keys(t), func(a, b Event) int { return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Verb, b.Verb)) }) {
		isExcused := event.Verb == givenCause || event.Verb == restarted && t[event] <= undisturbed[Event{event.Object, givenCause}]
		if t[event] > undisturbed[event] && !isExcused {
			findings = append(findings, find(NothingRepeats, event.Object, "was %s %d times, and %d times without the faults", event.Verb, t[event], undisturbed[event]))
		}
	}
	return findings
}
