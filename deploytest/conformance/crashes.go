package conformance

import (
	"fmt"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
)

// fault is something that happens to the nth write.
type fault struct {
	name string
	arm  func(tap *deploytest.Tap, n int)
}

var (
	crashes = []fault{
		{"a crash before", (*deploytest.Tap).CrashBefore},
		{"a crash after", (*deploytest.Tap).CrashAfter},
	}
	// The process survives these, with its caches.
	mishaps = []fault{
		{"a lost reply to", (*deploytest.Tap).LoseReply},
		{"a conflict on", func(tap *deploytest.Tap, n int) { tap.Fail(n, http.StatusConflict) }},
	}
)

// stage is a verb at some point in a component's life.
type stage struct {
	name string
	// lead brings the world to that point, and returns the verb.
	lead   func(*process) verb
	owner  *corev1.ConfigMap
	build  Builder
	faults []fault
}

func checkCrashes(l *lab) {
	deployed := func(next verb) func(*process) verb {
		return func(p *process) verb {
			l.must(p.do(deploy))
			return next
		}
	}
	exported := func(p *process) verb {
		var state component.State
		l.must(p.do(deploy, migrate, export(&state)))
		return restore(&state)
	}
	build := l.subject.Build
	stages := []stage{
		{"Deploy", func(*process) verb { return deploy }, l.source, build, slices.Concat(mishaps, crashes)},
		{"Migrate", deployed(migrate), l.source, build, crashes},
		{"Restore", exported, l.destination, build, crashes},
		{"Destroy", deployed(destroy), l.source, build, crashes},
	}
	if l.subject.Changed != nil {
		stages = append(stages, stage{"Deploy of the changed values", deployed(deploy), l.source, l.subject.Changed, crashes})
	}
	for _, s := range stages {
		l.crashAtEveryWrite(s)
	}
}

func (l *lab) crashAtEveryWrite(s stage) {
	l.begin("%s", s.name)
	p := l.start()
	v := s.lead(p)
	before := len(p.tap.Writes())
	l.must(p.doAt(s.owner, s.build, v))
	writes := len(p.tap.Writes()) - before
	want := l.look()

	for n := 1; n <= writes; n++ {
		for _, f := range s.faults {
			l.survive(s, f, n, want)
		}
	}
}

func (l *lab) survive(s stage, f fault, n int, want world) {
	l.begin("%s", s.name)
	runs := l.countRuns(want)
	p := l.start()
	v := s.lead(p)
	before := len(p.tap.Writes())
	f.arm(p.tap, n)
	_ = p.doAt(s.owner, s.build, v) // It may well fail.

	l.step = fmt.Sprintf("%s with %s write %d", s.name, f.name, n)
	if writes := p.tap.Writes(); len(writes) >= before+n {
		l.step += fmt.Sprintf(" (%s)", writes[before+n-1])
	}
	l.faults++
	interrupted := l.look()
	if p.tap.Crashed() {
		p.stop()
		p = l.start()
	}
	l.must(p.doAt(s.owner, s.build, v))
	got := l.look()
	l.requireSame(want, got, "the end differs from that without the fault")
	if s.name == deploy.name || s.name == "Restore" {
		l.requireSecretsKept(interrupted.in(s.owner.Namespace), got.in(s.owner.Namespace))
		runs.requireAtMost(1)
	}
}

// requireSecretsKept catches a value that is generated again.
func (l *lab) requireSecretsKept(before, after world) {
	values := after.secrets()
	for key, value := range before.secrets() {
		l.require(values[key] == value, "the value of Secret %s has changed", key)
	}
}

// runCounter counts the runs of Jobs from the time that it was made.
type runCounter struct {
	lab   *lab
	jobs  world
	start map[string]int
}

func (l *lab) countRuns(w world) runCounter {
	counter := runCounter{lab: l, jobs: w.of("Job"), start: map[string]int{}}
	for name, job := range counter.jobs {
		counter.start[name] = l.cp.Runs(job.GetNamespace(), job.GetName())
	}
	return counter
}

func (c runCounter) requireAtMost(most int) {
	for name, job := range c.jobs {
		runs := c.lab.cp.Runs(job.GetNamespace(), job.GetName()) - c.start[name]
		c.lab.require(runs <= most, "%s has run again", name)
	}
}
