package targets

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the source's side of a migration.

// Offer adds to a state those of the scope's targets that a destination may continue.
func Offer(ctx context.Context, targets []*scope.Scope, state *component.State) error {
	var offers []stored.Target
	for _, s := range targets {
		entry, err := linkOf(s).listed(ctx)
		if err != nil {
			return err
		}
		if !entry.IsRemote() {
			continue
		}
		if entry.RecordUID != "" {
			if err := linkOf(s).noteOffer(ctx); err != nil {
				return err
			}
		}
		key := s.Key().ScopeKey
		key.Target.Hub = entry.Hub
		offers = append(offers, stored.Target{
			Name: entry.Name, Mark: cmp.Or(entry.Mark, key.String()), RecordUID: entry.RecordUID, Endpoint: entry.Endpoint, ClusterUID: entry.ClusterUID,
		})
	}
	if len(offers) == 0 { // A source that is gone erases no earlier export.
		return nil
	}
	return state.Set(string(stored.TargetsNote), offers)
}

func (l *link) noteOffer(ctx context.Context) error {
	r, err := l.scope.Record().Get(ctx)
	if err != nil || !awaitsRestore(r) {
		return err
	}
	return l.setOffered(ctx, true)
}

func awaitsRestore(r *record.Record) bool {
	return isPassive(r) && slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return e.Migrated })
}

// claimLeftOver lets a new owner remove what its predecessor has left for a destination that never came.
func (l *link) claimLeftOver(ctx context.Context) error {
	if o := l.opened.Load(); o != nil && o.isLeftOver {
		if err := l.setOffered(ctx, false); err != nil {
			return err
		}
	} else if o == nil || o.entry.IsOffered {
		return component.ErrMigrated
	}
	return &explainedError{"the target " + l.entry.Name + " has the passive objects of a migration: restore its state, or delete the owner to remove them", component.ErrMigrated}
}

func isPassive(r *record.Record) bool {
	return !slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return !e.Migrated && e.Name != stored.ScopeNotesEntry })
}

// Activate implements [scope.Link].
func (l *link) Activate(ctx context.Context) error { return l.setOffered(ctx, false) }

func (l *link) setOffered(ctx context.Context, isOffered bool) error {
	if o := l.opened.Load(); o == nil || o.void != nil || o.entry.IsOffered == isOffered || !runstate.MayWrite(ctx) {
		return nil
	}
	return l.relist(ctx, func(entry *stored.Target) error {
		entry.IsOffered = isOffered
		return nil
	})
}

// awaitsDestination reports whether a source must leave the target as it is. A namespace that is named is likely to be
// the destination's too, and what runs there must not stop because the owner moves.
func (l *link) awaitsDestination(ctx context.Context) bool {
	if !l.entry.IsRemote() || l.entry.Namespace == "" {
		return false
	}
	if o := l.opened.Load(); o != nil && o.void == nil {
		return o.entry.IsOffered
	}
	listed, _ := l.listed(ctx) // Opening reports the error.
	return listed.IsOffered
}
