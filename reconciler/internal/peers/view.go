package peers

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// View is one member's view of its group, for one reconcile of one owner.
type View struct {
	owner client.Object
	self  *peer
	// all has those first that handle the owner, and is otherwise in the order of joining. Where two cannot both
	// act, the earlier one does.
	all []*peer
}

type peer struct {
	*Member
	Role
}

// View asks every member for its role.
func (m *Member) View(ctx context.Context, owner client.Object) *View {
	v := &View{owner: owner}
	var rest []*peer
	for _, member := range m.members() {
		p := &peer{member, member.RoleFor(ctx, owner)}
		if member == m {
			v.self = p
		}
		if p.Handles {
			v.all = append(v.all, p)
		} else {
			rest = append(rest, p)
		}
	}
	v.all = append(v.all, rest...)
	// What the user has withdrawn counts for nothing if it comes back.
	m.update(owner, func(p *progress) {
		p.done = slices.DeleteFunc(p.done, func(r Request) bool {
			value, found := owner.GetAnnotations()[r.Annotation]
			return !found || value != r.Value
		})
		if !v.self.Observes {
			p.plan = nil
		}
	})
	return v
}

// Alone returns the view of a member that has joined no group.
func Alone(ctx context.Context, m *Member, owner client.Object) *View {
	self := &peer{m, m.RoleFor(ctx, owner)}
	return &View{owner: owner, self: self, all: []*peer{self}}
}

// Role returns this member's role.
func (v *View) Role() Role { return v.self.Role }

func (v *View) anyOther(holds func(*peer) bool) bool {
	return slices.ContainsFunc(v.all, func(p *peer) bool { return p != v.self && holds(p) })
}

func (v *View) before(p *peer) []*peer { return v.all[:slices.Index(v.all, p)] }

// serves reports whether a member has steps or a teardown left to do, now or after a pause.
func (v *View) serves(p *peer) bool {
	if v.owner.GetDeletionTimestamp() != nil {
		return v.tearsDown(p)
	}
	return p.Handles && !p.Finished
}

// Conflict returns an error if another member handles the owner too, and the two cannot both serve it.
func (v *View) Conflict() error {
	for i, first := range v.all {
		for _, second := range v.all[i+1:] {
			if first != v.self && second != v.self || !first.Handles || !second.Handles {
				continue
			}
			if shared := sharedOption(first.Member, second.Member); shared != "" {
				return conflict(first.Member, second.Member, shared)
			}
		}
	}
	return nil
}

// Yields reports whether this member must leave the owner's status to another, with which it shares something.
func (v *View) Yields() bool {
	return slices.ContainsFunc(v.before(v.self), func(p *peer) bool { return sharedOption(p.Member, v.self.Member) != "" && v.serves(p) })
}

// OthersWatch reports whether another member needs the watches of this member's scope, and whether one needs those
// of the scope for the state, which all members on a cluster share.
func (v *View) OthersWatch() (scope, state bool) {
	return v.anyOther(func(p *peer) bool { return p.sharesScope(v.self.Member) && v.serves(p) }),
		v.anyOther(func(p *peer) bool { return p.Cluster == v.self.Cluster && v.serves(p) })
}

// OtherStateSecrets returns the Secrets in which the other members that serve the owner keep its state.
func (v *View) OtherStateSecrets() (secrets []client.ObjectKey) {
	for _, p := range v.all {
		if p != v.self && !p.ObserveOnly && !v.self.ObserveOnly && p.StateSecret.Name != "" && v.serves(p) {
			secrets = append(secrets, p.StateSecret)
		}
	}
	return secrets
}
