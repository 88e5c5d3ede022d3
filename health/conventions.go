package health

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file guesses what a status of unknown design says. A guess is never Failed, and quotes its field.

// maxPartDepth is how far below the status its parts are read.
const maxPartDepth = 2

var (
	// summaryFields end the name of a field that sums up an object or a part of it.
	summaryFields = wordSet(`compliant health phase result state status statuses`)
	// otherTimes are in the name of a field that describes the past, or a desired state.
	otherTimes = wordSet(`desired history old prev previous requested target`)
	// successFlags are the names of the fields that are false until an object works.
	successFlags = wordSet(`applied available healthy ready readyToUse succeeded success synced valid`)
	// unfinishedRuns are the phases that are healthy for a service, and not yet for a run.
	unfinishedRuns = wordSet(`accepted active running started`)
	warningWords   = wordSet(`warn warning warnings`)
)

// report is a status, or a part of one, with its path for messages.
type report struct {
	fields
	path string
}

// guesses collects doubts about an object, and keeps the first of the gravest.
type guesses struct {
	obj fields
	// isRun holds for an object that is unfinished while it is running.
	isRun bool
	// saysReady holds if a standard condition says so. Details then count for less.
	saysReady bool
	verdict   Status
}

// byConvention returns the standard verdict, unless that is Healthy and the rest of the status casts doubt on it.
func byConvention(kind string, obj fields) Status {
	standard := standardConditions(obj)
	if standard.State != Healthy {
		return standard
	}
	g := guesses{obj: obj, isRun: runWords.Has(phraseOf(kind).last()), saysReady: obj.condition("Ready").isTrue(), verdict: standard}
	status := report{obj.at("status"), "status"}
	g.readFields(status)
	g.readConditions(status)
	g.readCounts(status)
	if !g.saysReady {
		g.readParts(status, maxPartDepth, false)
	}
	if g.verdict.State != Healthy {
		return g.verdict
	}
	if paused, isPaused := reportsPause(obj); isPaused {
		return paused
	}
	if standard == healthy { // A standard condition is evidence enough.
		return standard
	}
	return cmp.Or(unknownPhase(status), standard)
}

// unknownPhase returns the zero value unless the phase of an object is no evidence of health. A field such as
// clusterState may be about a detail, so it counts only if no other has a word for health.
func unknownPhase(status report) (doubt Status) {
	hasEvidence := false
	read := func(r report, name string) Status {
		text := r.text(name)
		if text == "" || !isSummary(name) {
			return Status{}
		}
		if phraseOf(text).isEvidence() {
			hasEvidence = true
			return Status{}
		}
		return progressing("UnknownPhase", "%s.%s is %q, which is not known to mean healthy: if it does, give the kind a rule in Policy.Health", r.path, name, text)
	}
	for _, name := range slices.Sorted(maps.Keys(status.fields)) {
		found := read(status, name)
		if found != (Status{}) && summaryFields.Has(name) {
			return found
		}
		doubt = cmp.Or(doubt, found)
		if part := (report{status.at(name), status.path + "." + name}); isSummary(name) {
			for _, inner := range slices.Sorted(maps.Keys(part.fields)) {
				doubt = cmp.Or(doubt, read(part, inner))
			}
		}
	}
	if hasEvidence {
		return Status{}
	}
	return doubt
}

// readParts reads the conditions of all that is nested in r. Other fields count only under a name such as
// jobStatus, since a status also holds copies of things that need not work.
func (g *guesses) readParts(r report, depth int, inSummary bool) {
	if depth == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		if words := phraseOf(name); name == "conditions" || words.has(otherTimes) || slices.Contains(words, "last") {
			continue
		}
		inSummary := inSummary || isSummary(name)
		for _, part := range r.parts(name) {
			if inSummary {
				g.readFields(part)
			}
			g.readConditions(part)
			g.readParts(part, depth-1, inSummary)
		}
	}
}

// parts returns the map in a field, or the maps in a list.
func (r report) parts(name string) (parts []report) {
	if part := r.at(name); part != nil {
		return []report{{part, r.path + "." + name}}
	}
	for i, item := range r.items(name) {
		parts = append(parts, report{item, fmt.Sprintf("%s.%s[%d]", r.path, name, i)})
	}
	return parts
}

