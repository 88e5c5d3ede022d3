package operatortest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// windowMargin allows for the tester's looking at the clock a little before or after the operator.
const windowMargin = time.Minute

// beginPermission says what a restart needs from now on. A first deployment is never held.
func (r *run) beginPermission() {
	p := &r.episode.Permission
	if r.windows = nil; r.spec == noSpec || r.isNew {
		return
	}
	p.NeedsApproval, p.ClosedUntil = true, math.MaxUint64
	for _, c := range r.options {
		p.Turns, p.CertificateMargin = p.Turns+c.turns, max(p.CertificateMargin, c.certificateMargin)
	}
	if slices.ContainsFunc(r.options, func(c controller) bool { return c.turns == 0 }) {
		p.Turns = 0
	}
	r.relaxFor(r.spec)
}

// relaxFor is called before the owners get a spec. A restart needs only what every spec and controller asks for.
func (r *run) relaxFor(spec int) {
	p := &r.episode.Permission
	for _, key := range r.ownerKeys() {
		for _, c := range r.options {
			if v := c.view(r.ownerWith(key, spec)); v.isHandled {
				p.NeedsApproval = p.NeedsApproval && v.needsApproval
				r.windows = append(r.windows, v.window)
			}
		}
	}
	r.noteWindow()
}

// allowRestarts is for a migration and a deletion, which are never held.
func (r *run) allowRestarts() { r.episode.Permission = judge.Permission{} }

// noteWindow ends the time in which no restart may begin, once a window is open.
func (r *run) noteWindow() { r.noteWindowAt(r.operator.line.Now()) }

func (r *run) noteWindowAt(now time.Time) {
	p := &r.episode.Permission
	if p.ClosedUntil == math.MaxUint64 && slices.ContainsFunc(r.windows, func(w *reconciler.Window) bool { return untilOpen(w, now.Add(-windowMargin)) <= 2*windowMargin }) {
		p.ClosedUntil = r.witness.Revision()
	}
}

// untilOpen returns zero for a window that is open. It does so too for one that is not valid, which the owner then reports.
func untilOpen(w *reconciler.Window, now time.Time) time.Duration {
	if w == nil {
		return 0
	}
	schedule, err := cron.ParseStandard("CRON_TZ=" + cmp.Or(w.TimeZone, "UTC") + " " + w.Schedule)
	if err != nil {
		return 0
	}
	return max(schedule.Next(now.Add(-w.Duration.Duration)).Sub(now), 0)
}

// pass lets time go by.
func (r *run) pass(d time.Duration) {
	r.noteWindowAt(r.operator.line.Now().Add(d))
	r.operator.line.Pass(d)
}

// permit does what a person on call would for a held restart, and reports whether there was anything to do.
func (r *run) permit(world witness.World) bool {
	held := heldRestarts(world)
	for _, v := range r.views(world) {
		isLeaving := v.owner.IsDeleted() && v.condition.Reason != reconciler.ReasonDeletionProtected
		if v.condition.Status != metav1.ConditionFalse || !v.isCurrent() || isLeaving || v.saysHibernated() || v.condition.Reason == reconciler.ReasonHibernating || len(held) == 0 {
			continue
		}
		approved := strings.FieldsFunc(v.owner.GetAnnotations()[reconciler.ApproveAnnotation], func(c rune) bool { return c == ',' })
		for _, restart := range held {
			if v.needsApproval && restart.isOf(v.owner) && !slices.Contains(approved, restart.ID) {
				revision := r.annotate(v.owner.Key(), reconciler.ApproveAnnotation, strings.Join(append(approved, restart.ID), ","))
				r.episode.Permission.Approvals = append(r.episode.Permission.Approvals, judge.Approval{Revision: revision, Object: restart.Object})
				return true
			}
		}
		isHeld := slices.ContainsFunc(held, func(h heldRestart) bool { return h.isOf(v.owner) })
		if closed := untilOpen(v.window, r.operator.line.Now()); closed > 0 && isHeld && r.jumps < maxJumps {
			r.jumps++
			r.pass(closed + time.Second)
			return true
		}
	}
	return false
}

// maxJumps limits how often one run waits for a window.
const maxJumps = 100

type heldRestart struct {
	reconciler.HeldRestart
	record *witness.Object
}

func (h heldRestart) isOf(owner *witness.Object) bool {
	return strings.HasPrefix(h.record.GetName(), "deploykit-"+owner.GetName()+"-")
}

func heldRestarts(world witness.World) (held []heldRestart) {
	for _, o := range records(world) {
		for _, note := range judge.NotesOf(o, reconciler.HeldRestartsNote) {
			for line := range strings.Lines(note) {
				id, object, _ := strings.Cut(strings.TrimSpace(line), " ")
				held = append(held, heldRestart{reconciler.HeldRestart{ID: id, Object: object}, o})
			}
		}
	}
	return held
}

func records(world witness.World) []*witness.Object {
	return slices.DeleteFunc(world.Sorted(), func(o *witness.Object) bool { return !objects.IsRecord(o.Unstructured) })
}
