package operatortest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// noSpec is the spec of owners that do not exist.
const noSpec = -1

// run is one sequence, from an empty namespace to its end or its first finding.
type run struct {
	*lab
	*outcome
	operator *operator
	// history is nil during the first installs, from which the judge learns.
	history *judge.History
	episode *judge.Episode
	// step is the one that is being played, and stopped has the writes that an earlier one has left halfway.
	step    step
	stopped []*strikes
	// outage is the fault that keeps the operator from other clusters now.
	outage fault
	// cleanups undo what the steps have done to the control plane.
	cleanups []func()

	// spec is the one that the owners have. had has all valid specs that they or their namesakes have had.
	spec int
	had  []int
	// ranWith is the spec with which the owners have been ready, if they have only hibernated since. Otherwise it is noSpec.
	ranWith int
	// isNew says that the owners have never been ready, and isSettled that they are known to be ready now.
	isNew, isSettled bool
	// isInterrupted says that the last step has not been awaited.
	isInterrupted bool
	// wasSettled is isSettled at the beginning of the step.
	wasSettled bool
	// isMending says that the owners have had a bad spec since they were last ready.
	isMending bool
	// brokenImages has those whose pods cannot start.
	brokenImages sets.Set[string]
	// heir is the spec that owners get first after their namesakes have gone without a teardown.
	heir int
	// hasInherited says that earlier owners have left their objects to these.
	hasInherited bool
	// isTornDown says that the last owners have had a teardown, and have left nothing.
	isTornDown bool
	// isSource says that the owners have been migrated.
	isSource bool
	// needsFurniture says that the namespace has been deleted.
	needsFurniture bool
	// hasLostExternal says that effects outside Kubernetes may rightly have been left behind.
	hasLostExternal bool
	// hasAbandoned says that the tester has told a deletion not to wait for its targets.
	hasAbandoned bool
	// windows has those that may open during the episode, and jumps counts the waits for one.
	windows []*reconciler.Window
	jumps   int
	// ownerRevisions has each version of the first owner.
	ownerRevisions []uint64
}

// stop ends a run early. It is the value of a panic, so that a step reads as the story that it is.
type stop struct{}

func (l *lab) run(q sequence) *outcome {
	l.runs++
	l.wipe(l.isOfARun)
	if l.ClearExternal != nil {
		l.ClearExternal()
	}
	l.furnish()
	r := &run{lab: l, outcome: &outcome{isCounted: true}, spec: noSpec, heir: noSpec, ranWith: noSpec, brokenImages: sets.New[string]()}
	r.operator = &operator{lab: l, network: &network{witness: l.witness, sending: map[*deploytest.Tap]*sync.WaitGroup{}}}
	r.operator.network.arm("", span{})
	if len(l.known.Installs) == l.valid {
		r.history = l.known.NewHistory()
		r.tally = r.history.Tally
	}
	r.beginAfresh()
	r.playAll(q)
	return r.outcome
}

func (r *run) playAll(q sequence) {
	defer func() {
		r.operator.stop()
		r.mendImages(r.brokenImages)
		for _, cleanup := range r.cleanups {
			cleanup()
		}
		if cause := recover(); cause != nil && cause != (stop{}) {
			panic(cause)
		}
	}()
	for _, s := range q {
		r.play(s)
	}
	r.step = step{}
	if r.spec != noSpec && !r.isSettled && !r.isMending {
		r.await(r.ready())
	} else if !r.isSettled {
		r.await(r.calm())
	}
	r.end = r.withExternal(r.witness.World())
}

func (r *run) play(s step) {
	a, _ := actionOf(s.action)
	if !a.applies(r, s.n) {
		if r.Sequence != "" {
			r.t.Logf("the step %s does not apply there, and is skipped", s)
		}
		return
	}
	r.played = append(r.played, playedStep{step: s})
	r.step, r.episode.Resumes = step{}, false
	if a.needs == needsReady && !r.isSettled || a.needs == needsGoodSpec && r.isMending {
		r.tell("once the owner is ready,")
		r.applySpec(r.lastGood())
		r.await(r.ready())
	}
	r.step = s
	r.operator.network.arm(s.fault, s.at)
	defer r.endFault()
	switch s.fault {
	case unseen:
		r.operator.blind()
	case down:
		r.operator.stop()
	default:
		r.beginOutage()
	}
	r.wasSettled, r.isSettled = r.isSettled, false
	if !slices.Contains([]action{apply, idle, restart, driftObject}, s.action) {
		r.ranWith = noSpec
	}
	a.do(r, s.n)
	if s.fault == stale {
		r.restartStale(s.at.first)
	}
}

