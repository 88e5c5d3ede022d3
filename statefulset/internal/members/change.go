package members

import (
	"context"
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
	if err == nil {
		err = p.markMembers(ctx, claims)
	}
	if err != nil {
		return err
	}
	for _, claim := range claims.of(m.name) {
		switch {
		case claim.DeletionTimestamp != nil:
			return awaitDeletion("claim", claim.Name)
		case claim.Status.Phase == corev1.ClaimPending && claim.Spec.VolumeName == "": // It has never had data.
		case p.deletesClaims() && IsFormer(claim):
			return p.delete(ctx, claim)
		default:
			return &component.PendingError{Observation: component.Observation{
				Message: "the claim " + claim.Name + " has old data, which a new member must not start with: delete the claim to go on", Warning: true,
			}}
		}
	}
	return p.storeChange(ctx, stored.MemberChange{Pod: m.name, Step: stored.MemberJoining})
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
	if err := call(ctx, p.Set, "Leave", m, p.Leave, m.name); err != nil {
		return err
	}
	if _, isMember := p.find(m.name); !isMember { // It has never had a pod.
		return p.storeChange(ctx, stored.MemberChange{})
	}
	claims, err := p.listClaims(ctx)
	if err != nil {
		return err
	}
	left := stored.MemberChange{Pod: m.name, Step: stored.MemberLeft, Rebuild: p.Change.Rebuild}
	if left.Rebuild {
		left.Old = uidsOf(m, claims)
	} else if err := p.mark(ctx, claims.of(m.name), stored.FormerMember); err != nil {
		return err
	} else {
		p.Count--
	}
	p.Rebuilds = slices.DeleteFunc(p.Rebuilds, func(name string) bool { return name == m.name })
	return p.storeChange(ctx, left)
}

func uidsOf(m member, claims claims) (uids []types.UID) {
	for _, claim := range claims.of(m.name) {
		uids = append(uids, claim.UID)
	}
	if m.pod != nil {
		uids = append(uids, m.pod.UID)
	}
	return uids
}

// takeBack lets a member go on leaving if its claims say that Leave has succeeded.
func (p *pass) takeBack(ctx context.Context, m member) error {
	claims, err := p.listClaims(ctx)
	if err != nil {
		return err
	} else if slices.ContainsFunc(claims.of(m.name), IsFormer) {
		return p.leave(ctx, m)
	}
	if err := call(ctx, p.Set, "Join", m, p.Join, m.name); err != nil {
		return err
	}
	return p.storeChange(ctx, stored.MemberChange{})
}

func (p *pass) remove(ctx context.Context, m member) error {
	claims, err := p.listClaims(ctx)
	switch {
	case err != nil:
		return err
	case p.Change.Rebuild:
		return p.wipe(ctx, m, claims.of(m.name))
	case m.pod != nil: // With ordered pods, Kubernetes leaves it for as long as another is unready.
		return p.deleteAndAwait(ctx, m.pod)
	case p.deletesClaims():
		if err := p.deleteData(ctx, m, claims.of(m.name)); err != nil {
			return err
		}
	}
	return p.storeChange(ctx, stored.MemberChange{})
}

// deleteData is pending while the claims may have the last copy of something.
func (p *pass) deleteData(ctx context.Context, m member, claims []*corev1.PersistentVolumeClaim) error {
	for _, claim := range claims {
		if out, found := p.lackedForData(m); found && claim.DeletionTimestamp == nil {
			return component.Pending("", "the claim "+claim.Name+" stays until "+out.name+" is in sync")
		}
		if err := p.delete(ctx, claim); err != nil {
			return err
		}
	}
	return nil
}

// wipe deletes the claims before the pod, so that the next pod cannot have them. All of that comes before Join, or a
// crash could have it wipe a member that has started anew.
func (p *pass) wipe(ctx context.Context, m member, claims []*corev1.PersistentVolumeClaim) error {
	old := slices.DeleteFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return !slices.Contains(p.Change.Old, claim.UID) })
	if err := p.deleteData(ctx, m, old); err != nil {
		return err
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
