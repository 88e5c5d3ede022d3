package scope

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// takeFromSiblings marks as the component's the objects that have come to it from another target of the owner in the same
// cluster, or from the owner's own scope. The former place is emptied only once the new one is ready.
func takeFromSiblings(ctx context.Context, a *Attempt) error {
	s := a.Scope
	if s.link == nil {
		if listed, err := ListedTargets(ctx, s); len(listed) == 0 {
			return err
		}
	}
	items, _, _ := a.Component.objects.Items() // Applying them reports any error.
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
				u.SetOwnerReferences(slices.DeleteFunc(references, s.Root().key.Collects))
			}
		}); err != nil {
			return it.Ref().Wrap(err)
		}
	}
	return nil
}

func isLeftBySibling(ctx context.Context, s *Scope, id object.ID, live *object.Live) bool {
	root := s.Root()
	key, _ := ownership.ParseScopeKey(live.Annotation(stored.OwnerAnnotation))
	target, hub := key.Target, ""
	if s.link != nil {
		if o := s.link.opened.Load(); o != nil {
			hub = o.entry.Hub
		}
	}
	// In another cluster, a mark without a hub is that of a namesake who lives there.
	if key.Target = (ownership.TargetKey{}); key != root.key.ScopeKey || target.Hub != hub {
		return false
	}
	if hub != "" {
		target.Hub = someHub
	}
	sibling := root
	if target.Name != "" {
		root.targets.mu.Lock()
		sibling = root.targets.named(target.Name)
		root.targets.mu.Unlock()
	}
	if sibling == nil || sibling.key.Target != target {
		return true
	}
	c := sibling.Component(live.Annotation(stored.ComponentAnnotation))
	if c == nil {
		return AllNodesBuilt(ctx, s)
	}
	return c.IsLeaving() || sibling.record.open(ctx) == nil && isKnown(ctx, c) && !c.objects.Has(id)
}