func (g *guesses) add(state State, reason, message string) {
	g.verdict = graver(g.verdict, Status{state, reason, message})
}

func isSummary(name string) bool {
	words := phraseOf(name)
	return summaryFields.Has(words.last()) && !words.has(otherTimes)
}

func isError(name string) bool {
	words := phraseOf(name)
	return len(words) > 0 && len(words) <= 2 && (strings.HasPrefix(words[0], "error") || words[0] == "failure")
}

// readFields reads phases, flags and errors.
func (g *guesses) readFields(r report) {
	detail := cmp.Or(r.text("message"), r.text("reason"))
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		value, path := r.fields[name], r.path+"."+name
		switch text := r.text(name); {
		case r.path != "status" && strings.EqualFold(text, "unknown"): // Some parts are never measured.
		case text != "" && isSummary(name) && (!g.saysReady || summaryFields.Has(name)):
			g.add(g.stateOf(text), asReason(text), explain(fmt.Sprintf("%s is %q", path, text), detail))
		case successFlags.Has(name) && (value == false || strings.EqualFold(text, "false")):
			g.add(Progressing, "NotReady", explain(path+" is false", detail))
		case isError(name) && !isBlank(value) && !g.saysReady:
			g.add(Degraded, "Error", explain(path+" is set", cmp.Or(text, r.at(name).text("message"))))
		}
	}
}

func (g *guesses) stateOf(value string) State {
	switch words := phraseOf(value); {
	case words.has(warningWords) && !words.has(negations) && !g.saysReady:
		return Degraded
	case g.isRun && len(words) == 1 && unfinishedRuns.Has(words[0]):
		return Progressing
	default:
		return words.state()
	}
}

// asReason turns a value into one word.
func asReason(value string) string {
	var reason strings.Builder
	for _, word := range phraseOf(value) {
		reason.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return reason.String()
}

// readConditions goes by the name of each condition.
func (g *guesses) readConditions(r report) {
	conditions := r.items("conditions")
	for _, item := range conditions {
		c := condition(item)
		seen := c.as(g.stateOfCondition(c))
		g.add(seen.State, seen.Reason, explain(fmt.Sprintf("%s.conditions[%s] is %q", r.path, item.text("type"), c.status()), c.message()))
	}
	if len(conditions) > 0 && !slices.ContainsFunc(conditions, func(c fields) bool { return !g.obj.outdated(c) }) {
		g.add(Progressing, unobserved.Reason, r.path+".conditions all have an earlier observedGeneration")
	}
}

func (g *guesses) stateOfCondition(c condition) State {
	name, reason := phraseOf(fields(c).text("type")), phraseOf(c.reason())
	named, isGoal := name.state(), goalWords.Has(name.last())
	switch {
	case named == Degraded || named == Progressing && name.has(negations):
		return stateIf(c.isTrue() || c.status() == "", named)
	case named == Progressing && c.isTrue():
		return stateIf(g.isUnfinished(name, reason), Progressing)
	case name.last() == "available" && g.obj.isScaledToZero():
		return Healthy
	case g.saysReady && (len(name) > 1 || !vitalWords.Has(name.last())):
		return Healthy // The condition is about a part that the object can do without.
	case c.isTrue() && name.last() == "running":
		// An Ansible operator's Running is always True, and only its message tells.
		return stateIf(reason.last() == "running" && strings.Contains(strings.ToLower(c.message()), "reconcil"), Progressing)
	case c.isTrue():
		return stateIf(isGoal && badWords.Has(reason.last()) && reason.state() == Degraded, Degraded)
	case reason.state() == Degraded && (isGoal || named == Progressing):
		return Degraded
	default:
		return stateIf(isGoal && named == Healthy, Progressing)
	}
}

// isUnfinished is for a condition such as Updating that is True. As on a Deployment, it may stay so after the work.
func (g *guesses) isUnfinished(name, reason phrase) bool {
	if goalWords.Has(reason.last()) || slices.Equal(name, phrase{"progressing"}) && len(reason) == 0 {
		return false
	}
	return rolloutWords.Has(name.last()) || !g.saysReady && isBusy(name.last())
}

func stateIf(applies bool, state State) State {
	if applies {
		return state
	}
	return Healthy
}
