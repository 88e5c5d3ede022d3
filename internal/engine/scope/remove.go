package scope

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Removal asks for some of a component's objects to go. Those stay that another component has applied since.
type Removal struct {
	Items []record.Item
	Why   gate.Removal
	// EvenIfDeclared also removes an object that another component declares, but has not applied.
	EvenIfDeclared bool
}

// Remove prunes the items.
func Remove(ctx context.Context, a *Attempt, removal Removal) (prune.Remaining, error) {
	view, err := a.Entry().View(ctx)
	if err != nil {
		return prune.Remaining{}, err
	}
	var recorded record.Index
	if e := view.Record.Entry(view.Component); !a.HasRecord() {
		recorded = record.NewIndex(removal.Items)
	} else if e != nil {
		recorded = record.NewIndex(e.Objects)
	}
	targets := targetsOf(a, removal.Items)
	for i, it := range removal.Items {
		if listed := recorded.Find(it.ID()); listed != nil {
			targets[i].Recorded = listed.Removal
		}
	}
	pruner, elsewhere := a.Pruner(), view.Elsewhere()
	if pruner.Removal = removal.Why; removal.EvenIfDeclared {
		elsewhere = view.MovedAway
	}
	if removal.Why == gate.Destroyed {
		if err := pruner.AdmitAll(ctx, targets, elsewhere); err != nil {
			return prune.Remaining{}, err
		}
	}
	left, err := pruner.Run(ctx, targets, elsewhere)
	if err != nil || a.Scope.link == nil {
		return left, err
	}
	return left, a.Scope.factory.plugins.Targets.NoteKept(ctx, a, record.Without(removal.Items, slices.Concat(left.Held, left.InUse)))
}

// targetsOf says for each item whether Go code has given it. If so, the item is the declared one.
func targetsOf(a *Attempt, items []record.Item) []prune.Target {
	targets := make([]prune.Target, len(items))
	withData := sync.OnceValue(func() sets.Set[object.ID] { return a.Component.objects.DeletingData() })
	for i, it := range items {
		declared := a.Component != nil && a.Component.objects.Has(it.ID())
		targets[i] = prune.Target{Item: it, Declared: declared, WithData: declared && withData().Has(it.ID())}
	}
	return targets
}
