// Package peers keeps the controllers of one kind in one manager out of each other's way.
//
// Each controller joins the kind's group. For each reconcile it takes a [View], which says what the other
// members still need of the owner's finalizers, annotations, watches and conditions.
package peers

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// GroupKey identifies a group.
type GroupKey struct {
	// Manager is the manager's channel Elected, which a wrapper of the manager has too.
	Manager <-chan struct{}
	Kind    schema.GroupKind
}

// groups has the members of each group, in the order in which they have joined. A slice is never changed in place.
var groups = struct {
	sync.RWMutex
	members map[GroupKey][]*Member
}{members: map[GroupKey][]*Member{}}

// Member is a controller. Its exported fields must not change once it has joined.
type Member struct {
	Name string
	// HasHandles says that the controller serves only some of the owners.
	HasHandles  bool
	ObserveOnly bool
	// MayProtect says that the controller can put off the deletion of an owner.
	MayProtect bool

	Cluster *kube.Cluster
	// Scope is equal for two members whose scopes have the same record.
	Scope string
	// Finalizer and ConditionType are empty for a controller that keeps none.
	Finalizer, ConditionType string
	LegacyFinalizers         []string
	// NodesField is equal for two members that keep the status of their nodes in the same field, or is empty.
	NodesField string
	// Ignores lists the annotations that the controller has no use for.
	Ignores []string

	// RoleFor returns the controller's role for an owner, which may have the Go type of another member.
	RoleFor func(context.Context, client.Object) Role

	group GroupKey

	mu       sync.Mutex
	progress map[client.ObjectKey]progress
}

// Role is what a controller's options say about one owner.
type Role struct {
	Handles, Finished, Paused, Observes bool
	// Protection is the controller's reason to put off the deletion of an owner that has been deleted, or empty.
	Protection string
	// StateSecret is the Secret for the owner's state. It is set only during a migration or a restore.
	StateSecret client.ObjectKey
	// HasRecord reports whether the controller's scope may have deployed something.
	HasRecord func() bool
}

// Join adds m to a group, unless it cannot work beside a member.
func (m *Member) Join(key GroupKey) error {
	groups.Lock()
	defer groups.Unlock()
	for _, other := range groups.members[key] {
		if err := checkPair(other, m); err != nil {
			return fmt.Errorf("%s: %w", key.Kind.Kind, err)
		}
	}
	m.group, m.progress = key, map[client.ObjectKey]progress{}
	groups.members[key] = append(slices.Clone(groups.members[key]), m)
	return nil
}

// Leave takes m out of its group.
func (m *Member) Leave() {
	groups.Lock()
	defer groups.Unlock()
	rest := slices.DeleteFunc(slices.Clone(groups.members[m.group]), func(other *Member) bool { return other == m })
	if groups.members[m.group] = rest; len(rest) == 0 {
		delete(groups.members, m.group)
	}
}

func (m *Member) members() []*Member {
	groups.RLock()
	defer groups.RUnlock()
	if all := groups.members[m.group]; slices.Contains(all, m) {
		return all
	}
	// A reconcile may outlast the manager's context.
	return append(slices.Clone(groups.members[m.group]), m)
}

func checkPair(a, b *Member) error {
	if a.ObserveOnly || b.ObserveOnly {
		return nil
	}
	if a.Name == b.Name {
		return fmt.Errorf("two controllers are named %s: give each its own Name", a.Name)
	}
	shared := sharedOption(a, b)
	if shared == "" && a.Finalizer != "" && a.Finalizer == b.Finalizer {
		shared = "Finalizer"
	}
	if shared == "" || a.HasHandles && b.HasHandles {
		return nil
	}
	return conflict(a, b, shared)
}

// sharedOption names what keeps two controllers from serving the same owner, or returns "".
func sharedOption(a, b *Member) string {
	switch {
	case a.ObserveOnly || b.ObserveOnly:
		return ""
	case a.sharesScope(b):
		return "scope name (kube.WithName in Scope)"
	case a.ConditionType != "" && a.ConditionType == b.ConditionType:
		return "ConditionType"
	case a.NodesField != "" && a.NodesField == b.NodesField:
		return "field for Nodes"
	case a.Finalizer != b.Finalizer && (slices.Contains(a.LegacyFinalizers, b.Finalizer) || slices.Contains(b.LegacyFinalizers, a.Finalizer)):
		return "Finalizer, which is not among the other's LegacyFinalizers"
	default:
		return ""
	}
}

func conflict(first, second *Member, shared string) error {
	return fmt.Errorf("the controllers %s and %s would serve the same owner: divide the owners between them by Handles, or give each its own %s", first.Name, second.Name, shared)
}

func (m *Member) sharesScope(other *Member) bool {
	return m.Cluster == other.Cluster && m.Scope == other.Scope
}
