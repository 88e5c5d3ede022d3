package runstate

import (
	"context"
	"sync"

	"github.com/deploykit/deploykit/internal/delay"
)

// Mode says what a call may do, at any depth of nested calls. The zero value may block and write.
type Mode struct {
	NonBlocking bool
	// ReadOnly makes a write wait for another verb.
	ReadOnly bool
	// DryRun is nil unless writes are only to be listed.
	DryRun *DryRun
	// Plan is the engine's list of changes for the innermost call. Its type is in a package that imports this one.
	Plan any
	// ListsPermissions lets a target that cannot be reached look empty.
	ListsPermissions bool
	// SkipsUnbuilt makes a graph's Destroy pass over the nodes that cannot be built. It is for a caller that has
	// removed their objects by the scope's record.
	SkipsUnbuilt bool
	// SwitchedOff says that a Destroy comes from component.When, so that nobody has asked for data to go.
	SwitchedOff bool
	// Restoring is the state of a Restore that a wrapper's Deploy stands for. Its type is in a package that imports this one.
	Restoring any
	// Postponed is the state of a Restore that a Destroy stands for, since the component is switched off.
	Postponed any
	// LoadState is how the engine gets that state again, once the component is switched on.
	LoadState any
	// StateNamespace is set if the state of a migration lies where the tenants of that namespace can read and write it.
	StateNamespace string
}

// ModeOf returns the mode of a call.
func ModeOf(ctx context.Context) Mode {
	return valuesOf(ctx).mode
}

// WithMode returns a context with what change makes of the mode.
func WithMode(ctx context.Context, change func(*Mode)) context.Context {
	next := derive(ctx)
	change(&next.mode)
	return next
}

// MayWrite is false in a dry run, and for a call that only looks.
func MayWrite(ctx context.Context) bool {
	mode := ModeOf(ctx)
	return mode.DryRun == nil && !mode.ReadOnly
}

// DeployOrRestore calls deploy, unless the call stands for a Restore.
func DeployOrRestore[State any](ctx context.Context, deploy func(context.Context) error, restore func(context.Context, State) error) error {
	state, isRestoring := ModeOf(ctx).Restoring.(State)
	if !isRestoring {
		return deploy(ctx)
	}
	return restore(WithMode(ctx, func(m *Mode) { m.Restoring = nil }), state)
}

// DryRun is what all calls within one plan share.
type DryRun struct {
	// Results has what the calls would have written, so that later ones read that.
	Results sync.Map
	// Retry is when the plan may change although no object does.
	Retry delay.Earliest
}

// WithDryRun returns a context under which the engine writes nothing. It does not block either, since a wait for
// something that was never written would not end. Within a dry run, it continues that one.
func WithDryRun(ctx context.Context) context.Context {
	if IsDryRun(ctx) {
		return ctx
	}
	return WithMode(ctx, func(m *Mode) { m.DryRun, m.NonBlocking = &DryRun{}, true })
}

// ForPermissions is [WithDryRun] that also sets [Mode.ListsPermissions].
func ForPermissions(ctx context.Context) context.Context {
	return WithMode(WithDryRun(ctx), func(m *Mode) { m.ListsPermissions = true })
}

// IsDryRun reports whether ctx comes from [WithDryRun].
func IsDryRun(ctx context.Context) bool { return ModeOf(ctx).DryRun != nil }

// WithoutUnbuilt sets [Mode.SkipsUnbuilt].
func WithoutUnbuilt(ctx context.Context) context.Context {
	return WithMode(ctx, func(m *Mode) { m.SkipsUnbuilt = true })
}
