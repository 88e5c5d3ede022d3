package targets

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file lets a component move between the scopes of one owner in one cluster: its own, and those of its targets.
// The former place is emptied only once the new one is ready, so the new one must take what the former still has.

// siblingsOf returns the owner's other scopes that may have objects in the cluster of s. It connects to none.
func siblingsOf(ctx context.Context, s *scope.Scope) (siblings []*scope.Scope, _ error) {
	root, own := s.Root(), entryOf(s)
	all, err := Of(ctx, root)
	if s != root && !own.IsRemote() {
		siblings = append(siblings, root)
	}
	for _, other := range all {
		listed, _ := linkOf(other).listed(ctx) // Of has read it.
		if other != s && listed.RecordUID != "" && areInOneCluster(own, listed) {
			siblings = append(siblings, other)
		}
	}
	return siblings, err
}

func areInOneCluster(a, b stored.Target) bool {
	return a.IsRemote() == b.IsRemote() && (a.Endpoint == b.Endpoint || a.ClusterUID != "" && a.ClusterUID == b.ClusterUID)
}

// entryOf returns the zero value for an owner's own scope.
func entryOf(s *scope.Scope) stored.Target {
	if l := linkOf(s); l != nil {
		if o := l.opened.Load(); o != nil {
			return o.entry
		}
	}
	return stored.Target{}
}

// Predecessors implements [scope.Targets].
func (*Feature) Predecessors(ctx context.Context, s *scope.Scope) (ids []string) {
	siblings, _ := siblingsOf(ctx, s) // The verb reports a record that cannot be read.
	for _, sibling := range siblings {
		r, err := sibling.Record().Get(ctx)
		for i := 0; err == nil && i < len(r.Components); i++ {
			name := r.Components[i].Name
			if c := sibling.Component(name); c == nil || c.IsLeaving() {
				ids = append(ids, ownership.ComponentID(sibling.ID().Key, name))
			}
		}
	}
	return ids
}

// Prepare implements [scope.Targets].
func (*Feature) Prepare(ctx context.Context, a *scope.Attempt, goal component.Goal) error {
	l := linkOf(a.Scope)
	siblings, err := siblingsOf(ctx, a.Scope)
	if err != nil || len(siblings) == 0 && (l == nil || goal != component.Ready) {
		return err
	}
	switch e, err := a.Entry().Get(ctx); {
	case e.Migrated && goal == component.Ready && l != nil && l.entry.IsRemote():
		return l.claimLeftOver(ctx)
	case err != nil || e.Migrated || l != nil && !l.IsConnected():
		return err
	}
	// A node that is not built yet may still want the namesake, unless an object shows that it is this very component.
	if scope.AllNodesBuilt(ctx, a.Scope) {
		for _, sibling := range siblings {
			if err := takeNotes(ctx, a, sibling); err != nil {
				return err
			}
		}
	} else if goal == component.Gone { // Nor must its objects be taken in order to be deleted.
		return nil
	}
	// The former place removes what is not known here. A migration goes on in spite of bad values, but not of an outage.
	if goal != component.Gone {
		if _, err := a.Component.Objects().Load(ctx); err != nil && (goal == component.Ready || errs.IsOutage(err)) {
			return err
		}
	}
	_, err = takeObjects(ctx, a, siblings)
	return err
}

// HasMoved is for a plan, which moves no notes. It reports whether a step would have taken those of a component that has
// left the attempt's scope.
func HasMoved(ctx context.Context, a *scope.Attempt) bool {
	root, own := a.Scope.Root(), entryOf(a.Scope)
	all, _ := Of(ctx, root) // The plan reports a record that cannot be read.
	return slices.ContainsFunc(append(all, root), func(other *scope.Scope) bool {
		return other.Component(a.Identity.Component) != nil && other.Key().Namespace == a.Identity.Namespace && areInOneCluster(own, entryOf(other))
	})
}

// TakeKept implements [scope.Targets].
func (*Feature) TakeKept(ctx context.Context, a *scope.Attempt) (hasTaken bool, _ error) {
	siblings, err := siblingsOf(ctx, a.Scope)
	if err != nil {
		return false, err
	}
	return takeObjects(ctx, a, siblings)
}

func takeObjects(ctx context.Context, a *scope.Attempt, siblings []*scope.Scope) (hasTaken bool, _ error) {
	items, _, _ := a.Component.Objects().Items() // Applying them reports any error.
	for _, it := range items {
		isTaken, err := takeObject(ctx, a, it, siblings)
		if hasTaken = hasTaken || isTaken; err != nil {
			return false, it.Ref().Wrap(err)
		}
	}
	return hasTaken, nil
}

