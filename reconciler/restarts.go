package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/kube"
)

const (
	// HeldRestartsNote is the scope's note with the restarts that are held. Each line has a change's ID, a space, and the object.
	HeldRestartsNote = "deploykit.io/held-restarts"
	// firstDeploymentNote is set until a new owner is ready for the first time.
	firstDeploymentNote = "deploykit.io/first-deployment"
	// maxHeldNoted keeps the note within its size. Further changes are noted once these have gone.
	maxHeldNoted = 10

	defaultTurnTimeout       = 10 * time.Minute
	defaultCertificateMargin = 7 * 24 * time.Hour
)

// Restarts holds the changes that replace pods, while all else is applied and repaired. A restart waits until
// all that is set here allows it. The zero value holds nothing. An owner's first deployment and its deletion
// are never held.
type Restarts[T client.Object] struct {
	// Window returns the owner's maintenance window, or nil for any time.
	Window func(T) *Window
	// NeedsApproval says whether each change must be named in [ApproveAnnotation].
	NeedsApproval func(T) bool

	// MaxConcurrent, if above zero, is how many owners may restart at once. An owner's turn lasts until it is ready
	// again. While a turn has lasted for longer than TurnTimeout, by default ten minutes, no other begins.
	MaxConcurrent int
	TurnTimeout   time.Duration
	// Namespace holds the ConfigMap with the turns. MaxConcurrent needs it.
	Namespace string

	// CertificateMargin is how long before the expiry of a certificate that pods run with their restart goes ahead,
	// whatever holds it. The default is seven days. It takes [kube.Policy.RestartOnConfigChange].
	CertificateMargin time.Duration
}

func (r *Restarts[T]) isOn() bool {
	return r.Window != nil || r.NeedsApproval != nil || r.MaxConcurrent > 0
}

func (r *Restarts[T]) check() error {
	if r.MaxConcurrent < 0 || r.TurnTimeout < 0 || r.CertificateMargin < 0 {
		return errors.New("reconciler: the numbers in Options.Restarts must not be negative")
	}
	if r.MaxConcurrent > 0 && r.Namespace == "" {
		return errors.New("reconciler: Options.Restarts.MaxConcurrent needs a Namespace")
	}
	return nil
}

// gate decides on the restarts of one step.
type gate[T client.Object] struct {
	*reconciler[T]
	owner T
	scope *kube.Scope

	mu sync.Mutex
	// isFirst holds during the owner's first deployment.
	isFirst     bool
	held        []kube.Restart
	awaitsATurn bool
}

// newGate takes an owner without a condition for a new one, until it turns out to have pods that are adopted.
func (r *reconciler[T]) newGate(ctx context.Context, scope *kube.Scope, owner T) (*gate[T], error) {
	if r.ready(owner).Status == "" {
		if err := scope.SetNote(ctx, firstDeploymentNote, "true"); err != nil {
			return nil, err
		}
	}
	note, err := scope.Note(ctx, firstDeploymentNote)
	return &gate[T]{reconciler: r, owner: owner, scope: scope, isFirst: note != ""}, err
}

func (g *gate[T]) admit(ctx context.Context, restart kube.Restart) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isFirst && restart.Adopts { // These pods were serving before this operator came.
		if err := g.scope.SetNote(ctx, firstDeploymentNote, ""); err != nil {
			return err
		}
		g.isFirst = false
	}
	if g.isFirst || g.owner.GetAnnotations()[RestartNowAnnotation] == "true" {
		return nil
	}
	cause, retryAfter, err := g.holds(ctx, restart)
	if err != nil || cause == "" {
		return err
	}
	if expiry := restart.CertificateExpiry; !expiry.IsZero() {
		left := expiry.Sub(g.scope.Now()) - cmp.Or(g.Restarts.CertificateMargin, defaultCertificateMargin)
		if left <= 0 {
			g.event(g.owner, corev1.EventTypeWarning, "HoldOverridden", restart.Object.String(), fmt.Sprintf(
				"%s restarts although it was held %s: a certificate of its pods expires at %s", restart.Object.String(), cause, expiry.UTC().Format(time.RFC3339)))
			return nil
		}
		retryAfter = delay.Earlier(retryAfter, left)
	}
	if !slices.Contains(g.held, restart) {
		g.held = append(g.held, restart)
	}
	return &component.PendingError{Observation: component.Observation{
		Held: true, Reason: ReasonRestartHeld, RetryAfter: retryAfter, Message: fmt.Sprintf("the restart of %s is held %s", restart.Object.String(), cause),
	}}
}

// holds returns "" if nothing holds the restart, and the owner then has a turn.
func (g *gate[T]) holds(ctx context.Context, restart kube.Restart) (cause string, retryAfter time.Duration, err error) {
	rules, now := &g.Restarts, g.scope.Now()
	approved := strings.Fields(strings.ReplaceAll(g.owner.GetAnnotations()[ApproveAnnotation], ",", " "))
	if rules.NeedsApproval != nil && rules.NeedsApproval(g.owner) && !slices.Contains(approved, restart.ID) {
		return fmt.Sprintf("until the annotation %s names the change %s", ApproveAnnotation, restart.ID), 0, nil
	}
	if rules.Window != nil {
		if opens, err := rules.Window(g.owner).opens(now); err != nil || opens.After(now) {
			return "until the window opens at " + opens.Format(time.RFC3339), opens.Sub(now), err
		}
	}
	if g.turns == nil {
		return "", 0, nil
	}
	cause, err = g.turns.take(ctx, g.owner, now)
	g.awaitsATurn = cause != ""
	return cause, turnRefresh, err
}

// finish notes what is held, and ends the owner's turn and its first deployment if the step has earned that.
func (g *gate[T]) finish(ctx context.Context, result Result) error {
	var lines []string
	for _, restart := range g.held {
		lines = append(lines, restart.ID+" "+restart.Object.String())
	}
	slices.Sort(lines)
	err := g.scope.SetNote(ctx, HeldRestartsNote, strings.Join(lines[:min(len(lines), maxHeldNoted)], "\n"))
	if result.Done && g.isFirst {
		err = cmp.Or(err, g.scope.SetNote(ctx, firstDeploymentNote, ""))
	}
	if g.turns == nil {
		return err
	}
	isOnlyHeld := result.Held && result.Err == nil &&
		!slices.ContainsFunc(g.held, func(r kube.Restart) bool { return !r.Healthy }) &&
		!slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool {
			return n.Phase == component.Waiting && !n.Held
		})
	return cmp.Or(err, g.turns.afterStep(ctx, client.ObjectKeyFromObject(g.owner), result.Done || isOnlyHeld, g.awaitsATurn, g.scope.Now()))
}

// isServed gives an owner that cannot be read the benefit of the doubt.
func (r *reconciler[T]) isServed(ctx context.Context, key client.ObjectKey, uid types.UID) bool {
	owner := copyOf(r.For)
	err := r.client.Get(ctx, key, owner)
	if apierrors.IsNotFound(err) { // The manager's cache may hold only some of the owners.
		err = r.server.Get(ctx, key, owner)
	}
	return !apierrors.IsNotFound(err) && (err != nil || owner.GetUID() == uid)
}

// endTurn is for an owner that gets no more steps.
func (r *reconciler[T]) endTurn(ctx context.Context, owner T) error {
	if r.turns == nil {
		return nil
	}
	return r.turns.afterStep(ctx, client.ObjectKeyFromObject(owner), true, false, r.scope(owner).Now())
}
