// Package recreate deletes an object without its dependants, and creates it again with a change.
package recreate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

const creatorSuffix = "/recreate"

const savedNote stored.Note[*unstructured.Unstructured] = stored.RecreationNote

var statefulSet = appsv1.SchemeGroupVersion.WithKind("StatefulSet")

// Begin saves a changed copy of live, deletes the object, and goes on as far as it can.
func Begin(ctx context.Context, a *scope.Attempt, obj client.Object, change func(*unstructured.Unstructured)) error {
	ref, live, err := hooks.Get(ctx, a, obj)
	switch {
	case err != nil:
		return err
	case live == nil || !a.Identity.Owns(live) || ref.GroupKind() == object.Secret || object.HoldsData(ref.GroupKind()):
		return ref.Wrap(component.Terminal(errors.New("only an object of the component's own that holds no data can be recreated")))
	case live.Terminating():
		return object.AwaitDeletion(ref, live)
	}
	next := live.DeepCopy()
	change(next)
	next.SetManagedFields(live.Managers())
	delete(next.Object, "status")
	if isWorkload(ref) && !object.SelectsPodsOf(next.Object, live.Content()) {
		return ref.Wrap(component.Terminal(errors.New("the new selector would leave the running pods without an owner: use Policy.Replace, which deletes them")))
	}
	if err := a.Scope.Cluster().DryRunner.DryRunCreate(ctx, asNew(next)); err != nil {
		return ref.Wrap(fmt.Errorf("%w; the object is left as it is", err))
	}
	if _, err := a.Writer.Admit(ctx, gate.Write{Action: component.Created, Ref: ref, Body: asNew(next).Object}); err != nil {
		return ref.Wrap(err)
	}
	writer, err := a.Writer.Admit(ctx, gate.Write{Action: component.Deleted, Ref: ref, Live: live, Successor: next.Object, Orphan: true})
	if err == nil {
		err = save(ctx, a, next)
	}
	if err == nil {
		live, err = writer.Delete(ctx, apiclient.DeleteRequest{Ref: ref, Live: live, Orphan: true})
	}
	if err == nil {
		err = finish(ctx, a, ref, live, next)
	}
	return ref.Wrap(err)
}

// save sets the note first, since only the note leads to the revision.
func save(ctx context.Context, a *scope.Attempt, next *unstructured.Unstructured) error {
	kept, needsRevision := revisionIn(a, next.GetNamespace()), isWorkload(refOf(next)) && !a.IsDryRun()
	text, err := savedNote.Encode(nameOf(next))
	if err == nil && needsRevision {
		err = kept.check(ctx, next)
	}
	if err == nil {
		err = hooks.SetNote(ctx, a, stored.RecreationNote, text)
	}
	if err == nil && needsRevision {
		err = kept.save(ctx, next)
	}
	if err == nil && !a.IsDryRun() {
		a.Scope.Cluster().Recreations.Store(a.Identity.ID(), next)
	}
	return err
}

// nameOf returns all that the note says. The record is a ConfigMap, and the object's content may be secret.
func nameOf(saved *unstructured.Unstructured) *unstructured.Unstructured {
	u := refOf(saved).Empty()
	for name, value := range saved.GetAnnotations() {
		if name == stored.OwnerAnnotation || strings.HasPrefix(name, stored.CoOwnerAnnotationPrefix) {
			object.SetAnnotation(u, name, value)
		}
	}
	return u
}

// forOwner returns the object to create. It refers to no owner that is leaving, since the garbage collector has
// already orphaned that owner's dependants, and would delete a new one.
func forOwner(ctx context.Context, a *scope.Attempt, saved *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	u := asNew(saved)
	if !slices.ContainsFunc(u.GetOwnerReferences(), a.Identity.Collects) {
		return u, nil
	}
	state, err := scope.AskAboutOwner(ctx, a.Scope)
	isCurrent := func(r metav1.OwnerReference) bool { return a.Identity.Owner != nil && r.UID == a.Identity.Owner.UID }
	if state != ownership.OwnerLives || !slices.ContainsFunc(u.GetOwnerReferences(), isCurrent) {
		u.SetOwnerReferences(slices.DeleteFunc(u.GetOwnerReferences(), a.Identity.Collects))
	}
	return u, err
}

func asNew(saved *unstructured.Unstructured) *unstructured.Unstructured {
	u := saved.DeepCopy()
	fields.DropServerFields(u.Object)
	return u
}

