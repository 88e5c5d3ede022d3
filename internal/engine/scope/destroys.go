package scope

import (
	"context"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has a step as [runstate.OwnDestroys]. The note is a list of paths, one on each line.

var _ runstate.OwnDestroys = (*Step)(nil)

// ExpectedDestroys returns the paths of the nodes that a teardown from the record would skip.
func ExpectedDestroys(ctx context.Context, s *Scope) ([]string, error) {
	r, err := s.record.Get(ctx)
	if err != nil {
		return nil, err
	}
	return pathsIn(r.Entry(stored.ScopeNotesEntry)), nil
}

func pathsIn(e *record.Entry) []string {
	if e == nil {
		return nil
	}
	return strings.FieldsFunc(e.Notes[stored.OwnDestroysNote], func(r rune) bool { return r == '\n' })
}

// changePaths writes only a change, and only for a scope whose teardown reads the note.
func (st *Step) changePaths(ctx context.Context, change func([]string) []string) error {
	s := st.lead
	if !s.settings.RecordFinalizer || s.settings.WithoutRecord {
		return nil
	}
	return s.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *Attempt) error {
		e, err := a.Entry().Get(ctx)
		if err != nil || slices.Equal(pathsIn(e), change(pathsIn(e))) {
			return err
		}
		return a.Entry().Update(ctx, func(e *record.Entry) { e.SetNote(stored.OwnDestroysNote, strings.Join(change(pathsIn(e)), "\n")) })
	})
}

// ExpectDestroy implements [runstate.OwnDestroys].
func (st *Step) ExpectDestroy(ctx context.Context, path string) error {
	st.mu.Lock()
	st.expected = append(st.expected, path)
	st.mu.Unlock()
	return st.changePaths(ctx, func(paths []string) []string {
		if at, found := slices.BinarySearch(paths, path); !found {
			return slices.Insert(paths, at, path)
		}
		return paths
	})
}

// NoteDestroyed implements [runstate.OwnDestroys].
func (st *Step) NoteDestroyed(ctx context.Context, node string) error {
	return st.changePaths(ctx, func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return runstate.IsWithin(path, node) })
	})
}

// IsDestroyExpected implements [runstate.OwnDestroys].
func (st *Step) IsDestroyExpected(ctx context.Context, node string) bool {
	paths, err := ExpectedDestroys(ctx, st.lead)
	return err != nil || slices.ContainsFunc(paths, func(path string) bool { return runstate.IsWithin(path, node) })
}

// ForgetFormerDestroys is for a step in which every node has acted. It drops the nodes that have left the graph.
func ForgetFormerDestroys(ctx context.Context, s *Scope) error {
	st, found := runstate.PositionOf(ctx).Step.(*Step)
	if !found || st.lead != s || s.settings.ForTeardown {
		return nil
	}
	// A component that is passive has not been deployed in this step, and so has not told of its hook.
	for _, one := range StepScopes(ctx, s) {
		if r, err := one.record.Store().Get(ctx); err != nil || slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return e.Migrated }) {
			return err
		}
	}
	st.mu.Lock()
	expected := slices.Clone(st.expected)
	st.mu.Unlock()
	return st.changePaths(ctx, func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return !slices.Contains(expected, path) })
	})
}

// expectDestroyHook is for a hook that only this note knows of. The record marks an external component itself.
func expectDestroyHook(ctx context.Context, d *Definition) error {
	if d.Destroy == nil || d.External || d.OptionalDestroy {
		return nil
	}
	return ExpectDestroy(ctx)
}

// ExpectDestroy notes that a teardown must build the node that is running.
func ExpectDestroy(ctx context.Context) error {
	if own, node := runstate.OwnDestroysOf(ctx), runstate.NodeOf(ctx); own != nil && node != nil {
		return own.ExpectDestroy(ctx, node.Path())
	}
	return nil
}
