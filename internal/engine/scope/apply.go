package scope

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Apply checks all objects, records them, and then writes those that need it. The objects have been mutated.
func Apply(ctx context.Context, a *Attempt, desired []declared.Desired) error {
	objects, items, unserved, err := resolveAll(a, desired)
	if err != nil {
		return err
	}
	lacksAnchor, err := anchor(ctx, a, objects)
	if err != nil {
		return err
	}
	applier := a.Applier()
	batch, err := applier.Prepare(ctx, objects)
	if object.IsKindNotServed(err) && slices.ContainsFunc(desired, func(d declared.Desired) bool { return d.IfServed }) {
		return fmt.Errorf("%w: %w", apiclient.ErrConflict, err) // The kind has just gone.
	} else if err != nil {
		return err
	}
	for i := range objects {
		if !objects[i].Policy.Shared && !a.IsDryRun() {
			if err := a.Scope.registry.NoteApply(member{a.Component}, objects[i].Ref.ID()); err != nil {
				return objects[i].Ref.Wrap(err)
			}
		}
	}
	// The record's own namespace is the one object that must come before the record.
	first, rest := batch.Split(a.Scope.settings.RecordNamespace)
	if err := applier.Run(ctx, first); err != nil {
		return err
	}
	if err := a.Entry().Add(ctx, items); err != nil {
		return err
	}
	if lacksAnchor {
		if rest, err = prepareAnchored(ctx, a, objects); err != nil {
			return err
		}
	}
	if err := applier.RunInputsFirst(ctx, objects, rest); err != nil || unserved == nil || a.IsDryRun() {
		return cmp.Or(err, unserved)
	}
	// Unlike discovery, these announce when they are ready, and say why they are not.
	definitions := slices.DeleteFunc(items, func(it record.Item) bool { return !object.DefinesKinds(it.Ref().GroupKind()) })
	return cmp.Or(a.Checker().Ready(ctx, definitions, nil), unserved)
}

// resolveAll leaves out the objects that wait for a CRD among the others, and returns their pending status as unserved.
func resolveAll(a *Attempt, desired []declared.Desired) (objects []apply.Object, items []record.Item, unserved, err error) {
	s := a.Scope
	objects, items = make([]apply.Object, 0, len(desired)), make([]record.Item, 0, len(desired))
	for i := range desired {
		d := &desired[i]
		s.reader.Secrets.AddIfSecret(d.Content)
		ref, err := a.Component.objects.Resolve(d)
		resolved := d.At(ref)
		if object.IsKindNotServed(err) {
			if isComing := declared.DefinesKind(desired, ref) || hasJustDefined(s, ref); isComing || d.IfServed {
				if _, _, err = resolved.Encode(a.Identity); err == nil && d.Err == nil {
					if isComing {
						unserved = object.AwaitKind(ref)
						_ = s.Cluster().Resolver.CheckServed(ref.GroupVersionKind) // Sooner than the next probe.
					} else {
						skip(a, ref)
					}
					continue
				}
			}
		}
		if err = cmp.Or(err, d.Err); err != nil {
			return nil, nil, nil, ref.Wrap(err)
		}
		a.Component.objects.NoteHealthRule(ref, d)
		objects, items = append(objects, resolved), append(items, d.Item(ref))
	}
	return objects, items, unserved, nil
}

// hasJustDefined reports whether another component has applied or planned the CRD for ref in this reconcile.
func hasJustDefined(s *Scope, ref object.Ref) bool {
	return s.crds.HasChangedCRD(ref.GroupKind()) || slices.ContainsFunc(s.Components(), func(c *Component) bool {
		return c.progress.deployed.Load() != nil && declared.DefinesKind(c.objects.Known().Objects, ref)
	})
}
