package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/recreate"
	"github.com/deploykit/deploykit/internal/fields"
)

const (
	// recreationNote holds the object that is being created again, with the UID and the managers of its predecessor.
	recreationNote  = "deploykit.io/recreating"
	recreatorSuffix = "/recreate"
)

var statefulSet = appsv1.SchemeGroupVersion.WithKind("StatefulSet")

// Recreate changes an immutable field of one of the component's objects, and leaves the object's dependants
// running. It deletes the object with orphan propagation, and creates it again as it was, with the fields of
// other managers too. Change gets that content.
//
// The record holds the content meanwhile, so it must not be secret. Any later verb finishes a recreation that
// has been interrupted. Since a tenant can edit the record, another process trusts that content only for a
// StatefulSet whose orphaned pods run its template. Otherwise the next Deploy creates the object as it is declared.
func (h *Handle) Recreate(ctx context.Context, obj client.Object, change func(*unstructured.Unstructured)) error {
	a := h.attempt
	ref, live, err := h.get(ctx, obj)
	switch {
	case err != nil:
		return err
	case live == nil || !a.id.Owns(live) || ref.GroupKind() == object.Secret || object.HoldsData(ref.GroupKind()):
		return ref.Wrap(component.Terminal(errors.New("only an object of the component's own that holds no data can be recreated")))
	case live.Terminating():
		return object.AwaitDeletion(ref, live)
	}
	next := live.DeepCopy()
	change(next)
	next.SetManagedFields(live.Managers())
	delete(next.Object, "status")
	if err := a.scope.cluster.dryRunner.DryRunCreate(ctx, asNew(next)); err != nil {
		return h.redact(ref.Wrap(fmt.Errorf("%w; the object is left as it is", err)))
	}
	if !a.isDryRun() {
		a.scope.cluster.recreations.Store(a.id.ID(), next)
	}
	saved, err := json.Marshal(next)
	if err == nil {
		err = h.SetNote(ctx, recreationNote, string(saved))
	}
	if err == nil {
		live, err = a.session.Delete(ctx, apiclient.DeleteRequest{Ref: ref, Live: live, Orphan: true})
	}
	if err == nil {
		err = a.recreate(ctx, ref, live, next)
	}
	return h.redact(ref.Wrap(err))
}

func asNew(saved *unstructured.Unstructured) *unstructured.Unstructured {
	u := saved.DeepCopy()
	fields.DropServerFields(u.Object)
	return u
}

// finishRecreation comes before each verb. Without the object, nothing would remove its orphaned dependants.
func (a *attempt) finishRecreation(ctx context.Context) error {
	e, err := a.entry(ctx)
	if err != nil {
		return err
	}
	return a.finishRecreationIn(ctx, e)
}

func (a *attempt) finishRecreationIn(ctx context.Context, e *record.Entry) error {
	if e.Notes[recreationNote] == "" {
		return nil
	}
	saved, isOwnCopy := &unstructured.Unstructured{}, false
	if own, found := a.scope.cluster.recreations.Load(a.id.ID()); found {
		saved, isOwnCopy = own.(*unstructured.Unstructured)
	} else if err := saved.UnmarshalJSON([]byte(e.Notes[recreationNote])); err != nil {
		return component.Terminal(fmt.Errorf("the record's note %s is damaged: %w", recreationNote, err))
	}
	ref := object.Ref{GroupVersionKind: saved.GroupVersionKind(), NamespacedName: client.ObjectKeyFromObject(saved)}
	if !isOwnCopy && !a.mayHaveRecreated(ref, saved) {
		return a.endRecreation(ctx)
	}
	live, err := a.session.Get(ctx, ref, apiclient.Confirmed)
	if err == nil && live == nil && !isOwnCopy {
		saved, err = a.confirmByPods(ctx, ref, saved)
	}
	switch {
	case err != nil:
		return ref.Wrap(err)
	case saved == nil, live != nil && !a.id.Owns(live):
		return a.endRecreation(ctx)
	default:
		return ref.Wrap(a.recreate(ctx, ref, live, saved))
	}
}

// mayHaveRecreated keeps a note from making the operator so much as read someone else's object.
func (a *attempt) mayHaveRecreated(ref object.Ref, saved *unstructured.Unstructured) bool {
	return a.id.Owns(object.NewLive(saved.DeepCopy())) && (a.component != nil && a.component.declares(ref.ID()) ||
		ref.GroupVersionKind == statefulSet && ref.Namespace != "" && (a.id.Namespace == "" || ref.Namespace == a.id.Namespace))
}

// confirmByPods returns nil unless orphaned pods show that the stored copy is genuine.
func (a *attempt) confirmByPods(ctx context.Context, ref object.Ref, saved *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	stored := &appsv1.StatefulSet{}
	if _, err := object.Selector(saved.Object); err != nil || ref.GroupVersionKind != statefulSet || object.Decode(saved.Object, stored) != nil {
		return nil, nil
	}
	pods, err := readiness.Pods(ctx, &a.session, object.NewLive(saved.DeepCopy()), 0)
	confirmed := recreate.Confirmed(stored, pods, a.id.Owner)
	if err != nil || confirmed == nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(confirmed)
	delete(content, "status")
	return &unstructured.Unstructured{Object: content}, err
}

func (a *attempt) endRecreation(ctx context.Context) error {
	err := a.updateEntry(ctx, func(e *record.Entry) { e.SetNote(recreationNote, "") })
	if err == nil && !a.isDryRun() {
		a.scope.cluster.recreations.Delete(a.id.ID())
	}
	return err
}

// recreate goes on from whatever live shows. If the predecessor has not been deleted, it drops the copy, which may be stale.
func (a *attempt) recreate(ctx context.Context, ref object.Ref, live *object.Live, saved *unstructured.Unstructured) (err error) {
	creator := ownership.Manager(a.id.Operator) + recreatorSuffix
	if live != nil && live.Terminating() {
		return object.AwaitDeletion(ref, live)
	}
	if live == nil {
		live, err = a.session.Apply(ctx, apiclient.ApplyRequest{Ref: ref, Body: asNew(saved).Object, Manager: creator, Create: true})
		if err != nil && !namespaceIsGone(err) {
			return err
		}
	}
	// A create gives all fields to its manager.
	if managers := saved.GetManagedFields(); live != nil && len(managers) > 0 && slices.ContainsFunc(live.Managers(), fields.Named(creator)) {
		if _, err := apiclient.SetManagers(ctx, &a.session, ref, live, managers); err != nil {
			return err
		}
	}
	return a.endRecreation(ctx)
}
