package kube

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/fields"
)

func deploy(ctx context.Context, a *attempt) error {
	return a.deploy(ctx, a.component.definition.Deploy, "")
}

// deploy runs hook, or else applies the declared objects, and then prunes.
func (a *attempt) deploy(ctx context.Context, hook Hook, stateID string) error {
	c := a.component
	declared, err := c.load(ctx)
	if err != nil {
		return err
	}
	e, err := a.entry(ctx)
	if err != nil {
		return err
	}
	if e.Migrated {
		return component.ErrMigrated
	}
	if !a.isDryRun() {
		c.progress.set(phaseDeclared)
	}
	if err := a.finishRecreationIn(ctx, e); err != nil {
		return err
	}
	if c.definition.External {
		if err := a.markExternal(ctx); err != nil {
			return err
		}
	}

	switch {
	case hook == nil:
		err = a.applyDeclared(ctx, declared)
	case a.skipsExternalHook():
		return nil // Without the hook there is no telling what is stale, either.
	default:
		err = hook(ctx, &Handle{attempt: a, stateID: stateID})
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(a.keepSkipped(ctx), a.noteDeployed(ctx)); err != nil {
		return err
	}
	if !a.isDryRun() {
		c.progress.applied.Store(&a.applied)
		c.progress.skipped.Store(&a.skipped)
	}
	return a.pruneStale(ctx, a.applied)
}

// apply checks all objects, records them, and then writes those that need it.
func (a *attempt) apply(ctx context.Context, desired []Desired) error {
	objects, items, unserved, err := a.resolveAll(desired)
	if err != nil {
		return err
	}
	applier := a.applier()
	batch, err := applier.Prepare(ctx, objects)
	if object.IsKindNotServed(err) && slices.ContainsFunc(desired, func(d Desired) bool { return d.Policy.IfServed }) {
		return fmt.Errorf("%w: %w", apiclient.ErrConflict, err) // The kind has just gone.
	} else if err != nil {
		return err
	}
	for i := range objects {
		if !objects[i].Policy.Shared && !a.isDryRun() {
			if err := a.scope.registry.noteApply(a.component, objects[i].Ref.ID()); err != nil {
				return objects[i].Ref.Wrap(err)
			}
		}
	}

	// The record's own namespace is the one object that must come before the record.
	first, rest := batch.Split(a.scope.RecordNamespace())
	if err := applier.Run(ctx, first); err != nil {
		return err
	}
	if err := a.addToRecord(ctx, items); err != nil {
		return err
	}
	if err := a.runBatch(ctx, objects, rest); err != nil || unserved == nil || a.isDryRun() {
		return cmp.Or(err, unserved)
	}
	// Unlike discovery, these announce when they are ready, and say why they are not.
	definitions := slices.DeleteFunc(items, func(it record.Item) bool { return it.Ref().GroupKind() != object.CRD && it.Kind != "APIService" })
	return cmp.Or(a.checker().Ready(ctx, definitions, nil), unserved)
}

// resolveAll leaves out the objects that wait for a CRD among the others, and returns their pending status as unserved.
func (a *attempt) resolveAll(desired []Desired) (objects []apply.Object, items []record.Item, unserved, err error) {
	objects, items = make([]apply.Object, 0, len(desired)), make([]record.Item, 0, len(desired))
	for i := range desired {
		d := &desired[i]
		ref, err := a.scope.resolveUnder(&d.Policy, d.Object)
		if ref.GroupKind() == object.Secret {
			a.scope.redactor.Add(d.Object)
		}
		resolved := d.toApply(ref)
		if object.IsKindNotServed(err) {
			if isComing := definesKind(desired, ref) || a.scope.hasJustDefined(ref); isComing || d.Policy.IfServed {
				if _, _, err = resolved.Encode(a.id); err == nil && d.Policy.check() == nil {
					if isComing {
						unserved = object.AwaitKind(ref)
						_ = a.scope.cluster.resolver.CheckServed(ref.GroupVersionKind) // Sooner than the next probe.
					} else {
						a.skip(ref)
					}
					continue
				}
			}
		}
		if err = cmp.Or(err, d.Policy.check()); err != nil {
			return nil, nil, nil, ref.Wrap(err)
		}
		a.component.noteHealthRule(ref, &d.Policy)
		objects, items = append(objects, resolved), append(items, d.toItem(ref))
	}
	return objects, items, unserved, nil
}

// hasJustDefined reports whether another component has applied or planned the CRD for ref in this reconcile.
func (s *Scope) hasJustDefined(ref object.Ref) bool {
	return s.reader.dryRuns.HasChangedCRD(ref.GroupKind()) || slices.ContainsFunc(s.registry.all(), func(c *Component) bool {
		return c.progress.applied.Load() != nil && definesKind(c.declaration().objects, ref)
	})
}

// definesKind reports whether one of the objects is the CRD or the APIService for ref.
func definesKind(desired []Desired, ref object.Ref) bool {
	return slices.ContainsFunc(desired, func(d Desired) bool {
		if object.IsNil(d.Object) || !strings.HasSuffix(d.Object.GetName(), "."+ref.Group) {
			return false
		}
		content, _ := fields.Encode(d.Object)
		versions, _ := object.MapAt(content, "spec")["versions"].([]any)
		servesVersion := ref.Version == "" || fields.Index(versions, fields.Key{"name": ref.Version, "served": true}) >= 0
		return object.DefinedKind(content) == ref.GroupKind() && servesVersion || d.Object.GetName() == ref.Version+"."+ref.Group
	})
}
