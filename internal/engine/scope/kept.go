package scope

import (
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file carries through a migration the generated values that a switched-off component has kept. They wait in the
// state until the component is switched on, and [stored.UnrestoredNote] keeps a Deploy from generating new ones.

// keptSecrets returns the Secrets that outlive the component's Destroy, if its data travels.
func keptSecrets(c *Component) ([]record.Item, error) {
	if c.definition.Export == nil || c.definition.Restore == nil {
		return nil, nil
	}
	items, _, err := c.objects.Items()
	return slices.DeleteFunc(slices.Clone(items), func(it record.Item) bool {
		return it.Removal != record.Keep || it.Ref().GroupKind() != object.Secret
	}), err
}

// findKeptSecret reports whether one of those Secrets has data, and is one that counts.
func findKeptSecret(ctx context.Context, a *Attempt, from apiclient.Source, counts func(*object.Live) bool) (bool, error) {
	items, err := keptSecrets(a.Component)
	for _, it := range items {
		ref, live, err := a.Read(ctx, it, from)
		if err != nil {
			return false, ref.Wrap(err)
		}
		if live != nil && counts(live) && len(object.MapAt(live.Content(), "data")) > 0 {
			return true, nil
		}
	}
	return false, err
}

func hasKeptValues(ctx context.Context, a *Attempt) (bool, error) {
	return findKeptSecret(ctx, a, apiclient.Labelled, func(live *object.Live) bool { return a.Identity.Owns(live) })
}

// ExportKept adds to state the values that the component has kept. If the hook has none, an empty part says that they exist.
func (c *Component) ExportKept(ctx context.Context, state *component.State) error {
	ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.SwitchedOff = true })
	if err := dropBackups(state, PartName(c.scope, c.Name())); err != nil {
		return c.Call().Named(err)
	}
	var isKept bool
	err := c.Call().Try(ctx, func(ctx context.Context, a *Attempt) (err error) {
		if isKept, err = hasKeptValues(ctx, a); err == nil && !isKept {
			isKept, err = isListed(ctx, a, stored.UnrestoredNote) // They have not come here, and must not be generated there.
		}
		return err
	})
	if !isKept {
		return err
	}
	data, err := c.exportData(ctx)
	if err != nil {
		return err
	}
	return c.Call().Named(state.Set(partName(c, data), StatePart{Data: data}))
}

// standsForKeptValues reports whether the part is such an empty one.
func (p *StatePart) standsForKeptValues() bool {
	return p != nil && len(p.Notes) == 0 && len(p.Data) == 0
}

// postponeRestore is for a Destroy that stands for a Restore, since the component is switched off.
func postponeRestore(ctx context.Context, a *Attempt) error {
	state, isRestoring := runstate.ModeOf(ctx).Postponed.(*component.State)
	if !isRestoring {
		return nil
	}
	items, err := keptSecrets(a.Component)
	if err != nil || len(items) == 0 {
		return err
	}
	part, err := PartOf(a.Scope, state, a.Identity.Component)
	if err != nil || len(part.data()) == 0 && !part.standsForKeptValues() {
		return err
	}
	return setListed(ctx, a, stored.UnrestoredNote, true)
}

// restorePostponed does nothing and returns false, unless the component's values are yet to be restored.
func restorePostponed(ctx context.Context, a *Attempt) (bool, error) {
	if a.Component.definition.Restore == nil {
		return false, nil
	}
	if isPostponed, err := isListed(ctx, a, stored.UnrestoredNote); !isPostponed {
		return err != nil, err
	}
	data, err := postponedData(ctx, a)
	if err != nil {
		return true, err
	}
	return true, restoreData(ctx, a, data, stateReachOf(ctx, a.Scope))
}

// postponedData returns no data only if the component's Secret is here, or if new values are allowed.
func postponedData(ctx context.Context, a *Attempt) (Data, error) {
	if load, found := runstate.ModeOf(ctx).LoadState.(StateLoader); found {
		state, err := load(ctx)
		if err != nil {
			return nil, err
		}
		if part, err := PartOf(a.Scope, state, a.Identity.Component); err != nil {
			return nil, err
		} else if len(part.data()) > 0 {
			return part.Data, admitData(ctx, a, part.Data)
		}
	}
	isHere, err := findKeptSecret(ctx, a, apiclient.Any, func(*object.Live) bool { return true })
	if isHere || err != nil || a.Scope.settings.AbandonExternal {
		return nil, err
	}
	return nil, component.Terminal(fmt.Errorf("the generated values are lost, since the component was switched off during a migration and "+
		"no state here has them: put the state or the component's Secret back, or allow new values by kube.AbandonExternal or "+
		"the owner's annotation %s=true", stored.AbandonAnnotation))
}

// StateLoader returns the state of the owner's latest migration, or nil if it is gone.
type StateLoader func(context.Context) (*component.State, error)
