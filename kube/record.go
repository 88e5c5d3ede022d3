package kube

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// This file has what a scope does with its record alone.

// Prune removes the components that the record lists but that were not declared in this reconcile. Call it
// only once every node of the graph is ready: until then, a component may merely not have been built.
// It does not block; the observation is done when all of them are gone, and so is all that has waited for its pods.
func (s *Scope) Prune(ctx context.Context) (component.Observation, error) {
	return recordops.Prune(ctx, s.engine())
}

// PlanPrune returns what Prune would change. It writes nothing.
func (s *Scope) PlanPrune(ctx context.Context) (component.Plan, error) {
	return recordops.PlanPrune(ctx, s.engine())
}

// Destroy tears the scope down from its record alone, last component first, and the record with the last
// of them. It does not block: call it again until the observation is done.
// Only a component with effects outside Kubernetes, or a chart with delete hooks, must have been declared, to be
// destroyed by its own hook.
//
// It first asks the server about the owner. It refuses one that has been created again, and does what [Scope.Orphan]
// does for one that is deleted with --cascade=orphan.
func (s *Scope) Destroy(ctx context.Context) (component.Observation, error) {
	return recordops.Destroy(ctx, s.engine())
}

// Finish is for an owner that will not be reconciled again. All that it has deployed stays, but it no
// longer keeps the other owners of a shared object from changing the content. Finish also ends the owner's watches.
func (s *Scope) Finish(ctx context.Context) error { return recordops.Finish(ctx, s.engine()) }

// Orphan takes the place of [Scope.Destroy] for an owner that is deleted with --cascade=orphan, or is gone
// already. It deletes nothing. It does what [Scope.Finish] does, and takes the finalizer off the record.
// If the scope's owner has a UID, Orphan also removes the references to it.
func (s *Scope) Orphan(ctx context.Context) error { return recordops.Orphan(ctx, s.engine()) }

// Retry forgets every run that has failed: of package job, of a Job among a component's objects, and of a chart's hook.
// It writes only the record, and the next Deploy or Destroy replaces the failed Jobs. A scope without a record deletes
// those of its declared components. Retry also lets the next Deploy give up a pinned digest that its [Source] has deleted.
func (s *Scope) Retry(ctx context.Context) error { return recordops.Retry(ctx, s.engine()) }

// Note returns what [Scope.SetNote] has stored under key, or "".
func (s *Scope) Note(ctx context.Context, key string) (value string, err error) {
	return recordops.Note(ctx, s.engine(), key)
}

// SetNote keeps a value of up to 4 KiB, such as the version that is running, until [Scope.Destroy]; "" removes it.
// It writes only a change, and nothing in a dry run or a teardown. The record is a ConfigMap, so a note must not be secret.
func (s *Scope) SetNote(ctx context.Context, key, value string) error {
	return recordops.SetNote(ctx, s.engine(), key, value)
}

// ExportNotes adds the scope's notes to the state of a migration. Package reconciler calls it.
func (s *Scope) ExportNotes(ctx context.Context, state *component.State) error {
	return recordops.ExportNotes(ctx, s.engine(), state)
}

// RestoreNotes takes in the notes of a state once, unless the state is outdated. Call it before building the graph,
// as package reconciler does.
func (s *Scope) RestoreNotes(ctx context.Context, state *component.State) error {
	return scope.RestoreNotes(ctx, s.engine(), state)
}
