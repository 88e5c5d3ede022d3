package component

import (
	"context"

	"github.com/deploykit/deploykit/internal/runstate"
)

// MigrationChecker lets a [Graph] refuse a migration before any of its nodes is passive.
type MigrationChecker interface {
	// CheckMigrate returns the error for which Migrate would refuse. It writes nothing.
	CheckMigrate(context.Context) error
}

// KeptExporter is asked in place of an [Exporter] while the component is switched off.
type KeptExporter interface {
	// ExportKept adds to state the generated values that have outlived the component's Destroy.
	ExportKept(ctx context.Context, state *State) error
}

// checkMigrate asks every [MigrationChecker] in c. With builds, it first builds the lazy nodes of nested graphs.
func checkMigrate(ctx context.Context, c Deployer, builds bool) error {
	if checker, ok := c.(MigrationChecker); ok {
		return checker.CheckMigrate(ctx)
	}
	if isOff(c) {
		ctx = switchedOff(ctx)
	}
	if _, isWrapper := c.(wrapper); isWrapper {
		builds = false // Its own Migrate may do without the inner nodes.
	}
	if g, isGraph := c.(*Graph); isGraph && builds {
		for _, n := range g.nodes {
			_, _ = n.ensureBuilt(ctx) // The graph's own run reports the error.
		}
	}
	return checkMembers(c, func(member Deployer) error { return checkMigrate(ctx, member, builds) })
}

func exportKept(ctx context.Context, c Deployer, state *State) error {
	if exporter, ok := c.(KeptExporter); ok {
		return exporter.ExportKept(ctx, state)
	}
	return checkMembers(c, func(member Deployer) error { return exportKept(ctx, member, state) })
}

func switchedOff(ctx context.Context) context.Context {
	return runstate.WithMode(ctx, func(m *runstate.Mode) { m.SwitchedOff = true })
}
