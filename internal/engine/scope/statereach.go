package scope

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps the data of other namespaces apart from a state that an owner's tenants can read and write.

// stateReach is the namespace in which such a state lies. The empty value allows any data.
type stateReach string

func stateReachOf(ctx context.Context, s *Scope) stateReach {
	switch namespace := runstate.ModeOf(ctx).StateNamespace; {
	case s.link == nil || !s.link.Target().IsRemote() || namespace == "":
		return stateReach(namespace)
	case s.link.Target().KubeconfigSecret != "": // Whoever reads the state can read the kubeconfig beside it.
		return ""
	default: // No namespace of the target has this name.
		return stateReach(namespace + " of the owner's cluster")
	}
}

// check refuses the first of the objects, by name, that is outside the namespace.
func (r stateReach) check(refs ...object.Ref) error {
	outside := slices.DeleteFunc(slices.Clone(refs), func(ref object.Ref) bool { return r == "" || ref.Namespace == string(r) })
	if len(outside) == 0 {
		return nil
	}
	first := slices.MinFunc(outside, func(a, b object.Ref) int { return cmp.Compare(a.String(), b.String()) })
	return component.Terminal(fmt.Errorf("the state lies in the namespace %s, and so must not hold the data of %s: "+
		"set reconciler.Options.ClusterWideState to allow that", r, first))
}

// checkObjects is check for all of a component's objects. Beside namespaced ones, those without a namespace are taken
// for roles and the like, which hold no data.
func (r stateReach) checkObjects(refs []object.Ref) error {
	if namespaced := slices.DeleteFunc(slices.Clone(refs), func(ref object.Ref) bool { return ref.Namespace == "" }); len(namespaced) > 0 {
		refs = namespaced
	}
	return r.check(refs...)
}

// Admit implements [gate.Gate], for a Restore hook that writes what its component does not declare.
func (r stateReach) Admit(_ context.Context, w gate.Write) error {
	if w.Ref.Namespace == "" || w.Action == component.Deleted || w.Removal != 0 {
		return nil
	}
	return r.check(w.Ref)
}

// checkStateReach refuses a component whose data may neither go into the state nor come from it.
func checkStateReach(ctx context.Context, a *Attempt) error {
	reach := stateReachOf(ctx, a.Scope)
	if reach == "" {
		return nil
	}
	if !a.Component.IsLeaving() && !runstate.ModeOf(ctx).SwitchedOff {
		_, _ = a.Component.objects.Load(ctx) // Migrate goes on in spite of bad values.
	}
	items, _, err := a.Component.objects.Items()
	if err != nil {
		return err
	}
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		items = e.Objects
	}
	refs := make([]object.Ref, len(items))
	for i, it := range items {
		refs[i] = it.Ref()
	}
	return reach.checkObjects(refs)
}

// CheckMigrate returns the error for which Migrate or Export would refuse the component's data.
func (c *Component) CheckMigrate(ctx context.Context) error {
	if stateReachOf(ctx, c.scope) == "" && c.definition.CheckMigrate == nil {
		return nil
	}
	return c.Call().Try(ctx, checkMigrate)
}

func checkMigrate(ctx context.Context, a *Attempt) error {
	if hook := a.Component.definition.CheckMigrate; hook != nil {
		if err := hook(ctx, a); err != nil {
			return err
		}
	}
	if a.Component.definition.Export == nil || stateReachOf(ctx, a.Scope) == "" {
		return nil
	}
	if runstate.ModeOf(ctx).SwitchedOff {
		if isKept, err := hasKeptValues(ctx, a); !isKept {
			return err
		}
	}
	return checkStateReach(ctx, a)
}

// exportData runs the Export hook, in an attempt that has read nothing else.
func (c *Component) exportData(ctx context.Context) (data Data, err error) {
	err = c.Call().Try(ctx, func(ctx context.Context, a *Attempt) (err error) {
		if data, err = c.definition.Export(ctx, a); err != nil || len(data) == 0 {
			return err
		}
		return cmp.Or(stateReachOf(ctx, a.Scope).check(a.Session.Found()...), checkStateReach(ctx, a))
	})
	return data, err
}

// admitData returns the error for which the Restore hook must not get data from a state.
func admitData(ctx context.Context, a *Attempt, data Data) error {
	d := &a.Component.definition
	if d.Restore != nil && len(data) > 0 {
		if err := checkStateReach(ctx, a); err != nil {
			return err
		}
	}
	if d.CheckRestore == nil {
		return nil
	}
	return d.CheckRestore(ctx, a, data)
}

// restoreData deploys by the Restore hook. The reach is that of the place that the data comes from.
func restoreData(ctx context.Context, a *Attempt, data Data, reach stateReach) error {
	err := deployWith(ctx, a, func(ctx context.Context, a *Attempt) error {
		if gates := a.Writer.Gates; reach != "" && len(data) > 0 {
			a.Writer.Gates = append([]gate.Gate{reach}, gates...)
			defer func() { a.Writer.Gates = gates }()
		}
		return a.Component.definition.Restore(ctx, a, data)
	})
	if err != nil {
		return err
	}
	return setListed(ctx, a, stored.UnrestoredNote, false)
}
