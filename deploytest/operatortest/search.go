package operatortest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

const (
	// confirmations is how many more undisturbed runs must agree before something counts as repeated.
	confirmations = 2
	// Shrinking ends after this many runs, or this long.
	maxShrinkRuns = 40
	maxShrinkTime = 90 * time.Second
)

// search returns the first violation, or nil.
func (l *lab) search() *Violation {
	var sequences []sequence
	if l.Sequence != "" {
		q, err := l.parse(l.Sequence)
		if err != nil {
			l.t.Fatalf("operatortest: Subject.Sequence: %v", err)
		}
		sequences = append(sequences, q)
	}
	if failed := l.learn(); failed != nil {
		return l.report(failed)
	}
	if l.Sequence == "" {
		if !l.SkipStandard {
			sequences = l.standard()
		}
		for n := range l.Random {
			sequences = append(sequences, l.random(n))
		}
	}
	for _, q := range sequences {
		if failed := l.test(q); failed != nil && l.Sequence != "" {
			return l.report(failed)
		} else if failed != nil {
			return l.report(l.shrink(failed))
		}
	}
	return nil
}

// learn installs each spec twice.
func (l *lab) learn() *outcome {
	for spec := range l.valid {
		var installs [2]*outcome
		for i := range installs {
			if installs[i] = l.run(sequence{do(apply, spec)}); installs[i].end == nil {
				if len(installs[i].findings) == 0 {
					l.t.Fatalf("operatortest: Specs[%d] does not become ready, and Subject.Except waives that: nothing else can be tested", spec)
				}
				return installs[i]
			}
		}
		o := installs[1]
		l.hasMembers = l.hasMembers || len(rebuildable(o.end)) > 0
		l.isFinished = l.isFinished || slices.ContainsFunc(l.views(o.end), func(v ownerView) bool { return v.isFinished })
		o.findings = l.known.Learn(installs[0].end, o.end, slices.Concat(installs[0].changes, o.changes))
		for other := range spec {
			if !reflect.DeepEqual(l.specs[other], l.specs[spec]) && !l.known.Differ(other, spec) && !l.differInHolds(other, spec) {
				o.findings = append(o.findings, judge.Finding{Promise: judge.SpecsMatter, Text: fmt.Sprintf(
					"Specs[%d] and Specs[%d] give the same objects, although they differ at %s", other, spec, firstDifference(l.specs[other].Object, l.specs[spec].Object))})
			}
		}
		if o.findings = unexcepted(o.findings, l.Except); len(o.findings) > 0 {
			return o
		}
	}
	return nil
}

// differInHolds reports whether two specs differ in approvals, windows, hibernation or protection, which no object shows.
func (l *lab) differInHolds(one, other int) bool {
	return slices.ContainsFunc(l.options, func(c controller) bool {
		a, b := c.view(l.specs[one]), c.view(l.specs[other])
		return a.needsApproval != b.needsApproval || a.isHibernated != b.isHibernated || a.isProtected != b.isProtected || !reflect.DeepEqual(a.window, b.window)
	})
}

func firstDifference(one, other map[string]any) string {
	for _, name := range sets.List(sets.KeySet(one).Union(sets.KeySet(other))) {
		a, isMap := one[name].(map[string]any)
		if b, isOtherMap := other[name].(map[string]any); isMap && isOtherMap && !reflect.DeepEqual(a, b) {
			return name + "." + firstDifference(a, b)
		} else if !reflect.DeepEqual(one[name], other[name]) {
			return name
		}
	}
	return ""
}

// outcome is how a run has ended.
type outcome struct {
	// played has the steps that applied, up to the one that has failed.
	played   []playedStep
	findings []judge.Finding
	// lastError says what the operator was doing, if its owner does not tell.
	lastError string
	// end is nil if the run has not reached its end.
	end     witness.World
	changes []witness.Change
	tally   judge.Tally
	// isCounted is false if the faults have led the tester to do more.
	isCounted bool
}

type playedStep struct {
	step
	text string
	// writes is how many chances the step has given its fault.
	writes int
}

