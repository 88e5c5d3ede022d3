package hibernation

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file remembers what has been stopped in another cluster. That cluster's API server may be among the owner's own
// workloads, as a shoot's is, and so cannot be asked again.

// anyComponent stands for a whole target.
const anyComponent = ""

// settle notes that a component in another cluster has stopped. If the cluster cannot be reached, it goes by that note.
func settle(ctx context.Context, s *scope.Scope, name string, result error) error {
	if !isRemote(s) || s.Settings().WithoutRecord || result != nil && !targets.IsInaccessible(result) {
		return result
	}
	noted, own := notedFor(ctx, s), scope.PartName(s, name)
	switch {
	case isEmpty(ctx, s), slices.Contains(noted, own), slices.Contains(noted, scope.PartName(s, anyComponent)):
		return nil
	case name == anyComponent && (result == nil || len(noted) > 0):
		return changeNote(ctx, s, func(all []string) []string { return append(withoutTarget(all, s), own) })
	case result == nil:
		return changeNote(ctx, s, func(all []string) []string { return append(all, own) })
	default:
		return result
	}
}

// unlessStopped is for a target that cannot be reached, of which it is not known whether it has undeclared components.
// The result is never pending, so that the nodes which do not depend on the target go on.
func unlessStopped(ctx context.Context, s *scope.Scope, cause error) error {
	if isEmpty(ctx, s) || len(notedFor(ctx, s)) > 0 {
		return nil
	} else if pending, isPending := component.AsPending(cause); isPending {
		return errors.New(pending.Message)
	}
	return cause
}

// isEmpty reports whether the owner's record says that a target has no objects.
func isEmpty(ctx context.Context, s *scope.Scope) bool {
	listed, err := targets.Listed(ctx, s.Root())
	return err == nil && !slices.ContainsFunc(listed, func(t stored.Target) bool { return t.Name == s.Key().Target.Name && t.RecordUID != "" })
}

// Stopper is [stop.Workloads] that drops the note before anything starts in a target.
type Stopper struct{ stop.Workloads }

// Start implements [scope.Stopper].
func (st Stopper) Start(ctx context.Context, a *scope.Attempt) error {
	if err := forget(ctx, a.Scope); err != nil {
		return err
	}
	return st.Workloads.Start(ctx, a)
}

func forget(ctx context.Context, s *scope.Scope) error {
	if !isRemote(s) || len(notedFor(ctx, s)) == 0 {
		return nil
	}
	return changeNote(ctx, s, func(all []string) []string { return withoutTarget(all, s) })
}

func isRemote(s *scope.Scope) bool { return s.Link() != nil && s.Link().Target().IsRemote() }

// notedFor returns nothing if the record cannot be read, which the verb reports.
func notedFor(ctx context.Context, s *scope.Scope) []string {
	r, err := s.Root().Record().Get(ctx)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(notedIn(r.Entry(stored.ScopeNotesEntry)), func(item string) bool { return !isOf(s, item) })
}

func notedIn(e *record.Entry) []string {
	if e == nil {
		return nil
	}
	all, _ := stored.StoppedTargetsNote.Decode(e.Notes[string(stored.StoppedTargetsNote)]) // A damaged note is replaced.
	return all
}

func isOf(s *scope.Scope, item string) bool {
	return strings.HasPrefix(item, scope.PartName(s, anyComponent))
}

func withoutTarget(all []string, s *scope.Scope) []string {
	return slices.DeleteFunc(all, func(item string) bool { return isOf(s, item) })
}

func changeNote(ctx context.Context, s *scope.Scope, change func([]string) []string) error {
	if !runstate.MayWrite(ctx) {
		return nil
	}
	return s.Root().Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		return a.Entry().Update(ctx, func(e *record.Entry) {
			text, _ := stored.StoppedTargetsNote.Text(change(notedIn(e))) // Strings always encode.
			e.SetNote(string(stored.StoppedTargetsNote), text)
		})
	})
}
