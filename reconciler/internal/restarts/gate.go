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

	mu sync.Mutex
	// isFirst holds during the owner's first deployment.
	isFirst bool
	held    []Held
	// holdsUnhealthy says that a held workload is not healthy as it is.
	holdsUnhealthy bool
	awaitsTurn     bool
}

// Install is the scope option that puts the gate before the scope's writes.
func (g *Gate) Install(s *scope.Settings) { kube.WithRestartGate(g.Admit)(s) }

// Begin starts the first deployment of a new owner. That lasts until the owner is ready, or turns out to adopt pods.
func (g *Gate) Begin(ctx context.Context, scope *kube.Scope, isNew bool) error {
	if isNew {
		if err := scope.SetNote(ctx, stored.FirstDeploymentNote, "true"); err != nil {
			return err
		}
	}
	note, err := scope.Note(ctx, stored.FirstDeploymentNote)
	g.scope, g.isFirst = scope, note != ""
	return err
}

// Admit returns nil to let a restart go, and a pending status to hold it.
func (g *Gate) Admit(ctx context.Context, change kube.Restart) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isFirst && change.Adopts { // These pods were serving before this operator came.
		if err := g.scope.SetNote(ctx, stored.FirstDeploymentNote, ""); err != nil {
			return err
		}
		g.isFirst = false
	}
	if g.isFirst || g.Owner.GetAnnotations()[stored.RestartNowAnnotation] == "true" {
		return nil
	}
	cause, retryAfter, err := g.holds(ctx, change.ID)
	if err != nil || cause == "" {
		return err
	}
	if expiry := change.CertificateExpiry; !expiry.IsZero() {
		left := expiry.Sub(g.scope.Now()) - g.CertificateMargin
		if left <= 0 {
			g.Events.RecordAbout(change.Object, corev1.EventTypeWarning, "HoldOverridden", fmt.Sprintf(
				"%s restarts although it was held %s: a certificate of its pods expires at %s", change.Object, cause, expiry.UTC().Format(time.RFC3339)))
			return nil
		}
		retryAfter = delay.Earlier(retryAfter, left)
	}
	g.held, g.holdsUnhealthy = append(g.held, Held{change.ID, change.Object.String()}), g.holdsUnhealthy || !change.Healthy
	return &component.PendingError{Observation: component.Observation{
		Held: true, Reason: ReasonHeld, RetryAfter: retryAfter, Message: fmt.Sprintf("the restart of %s is held %s", change.Object, cause),
	}}
}

// holds returns "" if nothing holds the change, and the owner then has a turn.
func (g *Gate) holds(ctx context.Context, id string) (cause string, retryAfter time.Duration, err error) {
	now := g.scope.Now()
	approved := strings.Fields(strings.ReplaceAll(g.Owner.GetAnnotations()[stored.ApproveAnnotation], ",", " "))
	if g.NeedsApproval != nil && g.NeedsApproval() && !slices.Contains(approved, id) {
		return fmt.Sprintf("until the annotation %s names the change %s", stored.ApproveAnnotation, id), 0, nil
	}
	if g.Window != nil {
		if opens, err := g.Window().opens(now); err != nil || opens.After(now) {
			return "until the window opens at " + opens.Format(time.RFC3339), opens.Sub(now), err
		}
	}
	cause, err = g.Turns.take(ctx, g.Owner, now)
	g.awaitsTurn = cause != ""
	return cause, turnRefresh, err
}

// Finish notes what is held, and ends the owner's turn and its first deployment if the step has earned that.
func (g *Gate) Finish(ctx context.Context, report component.Report, hasFailed bool) error {
	err := g.scope.SetNote(ctx, stored.HeldRestartsNote, formatHeld(g.held))
	if report.Done && g.isFirst {
		err = cmp.Or(err, g.scope.SetNote(ctx, stored.FirstDeploymentNote, ""))
	}
	isOnlyHeld := report.Held && !hasFailed && !g.holdsUnhealthy &&
		!slices.ContainsFunc(report.Nodes, func(n component.NodeStatus) bool { return n.Phase == component.Waiting && !n.Held })
	return cmp.Or(err, g.Turns.afterStep(ctx, client.ObjectKeyFromObject(g.Owner), report.Done || isOnlyHeld, g.awaitsTurn, g.scope.Now()))
}
