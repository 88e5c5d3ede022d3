package targets

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// Prepare implements [scope.Targets]. It takes the objects that have come to a component from another target in the same
// cluster, or from the owner's own scope. The former place is emptied only once the new one is ready.
func (*Feature) Prepare(ctx context.Context, a *scope.Attempt) error {
	s := a.Scope
	if linkOf(s) == nil {
		if listed, err := Listed(ctx, s); len(listed) == 0 {
			return err
		}
	}
	items, _, _ := a.Component.Objects().Items() // Applying them reports any error.
	for _, it := range items {
		if it.Removal == record.Withdraw {
			continue
		}
		live, _ := a.Session.Get(ctx, it.Ref(), apiclient.Labelled)
		if live == nil || a.Identity.Owns(live) || live.Terminating() || !isLeftBySibling(ctx, s, it.ID(), live) {
			continue
		}
		if err := a.Entry().Add(ctx, []record.Item{it}); err != nil {
			return err
		}
		if _, err := apiclient.Edit(ctx, &a.Writer, it.Ref(), live, func(u *unstructured.Unstructured) {
			object.SetAnnotation(u, stored.OwnerAnnotation, a.Identity.Key)
			object.SetAnnotation(u, stored.ComponentAnnotation, a.Identity.Component)
			if references := u.GetOwnerReferences(); len(references) > 0 {
				u.SetOwnerReferences(slices.DeleteFunc(references, s.Root().Key().Collects))
			}
		}); err != nil {
			return it.Ref().Wrap(err)
		}
	}
	return nil
}

func isLeftBySibling(ctx context.Context, s *scope.Scope, id object.ID, live *object.Live) bool {
	root := s.Root()
	key, _ := ownership.ParseScopeKey(live.Annotation(stored.OwnerAnnotation))
	target, hub := key.Target, ""
	if linkOf(s) != nil {
		if o := linkOf(s).opened.Load(); o != nil {
			hub = o.entry.Hub
		}
	}
	// In another cluster, a mark without a hub is that of a namesake who lives there.
	if key.Target = (ownership.TargetKey{}); key != root.Key().ScopeKey || target.Hub != hub {
		return false
	}
	if hub != "" {
		target.Hub = someHub
	}
	sibling := root
	if target.Name != "" {
		f := familyOf(root)
		f.mu.Lock()
		sibling = f.named(target.Name)
		f.mu.Unlock()
	}
	if sibling == nil || sibling.Key().Target != target {
		return true
	}
	c := sibling.Component(live.Annotation(stored.ComponentAnnotation))
	if c == nil {
		return scope.AllNodesBuilt(ctx, s)
	}
	_, err := sibling.Record().Get(ctx) // Its objects are resolved once it is connected.
	return c.IsLeaving() || err == nil && scope.IsKnown(ctx, c) && !c.Objects().Has(id)
}
