package operatortest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/timeline"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

const (
	// lull is how long nothing must happen before the tester looks. No verdict depends on it.
	lull = 12 * time.Millisecond
	// longLull comes before a long timer is skipped, so that Kubernetes can do its work in the operator's time.
	longLull = 400 * time.Millisecond
	// horizon is the longest timer that an owner may need in order to become ready.
	horizon = 31 * time.Minute
	// maxResyncs is how many idle reconciles in a row may write. maxWrites limits one wait, for each object of an install.
	maxResyncs = 20
	maxWrites  = 40
	// maxPatiences limits a wait in which things keep happening.
	maxPatiences = 10
)

// goal is a state that the operator must reach, and in which it must then come to rest.
type goal struct {
	// obstacles returns why the world is not in that state.
	obstacles func(witness.World) []judge.Finding
	// isReady says that the goal is a ready owner, which must not even try a write.
	isReady bool
	// patience is added to the subject's.
	patience time.Duration
}

// finish is await for the last goal of a step. Some faults have the next step come first.
func (r *run) finish(g goal) {
	r.isInterrupted = true
	if r.step.fault != unseen && r.step.fault != down {
		r.wait(g, r.operator.network.isHalfway)
	}
}

// await lets the operator work until it has reached the goal and rests. Then it judges what has happened.
func (r *run) await(g goal) {
	if r.step.fault == halfway {
		r.endFault()
	}
	r.wait(g, func() bool { return false })
}

func (r *run) wait(g goal, isInterrupted func() bool) {
	r.operator.see(true)
	for _, s := range r.stopped {
		close(s.resume)
	}
	r.stopped = nil
	w := &waiter{run: r, goal: g, firstWrite: len(r.operator.network.written()), began: time.Now()}
	w.changedAt, w.activeAt = w.began, w.began
	for ; !isInterrupted(); time.Sleep(pollInterval) {
		if w.turn() {
			r.judgeEpisode()
			r.isSettled, r.isInterrupted = g.isReady, false
			r.isMending = r.isMending && !g.isReady
			if g.isReady && !r.isHibernated() {
				r.isNew, r.ranWith = false, r.spec
			}
			r.begin(r.episode.After)
			return
		}
	}
}

// waiter is one wait for a goal.
type waiter struct {
	*run
	goal
	firstWrite int
	// began is when the wait has begun, or the last of the strikes was seen.
	began   time.Time
	strikes int
	// changes and steps are the witness's and the operator's counts. changedAt is when the former has last moved, and
	// activeAt when either has.
	changes, steps      int
	changedAt, activeAt time.Time
	// seen has the obstacles, as of lookedAt.
	seen               []judge.Finding
	isKubernetesAtWork bool
	lookedAt           time.Time
	// probe is set once the goal is reached, and the operator has been asked for an idle reconcile.
	probe *probe
	// resyncs counts the probes that have failed, and skips the timers that were skipped since the last change.
	resyncs, skips int
}

type probe struct{ changes, writes int }

// turn reports whether the wait is over.
func (w *waiter) turn() bool {
	w.check(w.ctx.Err())
	w.operator.supervise()
	w.noteWindow()
	isBusy := w.observe()
	if w.outage != "" {
		if w.isOutageOver(isBusy) {
			w.endOutage()
			w.began, w.changedAt, w.activeAt = time.Now(), time.Now(), time.Now()
		}
		return false
	}
	w.checkLimits(isBusy)
	if isBusy || time.Since(w.activeAt) < lull {
		return false
	}
	if w.probe != nil {
		return w.endProbe()
	}
	if w.lookedAt.Before(w.activeAt) || time.Since(w.lookedAt) > longLull {
		world := w.withExternal(w.witness.World())
		if w.lookedAt = time.Now(); w.permit(world) || w.assignAddress(world) || w.abandonTargets(world) {
			w.activeAt = time.Now()
			return false
		}
		w.seen, w.isKubernetesAtWork = w.obstacles(world), len(w.unfinished(world, true)) > 0
	}
	if len(w.seen) == 0 {
		w.beginProbe()
	} else {
		w.skipTimer()
	}
	return false
}

func (w *waiter) observe() (isBusy bool) {
	isBusy, steps := w.operator.activity()
	now, changes := time.Now(), w.witness.Count()
	if changes != w.changes {
		w.longestStandstill = max(w.longestStandstill, now.Sub(w.changedAt))
		w.changedAt, w.skips = now, 0
	}
	// The operator has promised nothing while the faults go on, and a slow machine takes long over many restarts.
	if strikes := w.operator.network.countStrikes(); strikes != w.strikes {
		w.strikes, w.began, w.changedAt = strikes, now, now
	}
	if isBusy || changes != w.changes || steps != w.steps {
		w.changes, w.steps, w.activeAt = changes, steps, now
	}
	return isBusy
}

