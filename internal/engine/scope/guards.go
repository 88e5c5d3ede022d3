package scope

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// guards are the gates that every attempt has.
type guards struct{ a *Attempt }

// Admit implements [gate.Gate].
func (g guards) Admit(ctx context.Context, w gate.Write) error {
	s, c := g.a.Scope, g.a.Component
	if c != nil {
		if err := c.definition.Reach.Admit(ctx, w); err != nil {
			return err
		}
	}
	if err := s.factory.plugins.Stopper.Admit(ctx, g.a, w); err != nil {
		return err
	}
	if err := g.admitForOwner(ctx, w); err != nil || w.Action != component.Deleted {
		return err
	}
	// What is in use comes before data, since a deletion that stays held must cost no request.
	survey := g.survey(ctx)
	if isAbandoned := s.settings.AbandonExternal && s.settings.ForTeardown; !isAbandoned && !guard.Stays(w) {
		inUse := guard.InUse{
			Survey: survey, ComesBack: c != nil && !c.IsLeaving() && c.objects.Has(w.Ref.ID()),
			IsWanted: func(id object.ID) bool { return g.isWanted(ctx, id) },
		}
		if err := inUse.Admit(ctx, w); err != nil {
			return err
		}
	}
	if err := s.factory.plugins.Targets.Admit(ctx, s, w); err != nil {
		return err
	}
	return guard.Data{Survey: survey}.Admit(ctx, w)
}

// isWanted goes by the record, since the component that lists an object may not be built yet.
func (g guards) isWanted(ctx context.Context, id object.ID) bool {
	a := g.a
	r, err := a.Record.Get(ctx)
	return err != nil || slices.ContainsFunc(r.Components, func(e *record.Entry) bool {
		c := a.Scope.Component(e.Name)
		isLeaving := c != nil && c.IsLeaving() || a.Component == nil && e.Name == a.Identity.Component
		return !isLeaving && record.Contains(e.Objects, id)
	})
}

func (g guards) admitForOwner(ctx context.Context, w gate.Write) error {
	a, s := g.a, g.a.Scope
	if s.settings.ForTeardown {
		isOrphaning, err := confirmTeardown(ctx, s)
		if isOrphaning && w.Action == component.Deleted {
			return gate.Kept("the owner " + string(ownership.OwnerOrphans))
		}
		return err
	}
	if a.IsDryRun() || a.Component != nil && a.Component.IsLeaving() {
		return nil
	}
	// The garbage collector may have taken the object, for a deletion in the foreground that the owner does not show yet.
	mayBeCollected := w.Action == component.Created && (s.settings.WasReady || isRecordDeleted(ctx, a))
	if !mayBeCollected && !guard.AddsOwner(w) {
		return nil
	}
	// An attempt reads its objects before it writes, so one answer is newer than all of them.
	state, err := a.owner.get(func() (ownership.OwnerState, error) { return AskAboutOwner(ctx, s) })
	if err != nil {
		return err
	}
	if isDeleted := state == ownership.OwnerDeleting || state == ownership.OwnerOrphans; isDeleted && isProtected(ctx, s) && !guard.AddsOwner(w) {
		return nil // The new object does not refer to the owner.
	}
	return guard.AdmitOwner(w, state)
}

func isRecordDeleted(ctx context.Context, a *Attempt) bool {
	s := a.Scope
	if !s.settings.RecordFinalizer || s.settings.WithoutRecord || s.ID().Owner == nil {
		return false
	}
	live, _ := s.reader.Get(ctx, s.record.Config().Ref(), apiclient.Labelled) // The attempt has read it already.
	return live != nil && live.Terminating()
}

// survey returns that of the pass, which is a step of a graph or the work of [Scope.InOnePass], or else the attempt.
func (g guards) survey(ctx context.Context) *guard.Survey {
	s := g.a.Scope
	s.surveys.mu.Lock()
	defer s.surveys.mu.Unlock()
	var pass any = g.a
	if s.surveys.fixed != nil {
		pass = s.surveys.fixed
	} else if run := runstate.From(ctx); run != nil && !component.MayBlock(ctx) {
		pass = run
	}
	if s.surveys.pass != pass {
		s.surveys.pass, s.surveys.latest = pass, &guard.Survey{Server: s.Cluster()}
	}
	return s.surveys.latest
}

type surveys struct {
	mu     sync.Mutex
	pass   any
	latest *guard.Survey
	fixed  *int
}

// InOnePass lets the deletions in do, which must not block, share the guards' lists.
func (s *Scope) InOnePass(do func() error) error {
	fix := func(pass *int) {
		s.surveys.mu.Lock()
		defer s.surveys.mu.Unlock()
		s.surveys.fixed = pass
	}
	fix(new(int))
	defer fix(nil)
	return do()
}
