package members

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the steps of a member's way in and out.

// beginJoin is pending while a claim is there from which the new pod would take old data.
func (p *pass) beginJoin(ctx context.Context, m member) error {
	claims, err := p.listClaims(ctx)
	if err != nil {
		return err
	}
	for _, claim := range claims.of(m.name) {
		switch {
		case claim.DeletionTimestamp != nil:
			return awaitDeletion("claim", claim.Name)
		case claim.Status.Phase == corev1.ClaimPending && claim.Spec.VolumeName == "": // It has never had data.
		case !p.deletesClaims():
			return &component.PendingError{Observation: component.Observation{Message: hasOldData(claim), Warning: true}}
		default:
			return p.delete(ctx, claim)
		}
	}
	return p.storeChange(ctx, stored.MemberChange{Pod: m.name, Step: stored.MemberJoining})
}

func hasOldData(claim *corev1.PersistentVolumeClaim) string {
	return fmt.Sprintf("the claim %s has the data of a former member, which a new one must not start with: delete the claim to go on", claim.Name)
}

func awaitDeletion(kind, name string) error {
	return &component.PendingError{Observation: component.Observation{Message: "waiting until the " + kind + " " + name + " has gone", RetryAfter: minInterval}}
}

func (p *pass) join(ctx context.Context, m member) error {
	if err := call(ctx, p.Set, "Join", m, p.Join, m.name); err != nil {
		return err
	}
	if !p.Change.Rebuild {
		p.Count++
	}
	return p.storeChange(ctx, stored.MemberChange{})
}

func (p *pass) leave(ctx context.Context, m member) error {
	_, isMember := p.find(m.name)
	err := call(ctx, p.Set, "Leave", m, p.Leave, m.name)
	// A member that cannot leave, and is wanted again, would hold up the set for ever.
	if isRefused(err) && m.isIn() && !p.Change.Rebuild && p.view.wanted >= p.Count {
		if err := call(ctx, p.Set, "Join", m, p.Join, m.name); err != nil {
			return err
		}
		return p.storeChange(ctx, stored.MemberChange{})
	} else if err != nil {
		return err
	}
	if !isMember { // It has never had a pod.
		return p.storeChange(ctx, stored.MemberChange{})
	}
	left := stored.MemberChange{Pod: m.name, Step: stored.MemberLeft, Rebuild: p.Change.Rebuild}
	if !left.Rebuild {
		p.Count--
	} else if left.Old, err = p.uidsOf(ctx, m); err != nil {
		return err
	}
	return p.storeChange(ctx, left)
}

// isRefused is false for a hook that may still have its effect.
func isRefused(err error) bool {
	_, isOfHook := errors.AsType[hookError](err)
	return isOfHook && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled)
}

func (p *pass) uidsOf(ctx context.Context, m member) (uids []types.UID, err error) {
	claims, err := p.listClaims(ctx)
	for _, claim := range claims.of(m.name) {
		uids = append(uids, claim.UID)
	}
	if m.pod != nil {
		uids = append(uids, m.pod.UID)
	}
	return uids, err
}

func (p *pass) remove(ctx context.Context, m member) error {
	claims, err := p.listClaims(ctx)
	if err != nil {
		return err
	} else if p.Change.Rebuild {
		return p.wipe(ctx, m, claims.of(m.name))
	}
	for _, claim := range claims.of(m.name) {
		if p.deletesClaims() {
			err = p.delete(ctx, claim)
		} else {
			err = p.markFormer(ctx, claim)
		}
		if err != nil {
			return err
		}
	}
	if m.pod != nil { // With ordered pods, Kubernetes leaves it for as long as another is unready.
		return p.deleteAndAwait(ctx, m.pod)
	}
	return p.storeChange(ctx, stored.MemberChange{})
}

// wipe deletes the claims before the pod, so that the next pod cannot have them. All of that comes before Join, or a
// crash could have it wipe a member that has started anew.
func (p *pass) wipe(ctx context.Context, m member, claims []*corev1.PersistentVolumeClaim) error {
	old := slices.DeleteFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return !slices.Contains(p.Change.Old, claim.UID) })
	for _, claim := range old {
		if err := p.delete(ctx, claim); err != nil {
			return err
		}
	}
	// Any pod on a node keeps its claims from going.
	if m.pod != nil && (slices.Contains(p.Change.Old, m.pod.UID) || len(old) > 0 && m.pod.Spec.NodeName != "") {
		return p.deleteAndAwait(ctx, m.pod)
	} else if len(old) > 0 {
		return awaitDeletion("claim", old[0].Name)
	}
	return p.storeChange(ctx, stored.MemberChange{Pod: m.name, Step: stored.MemberJoining, Rebuild: true})
}

func (p *pass) deleteAndAwait(ctx context.Context, pod *corev1.Pod) error {
	if err := p.delete(ctx, pod); err != nil {
		return err
	}
	return awaitDeletion("pod", pod.Name)
}
