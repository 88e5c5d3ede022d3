package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// noteSwitchedOff comes before a Destroy drops the entry, after which nothing says that its data is still wanted.
func noteSwitchedOff(ctx context.Context, a *Attempt, e *record.Entry) error {
	if a.Scope.settings.ForTeardown {
		return nil
	}
	if err := postponeRestore(ctx, a); err != nil {
		return err
	}
	if runstate.ModeOf(ctx).SwitchedOff {
		if err := leaveWaiting(ctx, a, e); err != nil {
			return err
		}
	}
	leavesData := slices.ContainsFunc(e.Objects, func(it record.Item) bool {
		return it.Removal == record.Keep || it.Ref().GroupKind() == object.StatefulSet
	})
	if !leavesData || !runstate.ModeOf(ctx).SwitchedOff || a.Scope.ID().OwnerKind.Kind == "" {
		return nil
	}
	return setListed(ctx, a, stored.SwitchedOffNote, true)
}

// StepScopes returns s, and the other scopes that its step has used.
func StepScopes(ctx context.Context, s *Scope) []*Scope {
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found && step.lead == s {
		return append([]*Scope{s}, step.Others()...)
	}
	return []*Scope{s}
}

func listedIn(e *record.Entry, note stored.Note[[]string]) ([]string, error) {
	if e == nil {
		return nil, nil
	}
	return note.Decode(e.Notes[string(note)])
}

// isListed reports whether one of the scope's own notes names the attempt's component.
func isListed(ctx context.Context, a *Attempt, note stored.Note[[]string]) (bool, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return false, err
	}
	names, err := listedIn(r.Entry(stored.ScopeNotesEntry), note)
	return slices.Contains(names, a.Identity.Component), err
}

// setListed writes only a change.
func setListed(ctx context.Context, a *Attempt, note stored.Note[[]string], listed bool) error {
	if current, err := isListed(ctx, a, note); err != nil || current == listed || !a.HasRecord() {
		return err
	}
	return a.Record.Update(ctx, func(r *record.Record) {
		e := a.Scope.registry.Entry(r, stored.ScopeNotesEntry)
		names, _ := listedIn(e, note) // It has just been read.
		if names = slices.DeleteFunc(names, func(name string) bool { return name == a.Identity.Component }); listed {
			names = append(names, a.Identity.Component)
		}
		slices.Sort(names)
		text, _ := note.Text(names) // Strings always encode.
		e.SetNote(string(note), text)
	})
}
