package scope

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the two empty ConfigMaps beside an owner by which a teardown stays ahead of the garbage collector.
// Package ownership describes them. Only a scope whose teardown is promised has them.

// refusalMemory is how long an operator without rights on ConfigMaps beside an owner does not try again.
const refusalMemory = 10 * time.Minute

// companion is the anchor or the witness. It is bookkeeping as the record is, and passes no gate.
type companion struct {
	s   *Scope
	ref object.Ref
}

func companionOf(s *Scope, name string) companion {
	return companion{s, object.Ref{GroupVersionKind: object.ConfigMap.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: s.ID().Namespace, Name: name}}}
}

func anchorOf(s *Scope) companion  { return companionOf(s, s.ID().AnchorName()) }
func witnessOf(s *Scope) companion { return companionOf(s, s.ID().WitnessName()) }

func mayHaveCompanions(s *Scope) bool {
	return s.settings.RecordFinalizer && !s.settings.WithoutRecord && !s.settings.WithoutOwnerReferences && s.ID().Namespace != ""
}

func needsWitness(s *Scope) bool {
	return mayHaveCompanions(s) && s.settings.RecordNamespace != s.ID().Namespace
}

func (c companion) read(ctx context.Context, from apiclient.Source) (*object.Live, error) {
	if c.isRefused() {
		return nil, nil
	}
	live, err := c.s.reader.Get(ctx, c.ref, from)
	return live, c.unlessRefused(err)
}

func (c companion) isRefused() bool {
	when, found := c.s.Cluster().RefusedCompanions.Load(c.ref.Namespace)
	return found && time.Since(when.(time.Time)) < refusalMemory
}

// unlessRefused lets an operator go on that keeps its records elsewhere, and has no rights on ConfigMaps here.
func (c companion) unlessRefused(err error) error {
	if apierrors.IsForbidden(err) && c.s.settings.RecordNamespace != c.ref.Namespace {
		c.s.Cluster().RefusedCompanions.Store(c.ref.Namespace, time.Now())
		return nil
	}
	return c.ref.Wrap(err)
}

func (c companion) create(ctx context.Context, owners ...metav1.OwnerReference) error {
	if c.isRefused() {
		return nil
	}
	u := c.ref.Empty()
	c.s.ID().Label(u, true) // Every shard sees it, so it need not move with the owner.
	object.SetAnnotation(u, stored.AnchorAnnotation, c.s.ID().Key)
	u.SetOwnerReferences(owners)
	_, err := c.s.Cluster().Writer.Create(ctx, c.ref, u)
	return c.unlessRefused(err)
}

func (c companion) delete(ctx context.Context, orphan bool) error {
	live, err := c.read(ctx, apiclient.Labelled)
	if live != nil && !live.Terminating() && live.Annotation(stored.AnchorAnnotation) == c.s.ID().Key {
		_, err = c.s.Cluster().Writer.Delete(ctx, apiclient.DeleteRequest{Ref: c.ref, Live: live, Orphan: orphan})
	}
	return err
}

// isOrdered reports whether a teardown must come before the garbage collector. A custom resource may need a controller
// that is among the other objects, and may own data.
func isOrdered(ctx context.Context, a *Attempt, objects []apply.Object) bool {
	node := runstate.NodeOf(ctx)
	return a.Component.definition.Destroy != nil || node != nil && node.IsOrdered() ||
		slices.ContainsFunc(objects, func(o apply.Object) bool { return !object.IsBuiltIn(o.Ref.Group) })
}

// needsAnchor is false only for ConfigMaps that no other node depends on, which are not worth a further one
// unless the owner can be protected.
func needsAnchor(ctx context.Context, a *Attempt, objects []apply.Object) bool {
	return slices.ContainsFunc(objects, func(o apply.Object) bool { return a.Identity.Collected(o.Ref.Namespace, o.Policy) }) &&
		(slices.ContainsFunc(objects, func(o apply.Object) bool { return o.Ref.GroupKind() != object.ConfigMap }) || isOrdered(ctx, a, objects) || isProtectable(ctx, a.Scope))
}

