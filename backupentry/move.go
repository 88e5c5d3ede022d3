package backupentry

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// This file moves a core entry to another seed.

func (c *Core) destination() string { return cmp.Or(c.values.MigrateTo, c.values.SeedName) }

func (c *Core) migrate(ctx context.Context, h *kube.Handle) error {
	return c.handOver(ctx, h, c.mustMove, func(live *v1beta1.BackupEntry) {
		if c.report(live).redirected {
			if asksForReconcile(live) { // The server would not strip it from this update.
				delete(live.Annotations, constants.GardenerOperation)
			}
		} else if c.hasLeft(h, live) {
			// A repeated request changes no spec, so it takes this to raise the generation.
			annotate(live, constants.GardenerOperation, constants.GardenerOperationReconcile)
		}
		live.Spec.SeedName = new(c.destination())
		annotate(live, constants.GardenerTimestamp, c.timestamp())
	})
}

// mustMove reports whether Migrate has a migration to start.
func (c *Core) mustMove(h *kube.Handle, live *v1beta1.BackupEntry) (bool, error) {
	seed, destination := ptr.Deref(live.Spec.SeedName, ""), c.destination()
	if c.hasLeft(h, live) {
		if seed == destination || seed == "" || destination == "" {
			return false, nil
		}
		return c.holdsAgain(h, live)
	}
	staying := seed == destination && ptr.Deref(live.Status.SeedName, destination) == destination
	if seed == "" || destination == "" || staying && !c.letGo(live) {
		return false, component.Invalid("MigrateTo", "must name another seed than the one that the entry is on")
	}
	return true, nil
}

// holdsAgain is for an entry that the component has migrated before, and that is not on the destination. It tells
// a further migration from the late repetition of an earlier one, which must not take the entry from its present seed.
func (c *Core) holdsAgain(h *kube.Handle, live *v1beta1.BackupEntry) (bool, error) {
	seed := *live.Spec.SeedName
	// In Gardener, SeedName is the destination. The values then do not say on which seed the component runs.
	knowsOwnSeed := c.seed != c.destination()
	restorer, rest, _ := strings.Cut(live.Annotations[stored.RestoredAnnotation], "/")
	switch {
	case knowsOwnSeed && seed != c.seed:
		return false, nil
	case strings.HasPrefix(rest, seed+"/"):
		return restorer == h.ID(), nil
	case c.report(live).settled: // Gardener's own deployer has restored it.
		return true, nil
	case knowsOwnSeed: // It is on its way back, and another scope may be about to restore it.
		return false, nil
	default:
		return false, fmt.Errorf("the entry is on its way to seed %s: restore it there first", seed)
	}
}

// moved is [protocol.migrated] that does not take an earlier migration for this one.
func (c *Core) moved(ctx context.Context, h *kube.Handle) error {
	live, exists, err := c.get(ctx, h)
	if err != nil {
		return err
	}
	if exists && c.hasLeft(h, live) {
		if isDue, err := c.mustMove(h, live); err != nil || isDue {
			return cmp.Or(err, component.Pending("NotMigrated", "the entry has not been handed to seed "+c.destination()))
		}
	}
	return c.migrated(ctx, h)
}
