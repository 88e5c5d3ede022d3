package kube

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file finds out whether what stands in a component's way is still wanted by anyone.

// peers answers from the operator's records.
type peers struct{ *attempt }

// IsGone holds for a component that has left this scope, and for one that no record lists.
func (p peers) IsGone(ctx context.Context, componentID string) bool {
	s := p.scope
	r, err := p.record.Get(ctx)
	if err != nil || s.options.withoutRecord {
		return false
	}
	if e := r.Find(s.id.Key, componentID); e != nil {
		return p.hasLeft(e)
	}
	// Without the right to see all records, the component may be alive in another namespace.
	all, err := s.cluster.allConfigMaps(ctx)
	return err == nil && !record.AnyLists(all, componentID)
}

// Predecessors returns none if the record cannot be read, which the verb reports.
func (p peers) Predecessors(ctx context.Context) (ids []string) {
	r, err := p.record.Get(ctx)
	for i := 0; err == nil && i < len(r.Components); i++ {
		if e := r.Components[i]; p.hasLeft(e) {
			ids = append(ids, ownership.ComponentID(p.id.Key, e.Name))
		}
	}
	return ids
}

func (p peers) hasLeft(e *record.Entry) bool {
	c := p.scope.registry.get(e.Name)
	return c == nil || !c.progress.is(phaseDeclared)
}

// makeRoom deletes one object that the scope no longer wants, and that holds what a new one needs. Pruning
// would remove it too, but only once the new one is there.
func (a *attempt) makeRoom(ctx context.Context, blocked object.Ref, blocker apply.Blocker) (bool, error) {
	r, err := a.record.Get(ctx)
	if err != nil || !blocker.Exclusive && !a.scope.knowsAllWishes(ctx, a.component) {
		return false, err
	}
	wanted := a.scope.registry.wantedByOthers(a.id.Component)
	for _, e := range r.Components {
		// Only a graph shows which components have left.
		hasLeft := a.scope.registry.get(e.Name) == nil && runstate.From(ctx) != nil
		if e.External || !blocker.Exclusive && e.Name != a.id.Component && !hasLeft {
			continue
		}
		for _, it := range e.Objects {
			if it.Ref().GroupKind() != blocked.GroupKind() || it.Removal != record.Delete || wanted(it.ID()) || a.wants(it.ID()) {
				continue
			}
			if deleted, err := a.deleteIfBlocking(ctx, it, blocker); deleted || err != nil {
				return deleted, it.Ref().Wrap(err)
			}
		}
	}
	return false, nil
}

func (a *attempt) wants(id object.ID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.component.declares(id) || record.Contains(a.applied, id) || a.scope.registry.isApplied(id)
}

func (a *attempt) deleteIfBlocking(ctx context.Context, it record.Item, blocker apply.Blocker) (bool, error) {
	live, err := a.session.Get(ctx, it.Ref(), apiclient.Labelled)
	if err != nil || live == nil || !a.id.Owns(live) || a.id.CoOwns(live) || !blocker.Matches(live) {
		return false, err
	}
	remaining, err := a.pruner().Delete(ctx, it.Ref(), live, it.BeforeDelete)
	if remaining != nil {
		err = object.AwaitDeletion(it.Ref(), remaining)
	}
	return err == nil, err
}
