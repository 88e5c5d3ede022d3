package scope

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Owned is an object that carries the scope's mark.
type Owned struct {
	Ref  object.Ref
	Live *object.Live
}

// OwnedBy returns the component's objects of some kinds. It goes by the record, so it works with bad values too.
// Beside an error it returns those that could be read.
func OwnedBy(ctx context.Context, a *Attempt, from apiclient.Source, isWanted func(schema.GroupKind) bool) ([]Owned, error) {
	e, err := a.Entry().Get(ctx)
	items := e.Objects
	if err == nil && !a.HasRecord() && a.Component != nil {
		items, _, err = a.Component.objects.Items()
	}
	if err != nil {
		return nil, err
	}
	return OwnedAmong(ctx, a, items, from, isWanted)
}

// AllOwnedBy is [OwnedBy] with the declared objects too, since the record may have been lost.
func AllOwnedBy(ctx context.Context, a *Attempt, isWanted func(schema.GroupKind) bool) ([]Owned, error) {
	if a.Component.definition.Deploy == nil {
		_, _ = a.Component.objects.Load(ctx) // What cannot be loaded any more is in the record.
	}
	declared, _, _ := a.Component.objects.Items()
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return nil, err
	}
	return OwnedAmong(ctx, a, record.Distinct(slices.Concat(declared, e.Objects)), apiclient.Labelled, isWanted)
}

// OwnedAmong is [OwnedBy] for any items.
func OwnedAmong(ctx context.Context, a *Attempt, items []record.Item, from apiclient.Source, isWanted func(schema.GroupKind) bool) (found []Owned, firstErr error) {
	for _, it := range items {
		if it.Removal == record.Withdraw || !isWanted(it.Ref().GroupKind()) {
			continue
		}
		// Reading an optional kind that has gone would ask discovery in each reconcile.
		if ref := it.Ref(); !object.IsBuiltIn(ref.Group) && !a.Scope.Cluster().Resolver.IsKnown(ref.GroupVersionKind) && a.Scope.Cluster().Cache.Unserved(ref.GroupVersionKind) != nil {
			continue
		}
		switch ref, live, err := a.Read(ctx, it, from); {
		case err != nil && firstErr == nil:
			firstErr = ref.Wrap(err)
		case live != nil && a.Identity.Owns(live):
			found = append(found, Owned{ref, live})
		}
	}
	return found, firstErr
}