func (o *outcome) sequence() (q sequence) {
	for _, p := range o.played {
		q = append(q, p.step)
	}
	return q
}

// test runs a sequence, and compares it with its undisturbed form. It returns nil if all promises are kept.
func (l *lab) test(q sequence) *outcome {
	plain := q.mapped(step.undisturbed)
	isDisturbed, usual := plain.String() != q.String(), l.undisturbed[plain.String()]
	if usual == nil || !isDisturbed {
		o := l.run(plain)
		if len(o.findings) > 0 {
			return o
		} else if o.end == nil || !isDisturbed && usual != nil {
			return nil
		}
		usual = o.tally
		l.undisturbed[plain.String()] = usual
	}
	if !isDisturbed {
		return nil
	}
	o := l.run(q)
	for i := 0; o.end != nil && o.isCounted; i++ {
		if o.findings = unexcepted(o.tally.Beyond(usual), l.Except); len(o.findings) == 0 || i == confirmations {
			break
		}
		usual.Raise(l.run(plain).tally)
	}
	if len(o.findings) == 0 {
		return nil
	}
	return o
}

// shrink looks for a simpler sequence that breaks the same promise.
func (l *lab) shrink(failed *outcome) *outcome {
	// A stuck operator is most of the cost, and the long wait has been made once.
	l.Patience = min(l.Patience, time.Second+2*l.longestStandstill)
	tried, lastRun, deadline := map[string]bool{}, l.runs+maxShrinkRuns, time.Now().Add(maxShrinkTime)
	for {
		isSimpler := slices.ContainsFunc(simpler(failed.played), func(q sequence) bool {
			if tried[q.String()] || l.runs >= lastRun || time.Now().After(deadline) {
				return false
			}
			tried[q.String()] = true
			o := l.test(q)
			if o == nil || o.findings[0].Promise != failed.findings[0].Promise {
				return false
			}
			failed = o
			return true
		})
		if !isSimpler {
			return failed
		}
	}
}

// simpler returns the sequences with a step less, a fault less, or a fault at fewer writes.
func simpler(played []playedStep) (all []sequence) {
	q := (&outcome{played: played}).sequence()
	replaced := func(i int, with ...step) sequence { return slices.Concat(q[:i], with, q[i+1:]) }
	if len(q) > 2 {
		all = append(all, sequence{q[0].undisturbed(), q[len(q)-1]})
	}
	for i := range slices.Backward(q) {
		if len(q) > 1 {
			all = append(all, replaced(i))
		}
	}
	for i, s := range q {
		if s.fault != "" {
			all = append(all, replaced(i, s.undisturbed()))
		}
	}
	for i, s := range q {
		if s.at.last == 0 || s.at.last > played[i].writes {
			s.at.last = played[i].writes
		}
		if middle := (s.at.first + s.at.last) / 2; slices.Contains(writeFaults, s.fault) && s.at.first < s.at.last {
			all = append(all, replaced(i, s.with(s.fault, span{s.at.first, middle})), replaced(i, s.with(s.fault, span{middle + 1, s.at.last})))
		}
	}
	return all
}

func (l *lab) report(failed *outcome) *Violation {
	const most = 5
	v := &Violation{Promise: Promise(failed.findings[0].Promise), Sequence: failed.sequence().String(), Seed: l.Seed}
	var details []string
	for _, f := range failed.findings {
		if Promise(f.Promise) == v.Promise && !slices.Contains(details, f.Text) {
			details = append(details, f.Text)
		}
	}
	if more := len(details) - most; more > 0 {
		details = append(details[:most], fmt.Sprintf("and %d more", more))
	}
	if failed.lastError != "" && (v.Promise == BecomesReady || v.Promise == GoodSpecMends || v.Promise == DeletionEnds) {
		details = append(details, failed.lastError)
	}
	v.Detail = strings.Join(details, "\n")
	for _, p := range failed.played {
		v.Steps = append(v.Steps, p.text)
	}
	return v
}