// takeNotes moves the history of a component that has left a sibling, so that no Job or hook runs again, and no Destroy
// is due there. A sidecar's notes are about additions that the sibling withdraws.
func takeNotes(ctx context.Context, a *scope.Attempt, sibling *scope.Scope) error {
	name := a.Identity.Component
	if sibling.Key().Namespace != a.Identity.Namespace || sibling.Component(name) != nil || len(a.Component.Objects().Workloads) > 0 {
		return nil
	}
	r, err := sibling.Record().Get(ctx)
	if err != nil && (!HasLeft(sibling) || a.Component.IsLeaving()) {
		return nil //nolint:nilerr // That target's own nodes report it, or its removal.
	} else if err != nil {
		return err
	}
	if e := r.Entry(name); e == nil || len(e.Notes) == 0 && !e.External {
		return nil
	}
	return sibling.Call(name).TryUnnamed(ctx, func(ctx context.Context, former *scope.Attempt) error {
		if err := former.Resume(ctx); err != nil {
			return err
		}
		from, err := former.Entry().Get(ctx)
		if err != nil {
			return err
		}
		if err := a.Entry().Update(ctx, func(e *record.Entry) {
			e.Notes, e.External = labels.Merge(from.Notes, e.Notes), e.External || from.External
		}); err != nil {
			return err
		}
		return former.Entry().Update(ctx, func(e *record.Entry) { e.Notes, e.External = nil, false })
	})
}

func takeObject(ctx context.Context, a *scope.Attempt, it record.Item, siblings []*scope.Scope) (isTaken bool, _ error) {
	if it.Removal == record.Withdraw {
		return false, nil
	}
	live, _ := a.Session.Get(ctx, it.Ref(), apiclient.Labelled) // Applying it reports any error.
	if live == nil || live.Terminating() {
		return false, nil
	}
	if a.Identity.Owns(live) && a.Component.IsLeaving() {
		return false, nil
	} else if a.Identity.Owns(live) { // It is in use again, and so no longer kept for anyone.
		return false, setHolder(ctx, a, it.Ref(), live, "")
	}
	former, isLeft := formerScope(ctx, a.Scope, it.ID(), live, siblings)
	if !isLeft && live.Annotation(stored.HeldByAnnotation) != a.Identity.Key {
		return false, nil
	}
	if former != nil && live.Annotation(stored.ComponentAnnotation) == a.Identity.Component {
		if err := takeNotes(ctx, a, former); err != nil {
			return false, err
		}
	}
	if err := a.Entry().Add(ctx, []record.Item{it}); err != nil {
		return false, err
	}
	_, err := apiclient.Edit(ctx, &a.Writer, it.Ref(), live, func(u *unstructured.Unstructured) {
		object.SetAnnotation(u, stored.OwnerAnnotation, a.Identity.Key)
		object.SetAnnotation(u, stored.ComponentAnnotation, a.Identity.Component)
		record.SetHolder(u, "")
		if references := u.GetOwnerReferences(); len(references) > 0 {
			u.SetOwnerReferences(slices.DeleteFunc(references, a.Scope.Root().Key().Collects))
		}
	})
	return true, err
}

// formerScope reports whether an object has the mark of another scope of the owner, which no longer wants it. That
// scope is nil if it has been emptied, and has kept the object.
func formerScope(ctx context.Context, s *scope.Scope, id object.ID, live *object.Live, siblings []*scope.Scope) (_ *scope.Scope, isLeft bool) {
	mark := live.Annotation(stored.OwnerAnnotation)
	at := slices.IndexFunc(siblings, func(other *scope.Scope) bool { return hasMark(ctx, other, mark) })
	if at < 0 {
		key, _ := ownership.ParseScopeKey(mark)
		target := key.Target
		key.Target = ownership.TargetKey{}
		// In another cluster, a mark without a hub is that of a namesake who lives there.
		return nil, key == s.Root().Key().ScopeKey && target.Hub == entryOf(s).Hub && !isInUse(ctx, s.Root(), target)
	}
	former := siblings[at]
	return former, !slices.ContainsFunc(former.Components(), func(c *scope.Component) bool {
		mayWant := c.Name() == live.Annotation(stored.ComponentAnnotation) && !scope.IsKnown(ctx, c)
		return !c.IsLeaving() && (mayWant || c.Objects().Has(id))
	})
}

// hasMark connects to a target, since only then is its mark known.
func hasMark(ctx context.Context, s *scope.Scope, mark string) bool {
	_, err := s.Record().Get(ctx)
	return err == nil && s.ID().Key == mark && (linkOf(s) == nil || linkOf(s).IsConnected())
}

// isInUse is for a target that is no sibling, since another address leads to it, or the record is lost.
func isInUse(ctx context.Context, root *scope.Scope, key ownership.TargetKey) bool {
	all, err := Of(ctx, root)
	return err != nil || slices.ContainsFunc(all, func(s *scope.Scope) bool {
		return s.Key().Target.Name == key.Name && s.Key().Target.Namespace == key.Namespace && !wantsNothing(s)
	})
}