// Resume comes before each verb. Without the object, nothing would remove its orphaned dependants.
func Resume(ctx context.Context, a *scope.Attempt) error {
	note, err := a.Entry().Note(ctx, stored.RecreationNote)
	if err != nil || note == "" {
		return err
	}
	saved, isTrusted, err := bestCopy(ctx, a, note)
	if err != nil {
		return err
	} else if saved == nil {
		return dropNote(ctx, a)
	}
	ref := refOf(saved)
	live, err := a.Session.Get(ctx, ref, apiclient.Confirmed)
	if err == nil && live == nil && !isTrusted {
		saved, err = confirmByPods(ctx, a, saved)
	}
	switch {
	case err != nil:
		return ref.Wrap(err)
	case saved == nil, live != nil && !a.Identity.Owns(live):
		return end(ctx, a, ref)
	default:
		return ref.Wrap(finish(ctx, a, ref, live, saved))
	}
}

// bestCopy prefers the copies that a tenant cannot have written to that in the note. It returns nil if the note is
// about no object that the component may have recreated.
func bestCopy(ctx context.Context, a *scope.Attempt, note string) (saved *unstructured.Unstructured, isTrusted bool, err error) {
	own, _ := a.Scope.Cluster().Recreations.Load(a.Identity.ID())
	if saved, isOwn := own.(*unstructured.Unstructured); isOwn {
		return saved, true, nil
	}
	if saved, err = savedNote.Decode(note); err != nil || saved == nil || !mayHaveRecreated(a, saved) {
		return nil, false, err
	}
	if ref := refOf(saved); isWorkload(ref) {
		if kept, err := revisionIn(a, ref.Namespace).load(ctx); err != nil || kept != nil && mayHaveRecreated(a, kept) {
			return kept, true, err
		}
	}
	return saved, false, nil
}

func refOf(u *unstructured.Unstructured) object.Ref {
	return object.Ref{GroupVersionKind: u.GroupVersionKind(), NamespacedName: client.ObjectKeyFromObject(u)}
}

// mayHaveRecreated keeps a note from making the operator so much as read someone else's object.
func mayHaveRecreated(a *scope.Attempt, saved *unstructured.Unstructured) bool {
	ref, namespace := refOf(saved), a.Identity.Namespace
	return a.Identity.Owns(object.NewLive(saved.DeepCopy())) && (a.Component != nil && a.Component.Objects().Has(ref.ID()) ||
		isWorkload(ref) && ref.Namespace != "" && (namespace == "" || ref.Namespace == namespace))
}

// confirmByPods returns nil unless orphaned pods show that the note's copy is genuine. Only format version 1 has a copy there, and no other.
func confirmByPods(ctx context.Context, a *scope.Attempt, saved *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	set := &appsv1.StatefulSet{}
	if selector, err := object.Selector(saved.Object); err != nil || selector == nil || saved.GroupVersionKind() != statefulSet || object.Decode(saved.Object, set) != nil {
		return nil, nil
	}
	orphans, err := readiness.Pods(ctx, &a.Session, object.NewLive(saved.DeepCopy()), 0)
	confirmed := Confirmed(set, orphans, a.Identity.Owner)
	if err != nil || confirmed == nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(confirmed)
	delete(content, "status")
	return &unstructured.Unstructured{Object: content}, err
}

// finish goes on from whatever live shows. If the predecessor has not been deleted, it drops the copy, which may be stale.
func finish(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live, saved *unstructured.Unstructured) error {
	if live != nil && live.Terminating() {
		return object.AwaitDeletion(ref, live)
	}
	if live == nil {
		body, err := forOwner(ctx, a, saved)
		if err != nil {
			return err
		}
		live, err = a.Writer.Apply(ctx, apiclient.ApplyRequest{Ref: ref, Body: body.Object, Manager: creator(a), Create: true})
		if err != nil && !apiclient.IsNamespaceGone(err) {
			return err
		}
	}
	// A create gives all fields to its manager.
	if managers := saved.GetManagedFields(); live != nil && len(managers) > 0 && slices.ContainsFunc(live.Managers(), fields.Named(creator(a))) {
		if _, err := apiclient.SetManagers(ctx, &a.Writer, ref, live, managers); err != nil {
			return err
		}
	}
	if live != nil && !a.IsDryRun() {
		if err := awaitAdoption(ctx, &a.Session, ref, live); err != nil {
			return err
		}
	}
	return end(ctx, a, ref)
}

func creator(a *scope.Attempt) string { return ownership.Manager(a.Identity.Operator) + creatorSuffix }

func end(ctx context.Context, a *scope.Attempt, ref object.Ref) error {
	if isWorkload(ref) && !a.IsDryRun() {
		if err := revisionIn(a, ref.Namespace).delete(ctx); err != nil {
			return err
		}
	}
	return dropNote(ctx, a)
}

func dropNote(ctx context.Context, a *scope.Attempt) error {
	err := a.Entry().SetNote(ctx, stored.RecreationNote, "")
	if err == nil && !a.IsDryRun() {
		a.Scope.Cluster().Recreations.Delete(a.Identity.ID())
	}
	return err
}