// anchor keeps the objects from a foreground deletion, and reports whether the anchor has yet to be created.
func anchor(ctx context.Context, a *Attempt, objects []apply.Object) (isMissing bool, err error) {
	s := a.Scope
	defer protectReferences(ctx, s, objects)
	if !s.settings.RecordFinalizer || s.settings.WithoutRecord || s.ID().Owner == nil {
		return false, nil
	}
	if s.ID().Namespace == "" {
		references := ownership.OnlyAtCreation
		if isOrdered(ctx, a, objects) {
			references = ownership.Never
		}
		for i := range objects {
			objects[i].Policy.References = references
		}
		return false, nil
	}
	if !needsAnchor(ctx, a, objects) {
		return false, nil
	}
	c := anchorOf(s)
	live, err := c.read(ctx, apiclient.Labelled)
	for i := 0; live != nil && !live.Terminating() && i < len(objects); i++ {
		objects[i].Policy.Anchor = live.UID()
	}
	return live == nil && !c.isRefused() && !s.settings.ForTeardown && runstate.MayWrite(ctx), err
}

// createAnchor comes after the record, by which a crash still leads to its removal.
func createAnchor(ctx context.Context, s *Scope) error {
	s.anchoring.Lock()
	defer s.anchoring.Unlock()
	c := anchorOf(s)
	if live, err := c.read(ctx, apiclient.Labelled); live != nil || err != nil {
		return err
	}
	return c.create(ctx)
}

// EnsureWitness is for an owner that is known not to be deleted.
func EnsureWitness(ctx context.Context, s *Scope) error {
	if !needsWitness(s) || s.invalid != nil || s.ID().Owner == nil {
		return nil
	}
	c := witnessOf(s)
	return apiclient.RetryOnConflict(func() error {
		live, err := c.read(ctx, apiclient.Labelled)
		switch {
		case err != nil:
			return err
		case live == nil:
			return c.create(ctx, *s.ID().Owner)
		case !s.ID().IsControlling(live):
			_, err = apiclient.Edit(ctx, s.Cluster().Writer, c.ref, live, func(u *unstructured.Unstructured) {
				u.SetOwnerReferences([]metav1.OwnerReference{*s.ID().Owner})
			})
		}
		return c.unlessRefused(err)
	})
}

// RemoveAnchor ends a teardown, and leaves to the garbage collector what still refers to the anchor. With orphan, that stays.
func RemoveAnchor(ctx context.Context, s *Scope, orphan bool) error {
	if !mayHaveCompanions(s) || s.invalid != nil || !runstate.MayWrite(ctx) {
		return nil
	}
	return apiclient.RetryOnConflict(func() error { return anchorOf(s).delete(ctx, orphan) })
}

// RemoveWitness is for an owner that is gone. Until then, a teardown that starts over needs the witness.
func RemoveWitness(ctx context.Context, s *Scope) error {
	if !needsWitness(s) || s.invalid != nil {
		return nil
	}
	return apiclient.RetryOnConflict(func() error { return witnessOf(s).delete(ctx, false) })
}

// prepareAnchored creates the anchor, and prepares the objects again.
func prepareAnchored(ctx context.Context, a *Attempt, objects []apply.Object) (apply.Batch, error) {
	err := createAnchor(ctx, a.Scope)
	if err == nil {
		_, err = anchor(ctx, a, objects)
	}
	if err != nil {
		return nil, err
	}
	return a.Applier().Prepare(ctx, objects)
}

// WentWithDependants reports whether the scope's owner is gone, and is known not to have been deleted with --cascade=orphan.
func WentWithDependants(ctx context.Context, s *Scope) (bool, error) {
	if s.ID().Owner != nil || !mayHaveCompanions(s) {
		return false, nil
	}
	if needsWitness(s) {
		witness, err := witnessOf(s).read(ctx, apiclient.Confirmed)
		return !s.ID().IsOrphan(witness), err
	}
	live, err := s.reader.Get(ctx, s.record.Config().Ref(), apiclient.Labelled)
	return live != nil && !s.ID().IsOrphan(live), err
}