// tell adds words to the description of the present step.
func (r *run) tell(format string, args ...any) {
	text := &r.played[len(r.played)-1].text
	*text = strings.TrimSpace(*text + " " + fmt.Sprintf(format, args...))
}

// endFault lets all further writes of the step pass, and says what the fault has done.
func (r *run) endFault() {
	s := r.operator.network.arm("", span{})
	played := &r.played[len(r.played)-1]
	if s.fault == "" {
		return
	}
	played.writes = s.count
	r.faults += len(s.struck)
	noun := map[fault]string{crashBefore: "a crash before", crashAfter: "a crash after", lostReply: "a lost reply to", refusal: "an error for"}[s.fault]
	switch {
	case len(s.struck) == 1:
		played.text += fmt.Sprintf(", with %s write %d (%s)", noun, s.at.first, s.struck[0])
	case len(s.struck) > 1:
		played.text += fmt.Sprintf(", with %s each of the writes %d to %d", noun, s.at.first, s.at.first+len(s.struck)-1)
	case s.fault == halfway:
		if r.stopped = append(r.stopped, s); s.isHalfway {
			played.text += fmt.Sprintf(", and go on after write %d", s.at.first)
			r.faults++
		}
	case s.fault == unseen:
		played.text += ", while the operator's watches are stuck"
		r.faults++
	case s.fault == down:
		played.text += ", while the operator is down"
		r.faults++
	}
}

// restartStale starts the operator against a server that shows the owner as it was some versions ago.
func (r *run) restartStale(versions int) {
	if len(r.ownerRevisions) == 0 {
		return
	}
	versions = min(versions, len(r.ownerRevisions)-1)
	r.tell("and then restart the operator with a view of the owner that is %d versions old", versions)
	r.faults++
	r.operator.stop()
	r.operator.start(r.ownerRevisions[len(r.ownerRevisions)-1-versions])
	// The operator may rightly wait for its watches, so this wait ends without a finding.
	_ = wait.PollUntilContextTimeout(r.ctx, pollInterval, 2*time.Second, false, func(context.Context) (bool, error) {
		isBusy, _ := r.operator.activity()
		return !isBusy, nil
	})
	r.operator.see(false)
	if r.spec == noSpec || r.isMending {
		r.await(r.calm())
	} else {
		r.await(r.ready())
	}
	if r.spec == noSpec && r.heir == noSpec && r.isTornDown {
		r.await(r.noLeaks())
	}
}

// fail ends the run. If exceptions cover all findings, it ends without one.
func (r *run) fail(findings []judge.Finding) {
	if r.findings = unexcepted(findings, r.Except); len(r.findings) == 0 {
		r.cutShort++
	}
	panic(stop{})
}

// beginAfresh starts an episode, and forgets what has happened since the last one.
func (r *run) beginAfresh() {
	_, world := r.witness.Take()
	r.begin(world)
}

func (r *run) begin(world witness.World) {
	next := &judge.Episode{Before: world, Edits: sets.New[uint64](), Removed: sets.New[types.UID]()}
	if last := r.episode; last != nil && (!r.isSettled || r.isHibernated()) { // What was asked for before may still be due.
		next.Specs, next.Permission.Approvals, next.ClockWentBack = last.Specs, last.Permission.Approvals, last.ClockWentBack
	} else if r.spec != noSpec {
		next.Specs = []int{r.spec}
	}
	r.episode = next
	r.beginPermission()
}

// judgeEpisode ends the run if what has happened since the last state of rest breaks a promise.
func (r *run) judgeEpisode() {
	e := r.episode
	e.Changes, e.After = r.witness.Take()
	e.Texts, e.Now = r.operator.network.takeTexts(), r.operator.line.Now()
	r.changes = append(r.changes, e.Changes...)
	for _, c := range e.Changes {
		if c.Latest().Key() == r.ownerKeys()[0] {
			r.ownerRevisions = append(r.ownerRevisions, c.Revision)
		}
	}
	if r.history == nil {
		return
	}
	if findings := unexcepted(r.history.Judge(e), r.Except); len(findings) > 0 {
		r.fail(findings)
	}
}

// mayApply reports whether the owners can get a valid spec now.
func (r *run) mayApply(spec int) bool {
	return !slices.ContainsFunc(r.had, func(earlier int) bool { return !r.mayFollow(earlier, spec) })
}

// lastGood returns the spec that mends the owners.
func (r *run) lastGood() int {
	if len(r.had) == 0 {
		return 0
	}
	return r.had[len(r.had)-1]
}
