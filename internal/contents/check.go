package contents

import (
	"cmp"
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// This file refuses a migration that would leave files behind, before any workload is stopped.

// CheckMigrate refuses the claim that a component has kept while it is switched off.
func (c *Claim) CheckMigrate(ctx context.Context, h *kube.Handle) error {
	if !runstate.ModeOf(ctx).SwitchedOff {
		return c.Check()
	}
	live, presence, err := c.get(ctx, h)
	if live == nil || presence != kube.Ours && !c.isOfTemplate {
		return err
	}
	text, err := scope.Waiting(ctx, attemptOf(h))
	waiting, _ := carriedNote.Decode(text) // A damaged note brings nothing.
	if brought, isBrought := waiting[c.Name]; err != nil || isBrought && brought.UID != live.UID {
		return err
	}
	return component.Invalid("MigrateVia", "cannot carry claim %s while its component is switched off: switch that on for the migration, or delete the claim", c.Name)
}

func (c Carry) checkMigrate(ctx context.Context, h *kube.Handle) error {
	all, err := c.load(ctx, h)
	if err != nil && c.IsFetched && !runstate.ModeOf(ctx).SwitchedOff {
		if e, readErr := attemptOf(h).Entry().Get(ctx); readErr != nil || !e.Migrated {
			return err
		}
	}
	if err != nil {
		return nil // Migrate reports the error, unless the component is switched off.
	}
	for i, d := range all.claims {
		if d.desired.Policy.Shared {
			return component.Invalid("MigrateVia", "cannot carry the shared claim %s, which other owners go on using: put it into another component", d.claim.Name)
		}
		err = cmp.Or(err, all.ofDeclared(&all.claims[i].claim).CheckMigrate(ctx, h))
	}
	for _, set := range all.sets {
		for _, first := range FirstClaims(set, c.Via) {
			err = cmp.Or(err, first.CheckMigrate(ctx, h))
		}
	}
	return err
}
