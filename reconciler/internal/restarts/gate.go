// Package restarts holds the changes that replace pods until an approval, a window and a turn allow them.
package restarts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/status"
)

// ReasonHeld is the reason of a node whose restart is held.
const ReasonHeld = restart.ReasonHeld

// Gate decides on the restarts of one step of one owner. Call Begin before the step, and Finish after it.
type Gate struct {
	Owner client.Object
	// NeedsApproval and Window are asked only when a restart is due. Either may be nil.
	NeedsApproval     func() bool
	Window            func() *Window
	Turns             *Turns
	CertificateMargin time.Duration
	Events            status.Events

	scope *kube.Scope

	mu         sync.Mutex
	first      firstDeployment
	rollouts   rollouts
	held       []Held
	awaitsTurn bool
}

// Install is the scope option that puts the gate before the scope's writes.
func (g *Gate) Install(s *scope.Settings) {
	s.Gates = append(s.Gates, gate.Func(g.followFirstDeployment), restart.Gate(g.admit))
}

// Begin starts the first deployment of a new owner. That lasts until the owner is ready, or turns out to adopt pods.
func (g *Gate) Begin(ctx context.Context, s *kube.Scope, isNew bool) (err error) {
	g.scope = s
	if g.first, err = readFirstDeployment(ctx, s, isNew); err != nil {
		return err
	}
	note, err := s.Note(ctx, stored.RolloutsNote)
	g.rollouts, _ = rolloutsNote.Decode(note) // Without a damaged note, the rest of a rollout is held like a new one.
	return err
}

func (g *Gate) followFirstDeployment(ctx context.Context, w gate.Write) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	next, err := g.first.after(ctx, w)
	if err != nil {
		return err
	}
	return g.setFirst(ctx, next)
}

func (g *Gate) setFirst(ctx context.Context, next firstDeployment) error {
	if slices.Equal(next, g.first) {
		return nil
	}
	g.first = next
	return next.store(ctx, g.scope)
}

// admit returns nil to let a restart go, and a pending status to hold it.
func (g *Gate) admit(ctx context.Context, r restart.Restart) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r.Adopts {
		if err := g.setFirst(ctx, nil); err != nil {
			return err
		}
	}
	switch {
	case g.first.covers(r.Workload), len(g.first) > 0 && !r.HasPodSpec:
		return nil
	case g.Owner.GetAnnotations()[stored.RestartNowAnnotation] == "true", g.rollouts.continuesUrgently(r):
		return g.letGo(ctx, r, false)
	}
	cause, retryAfter, err := g.holds(ctx, r)
	if err == nil && cause == "" {
		return g.letGo(ctx, r, false)
	}
	if expiry := r.CertificateExpiry; !expiry.IsZero() {
		left := expiry.Sub(g.scope.Now()) - g.CertificateMargin
		if left <= 0 {
			g.Events.RecordAbout(r.Object, corev1.EventTypeWarning, "HoldOverridden", fmt.Sprintf("%s restarts although it was held %s: a certificate of its pods expires at %s",
				r.Object, cmp.Or(cause, "for want of a turn"), expiry.UTC().Format(time.RFC3339)))
			return g.letGo(ctx, r, true)
		}
		retryAfter = delay.Earlier(retryAfter, left)
	}
	if err != nil {
		return err
	}
	g.held = append(g.held, Held{g.rollouts.idOf(r), r.Object.String()})
	return &component.PendingError{Observation: component.Observation{
		Held: true, Reason: ReasonHeld, RetryAfter: retryAfter, Message: fmt.Sprintf("the restart of %s is held %s", r.Object, cause),
	}}
}

// letGo notes the restart before it happens, so that its rest can follow after a crash.
func (g *Gate) letGo(ctx context.Context, r restart.Restart, isUrgent bool) error {
	g.rollouts = g.rollouts.with(r, isUrgent)
	return rolloutsNote.Set(ctx, g.scope, g.rollouts)
}

// holds returns "" if nothing holds the restart, and the owner then has a turn.
func (g *Gate) holds(ctx context.Context, r restart.Restart) (cause string, retryAfter time.Duration, err error) {
	now, isNew := g.scope.Now(), !g.rollouts.continues(r)
	if id := g.rollouts.idOf(r); isNew && g.NeedsApproval != nil && g.NeedsApproval() && !slices.Contains(g.approved(), id) {
		return fmt.Sprintf("until the annotation %s names the change %s", stored.ApproveAnnotation, id), 0, nil
	}
	if isNew && g.Window != nil {
		// An error would stop the node's dependants, and the timer for a certificate's expiry.
		if opens, invalid := g.Window().opens(now); invalid != nil {
			return "until the window is corrected: " + invalid.Error(), 0, nil //nolint:nilerr // See above.
		} else if opens.After(now) {
			return "until the window opens at " + opens.Format(time.RFC3339), opens.Sub(now), nil
		}
	}
	cause, err = g.Turns.take(ctx, g.Owner, now)
	g.awaitsTurn = cause != ""
	return cause, g.Turns.refresh(), err
}

func (g *Gate) approved() []string {
	return strings.Fields(strings.ReplaceAll(g.Owner.GetAnnotations()[stored.ApproveAnnotation], ",", " "))
}

// Finish notes what is held, and ends the owner's turn and its first deployment if the step has earned that.
func (g *Gate) Finish(ctx context.Context, report component.Report, failure error) error {
	owner := client.ObjectKeyFromObject(g.Owner)
	isAtWork := slices.ContainsFunc(report.Nodes, func(n component.NodeStatus) bool {
		return n.Phase == component.Waiting && !n.Held && n.Reason != ReasonHeld
	})
	// An owner that only waits for another approval or window would keep its turn for days.
	isOnlyHeld := (report.Held || report.Reason == ReasonHeld) && failure == nil && !isAtWork
	isSettled := report.Done || isOnlyHeld && (len(g.rollouts.Begun) > 0 || g.Turns.has(ctx, owner)) && areHealthy(ctx, g.scope, restart.MayRunPods)
	// One with a terminal error would keep it for ever. That is right only if the rollout has broken a workload or a Job.
	hasGivenUp := component.IsTerminal(failure) && !isAtWork && g.Turns.has(ctx, owner) && areHealthy(ctx, g.scope, isWorkloadOrJob)
	if isSettled {
		g.rollouts.Begun, g.rollouts.Urgent = nil, nil
	}
	if report.Done {
		g.first = nil
	}
	if report.Done && len(g.approved()) == 0 { // The approvals stay for as long as another controller needs them.
		g.rollouts.Changes = nil
	}
	// All three are set each time, since a restore has replaced the scope's notes by those of its source.
	return cmp.Or(
		g.scope.SetNote(ctx, stored.HeldRestartsNote, formatHeld(g.held, g.approved())),
		g.first.store(ctx, g.scope),
		rolloutsNote.Set(ctx, g.scope, g.rollouts),
		g.Turns.afterStep(ctx, owner, isSettled || hasGivenUp, g.awaitsTurn, g.scope.Now()),
	)
}
