package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/wanted"
	"github.com/deploykit/deploykit/internal/runstate"
)

// peers finds out whether what stands in a component's way is still wanted by anyone.
type peers struct{ a *Attempt }

// IsGone holds for a component that has left a scope of this owner, and for one that no record lists.
func (p peers) IsGone(ctx context.Context, componentID string) bool {
	view, err := p.a.Entry().View(ctx)
	if err != nil || !p.a.HasRecord() {
		return false
	}
	if e := view.Record.Find(p.a.Identity.Key, componentID); e != nil {
		return view.HasLeft(e.Name)
	}
	if slices.Contains(p.a.Scope.factory.plugins.Targets.Predecessors(ctx, p.a.Scope), componentID) {
		return true
	}
	// Without the right to see all records, the component may be alive in another namespace.
	all, err := p.a.Scope.Cluster().AllConfigMaps(ctx)
	return err == nil && !record.AnyLists(all, componentID)
}

// Predecessors returns none if the record cannot be read, which the verb reports.
func (p peers) Predecessors(ctx context.Context) (ids []string) {
	view, err := p.a.Entry().View(ctx)
	for i := 0; err == nil && i < len(view.Record.Components); i++ {
		if name := view.Record.Components[i].Name; view.HasLeft(name) {
			ids = append(ids, ownership.ComponentID(p.a.Identity.Key, name))
		}
	}
	return append(ids, p.a.Scope.factory.plugins.Targets.Predecessors(ctx, p.a.Scope)...)
}

// makeRoom deletes one object that the scope no longer wants, and that holds what a new one needs. Pruning
// would remove it too, but only once the new one is there.
func (p peers) makeRoom(ctx context.Context, blocked object.Ref, blocker apply.Blocker) (bool, error) {
	a := p.a
	view, err := a.Entry().View(ctx)
	if err != nil || !blocker.Exclusive && !knowsAllWanted(ctx, a.Component) {
		return false, err
	}
	a.mu.Lock()
	applied := slices.Clone(a.deployed.applied)
	a.mu.Unlock()
	for _, it := range view.Dispensable(wanted.Obstruction{Kind: blocked.GroupKind(), Exclusive: blocker.Exclusive, InGraph: runstate.From(ctx) != nil, Applied: applied}) {
		if deleted, err := p.deleteIfBlocking(ctx, it, blocker); deleted || err != nil {
			return deleted, it.Ref().Wrap(err)
		}
	}
	return false, nil
}

func (p peers) deleteIfBlocking(ctx context.Context, it record.Item, blocker apply.Blocker) (bool, error) {
	a := p.a
	live, err := a.Session.Get(ctx, it.Ref(), apiclient.Labelled)
	if err != nil || live == nil || !a.Identity.Owns(live) || a.Identity.CoOwns(live) || !blocker.Matches(live) {
		return false, err
	}
	remaining, err := a.Pruner().DeleteTarget(ctx, it.Ref(), live, prune.Target{Item: it})
	if gate.IsKept(err) || gate.IsInUse(err) {
		return false, nil
	}
	if remaining != nil {
		err = object.AwaitDeletion(it.Ref(), remaining)
	}
	return err == nil, err
}
