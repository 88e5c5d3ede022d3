package backupentry_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	testingclock "k8s.io/utils/clock/testing"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// seeds is a way to build a core entry on each of several seeds.
type seeds struct {
	*lab
	scopePerSeed, withMigrateTo bool
	options                     backupentry.Options
}

// on builds the entry on a seed, for a shoot that is to be on another or the same one.
func (s seeds) on(seed, wanted string) deployer {
	v := backupentry.CoreValues{Name: s.name, BucketName: seed, SeedName: wanted, OwnerReference: shoot, Options: s.options}
	if s.withMigrateTo {
		v.SeedName, v.MigrateTo = seed, wanted
	}
	if s.scopePerSeed {
		return backupentry.NewCore(s.scope(kube.WithName(seed)), v)
	}
	return backupentry.NewCore(s.scope(), v)
}

func (s seeds) seed() string { return *s.live().(*v1beta1.BackupEntry).Spec.SeedName }

func (s seeds) move(from, to string) {
	s.t.Helper()
	seen, err := s.on(from, to).Observe(s.ctx, component.Migrated)
	require.NoError(s.t, err)
	require.False(s.t, seen.Done, "an earlier migration does not count")
	state := s.migrate(s.on(from, to))
	require.Equal(s.t, to, s.seed())
	s.restore(s.on(to, to), state)
}

func eachWayToBuild(t *testing.T, test func(*testing.T, seeds)) {
	t.Parallel()
	for name, s := range map[string]seeds{
		"one scope":                        {},
		"one scope, MigrateTo":             {withMigrateTo: true},
		"a scope for each seed":            {scopePerSeed: true},
		"a scope for each seed, MigrateTo": {scopePerSeed: true, withMigrateTo: true},
	} {
		t.Run(name, func(t *testing.T) {
			s.lab = newLab(t, core, kube.WithoutRecord())
			s.deploy(s.on("a", "a"))
			test(t, s)
		})
	}
}

func TestEntryMovesOnAndBack(t *testing.T) {
	trip := func(t *testing.T, s seeds) {
		from := "a"
		for _, to := range []string{"b", "a", "b", "c"} {
			s.move(from, to)
			from = to
		}
		assert.Equal(t, "Reconcile"+strings.Repeat(" Migrate Restore", 4), s.operations())
	}
	t.Run("without a record", func(t *testing.T) { eachWayToBuild(t, trip) })
	t.Run("with a record", func(t *testing.T) {
		eachWayToBuild(t, func(t *testing.T, s seeds) {
			s.scopeOptions = nil
			trip(t, s)
		})
	})
}

func TestEntryMovesAfterGardenersDeployerHasMovedIt(t *testing.T) {
	eachWayToBuild(t, func(t *testing.T, s seeds) {
		s.move("a", "b")
		s.patch(`{"spec":{"seedName":"a"}}`)
		s.awaitOperations("Reconcile Migrate Restore Migrate")
		s.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"restore"}}}`)
		s.awaitOperations("Reconcile Migrate Restore Migrate Restore")
		s.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":null}}}`) // The stand-in may not have got that far.
		s.move("a", "b")
	})
}

func TestSameStateIsRestoredAgainAfterGardenersDeployerHasMigrated(t *testing.T) {
	s := seeds{lab: newLab(t, core, kube.WithoutRecord())}
	s.restore(s.on("a", "a"), nil)
	s.patch(`{"spec":{"seedName":"b"}}`)
	s.awaitOperations("Restore Migrate")
	s.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"restore"}}}`)
	s.awaitOperations("Restore Migrate Restore")
	s.patch(`{"spec":{"seedName":"a"},"metadata":{"annotations":{"gardener.cloud/operation":null}}}`)
	s.awaitOperations("Restore Migrate Restore Migrate")

	s.restart(cp.Config())
	s.restore(s.on("a", "a"), nil)
	assert.Equal(t, "Restore Migrate Restore Migrate Restore", s.operations())
}

func TestLateMigrateDoesNotTakeTheEntryBack(t *testing.T) {
	eachWayToBuild(t, func(t *testing.T, s seeds) {
		if !s.scopePerSeed && !s.withMigrateTo {
			return // Nothing tells the first source from the last seed.
		}
		s.move("a", "b")
		late := s
		late.options.Clock = testingclock.NewFakePassiveClock(time.Now().Add(time.Hour)) // Any retry is due.

		s.script(backupentrytest.Behavior{Error: "busy"})
		require.NoError(t, s.on("b", "c").Migrate(s.ctx))
		s.awaitStatus(s.on("b", "c"), component.Migrated, "busy")
		if err := late.on("a", "b").Migrate(s.ctx); s.withMigrateTo {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, "on its way to seed c")
		}
		require.Equal(t, "c", s.seed())

		s.script(backupentrytest.Behavior{})
		s.patch(`{"metadata":{"annotations":{"gardener.cloud/operation":"reconcile"}}}`)
		s.restore(s.on("c", "c"), s.migrate(s.on("b", "c")))
		s.tap.Reset()
		s.migrate(late.on("a", "b"))
		assert.Empty(t, s.tap.Writes())
	})
}