// skipTimer lets the time pass for which the operator waits. It waits longer each time that this has not helped.
func (w *waiter) skipTimer() {
	timers := w.operator.line.Timers(horizon)
	if len(timers) == 0 {
		return
	}
	pause := lull << min(w.skips, 6)
	if next := timers[0]; !next.IsBackOff && next.Left > 2*time.Second {
		// The timer may be a deadline, which must not pass because this machine is slow.
		if pause = max(pause, longLull); w.isKubernetesAtWork {
			pause = max(pause, w.Patience/4)
		}
	}
	if time.Since(w.activeAt) >= pause {
		w.skips++
		w.pass(timers[0].Left)
	}
}

// beginProbe comes only after the goal is reached, or it would hide a change that has not woken the operator.
func (w *waiter) beginProbe() {
	w.probe = &probe{w.changes, len(w.operator.network.written())}
	// What is due again and again, such as the renewal of a short-lived certificate, is no restlessness.
	if timers := w.operator.line.Timers(horizon); len(timers) > 0 && w.resyncs < maxResyncs/2 {
		w.pass(slices.MaxFunc(timers, func(a, b timeline.Timer) int { return int(a.Left - b.Left) }).Left)
	}
	w.resync()
	w.activeAt = time.Now().Add(-lull) // The queues show at once that they are busy.
}

// endProbe reports whether nothing has happened since the probe began.
func (w *waiter) endProbe() bool {
	w.check(w.witness.CatchUp())
	before := w.probe
	w.probe = nil
	isBusy, _ := w.operator.activity()
	writes := w.operator.network.written()[before.writes:]
	hasChanged := w.witness.Count() != before.changes
	if !isBusy && !hasChanged && (len(writes) == 0 || !w.isReady) {
		return true
	}
	if len(writes) > 0 {
		w.resyncs++
	}
	if w.resyncs < maxResyncs {
		return false
	}
	findings := unexcepted([]judge.Finding{restless("although nothing changes, each reconcile writes", writes)}, w.Except)
	if len(findings) > 0 {
		w.giveUp(findings)
	}
	return true
}

// checkLimits ends the run if the operator is stuck, or never comes to rest.
func (w *waiter) checkLimits(isBusy bool) {
	size := 10
	for _, in := range w.known.Installs {
		size = max(size, len(in.Objects))
	}
	patience := w.Patience + w.patience
	writes := w.operator.network.written()[w.firstWrite:]
	isStuck, isEndless := time.Since(w.changedAt) > patience, time.Since(w.began) > maxPatiences*patience
	if !isStuck && !isEndless && len(writes) <= maxWrites*(size+len(w.witness.World())) {
		return
	}
	findings := w.obstacles(w.withExternal(w.witness.World()))
	switch {
	case !isStuck && len(writes) > maxResyncs && (len(findings) == 0 || !isEndless):
		findings = []judge.Finding{restless(fmt.Sprintf("the operator has written %d times and goes on", len(writes)), writes[len(writes)-maxResyncs:])}
	case len(findings) == 0 && isBusy:
		findings = []judge.Finding{{Promise: judge.WritesStop, Text: "a reconcile does not return, or asks for the next one at once"}}
	case len(findings) == 0 && isEndless:
		findings = []judge.Finding{{Promise: judge.WritesStop, Text: "the objects do not come to rest"}}
	case len(findings) == 0:
		w.changedAt = time.Now()
		return
	}
	w.giveUp(findings)
}

// giveUp judges the past first, which may have the cause.
func (w *waiter) giveUp(findings []judge.Finding) {
	isBusy, _ := w.operator.activity()
	isSilent := slices.ContainsFunc(w.views(w.witness.World()), func(v ownerView) bool { return !v.isCurrent() })
	if isSilent && isBusy {
		w.lastError = "A reconcile has not returned."
	} else if line := w.operator.network.lastError(); line != "" && isSilent {
		w.lastError = "The operator's last error: " + line
	}
	w.judgeEpisode()
	w.fail(findings)
}

func restless(text string, writes []string) judge.Finding {
	return judge.Finding{Promise: judge.WritesStop, Text: fmt.Sprintf("%s: %s", text, strings.Join(slices.Compact(slices.Sorted(slices.Values(writes))), ", "))}
}

// resync has the owners that exist reconciled, as a manager's cache does now and then.
func (r *run) resync() {
	var requests []reconcile.Request
	for _, v := range r.views(r.witness.World()) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(v.owner)})
	}
	r.operator.line.Resync(requests)
}
