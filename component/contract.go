// Package component defines the verbs that every deployer component has, and composes components into graphs.
//
// A component stands for something that should exist. [Deployer] creates and removes it, [Waiter] waits for the
// result, and [Migrator] moves it to another cluster. These interfaces are Gardener's, except that Restore takes a
// [State]. A [Graph] runs components in the order of their dependencies, and is a component itself.
//
// Further abilities are optional interfaces, which a graph finds by type assertion: [Observer], [Exporter],
// [RestoreChecker], [Planner], [DestroyPlanner], [PermissionLister], [DeployedChecker], [Identifier] and [Hibernator].
// To change one verb of a component and keep all of these, embed a [Wrapper].
//
// An error can tell a graph more by implementing [TerminalError], [ReasonError] or [RetryAfterError].
package component

import "context"

// Deployer makes something exist, or not exist. Both verbs can be repeated, also after a crash.
type Deployer interface {
	// Deploy creates or updates what the component stands for. It need not be ready on return.
	Deploy(context.Context) error
	// Destroy starts its removal. What is gone already is no error.
	Destroy(context.Context) error
}

// Waiter blocks until a [Deployer]'s verbs have taken effect.
type Waiter interface {
	// Wait returns nil once what was deployed is ready.
	Wait(context.Context) error
	// WaitCleanup returns nil once what was destroyed is gone.
	WaitCleanup(context.Context) error
}

// Migrator moves a component to another cluster or namespace.
type Migrator interface {
	// Migrate makes the source passive. It deletes no data.
	Migrate(context.Context) error
	// Restore deploys with the state that the source exported. A nil state is an empty one.
	Restore(context.Context, *State) error
}

// MigrateWaiter blocks until a migration has taken effect.
type MigrateWaiter interface {
	// WaitMigrate returns nil once the source is passive.
	WaitMigrate(context.Context) error
}

// DeployWaiter is a [Deployer] that can be waited for.
type DeployWaiter interface {
	Deployer
	Waiter
}

// DeployMigrateWaiter has all seven verbs, as every built-in component and [Graph] do.
type DeployMigrateWaiter interface {
	DeployWaiter
	Migrator
	MigrateWaiter
}

// Exporter hands out what cannot be rebuilt from a component's values.
type Exporter interface {
	// Export adds the component's part to state, and fails unless the source is passive.
	// With nothing to add, it leaves an earlier export in state as it is.
	Export(ctx context.Context, state *State) error
}

// RestoreChecker lets a [Graph] refuse a state before any of its nodes has written.
type RestoreChecker interface {
	// CheckRestore returns the error for which Restore would refuse state. It writes nothing.
	CheckRestore(ctx context.Context, state *State) error
}

// DeployedChecker lets a [Graph] skip a dependency made by [Node.Initially].
type DeployedChecker interface {
	// Deployed reports whether the component has been deployed, and not been destroyed or migrated since.
	Deployed(context.Context) (bool, error)
}

// Identifier lets a [Graph] refuse two nodes that would undo each other's work.
type Identifier interface {
	// Identity is equal for two components that manage the same thing. It is compared only within one process.
	Identity() string
}
