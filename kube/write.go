package kube

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

var replicasPath = fieldpath.MakePathOrDie("spec", "replicas")

// write makes one object as desired.
func (h *Handle) write(ctx context.Context, w *write) error {
	for name, value := range w.desired.Signals {
		setMetadata(w.body, "annotations", name, value)
	}
	var claim fields.Managers
	if w.live != nil {
		if w.live.Terminating() {
			return beingDeleted(w.ref, w.live)
		}
		if err := h.agree(ctx, w); err != nil {
			return err
		}
		var err error
		if claim, err = h.claimFor(w); err != nil {
			return err
		}
		w.handOverReplicas(claim)
	}
	if h.planning {
		return h.planWrite(ctx, w, claim != nil)
	}

	live, err := h.scope.setManagers(ctx, w.ref, w.live, claim)
	if err != nil {
		return err
	}
	reply, err := h.scope.apply(ctx, w.ref, live, w.body.Object, client.FieldOwner(w.manager), client.ForceOwnership)
	if onlyImmutable(err) {
		reply, err = h.replace(ctx, w, live, err)
	}
	if err != nil {
		return err
	}
	// Whatever a webhook has made of it, the same write would have the same result.
	reply.Verify(w.fingerprint)
	h.pin(w.ref, reply)
	return nil
}

// agree returns an error unless the other holders of a shared object accept the content. A holder that
// wants new content says so in its stamp, and the content changes when the last of them has.
func (h *Handle) agree(ctx context.Context, w *write) error {
	if !w.desired.Policy.Shared || w.live.Annotation(digestAnnotation) == w.digest ||
		!slices.ContainsFunc(h.otherHolders(w.live), func(digest string) bool { return digest != w.digest }) {
		return nil
	}
	if h.holds(w.live) && !h.planning {
		propose := func(u *unstructured.Unstructured) { setMetadata(u, "annotations", holderPrefix+h.ID(), w.digest) }
		if _, err := h.scope.edit(ctx, w.ref, w.live, propose); err != nil {
			return err
		}
	}
	return ErrDisagreement
}

// claimFor returns the managedFields under which the apply also removes what is in its way, or nil if the
// present ones will do.
func (h *Handle) claimFor(w *write) (fields.Managers, error) {
	if h.hidesManagers(w.live) {
		return nil, nil
	}
	predecessors := fields.Named(w.desired.predecessors()...)
	// An object that changes hands, or between shared and not, was applied under another of our managers.
	sole, holder := fields.AppliedBy(managerPrefix+w.live.Label(operatorLabel)), fields.AppliedBy(h.holderManager())
	inherit := func(e metav1.ManagedFieldsEntry) bool {
		return e.Manager != w.manager && (predecessors(e) || sole(e) || holder(e))
	}

	inTheWay := h.strayReferences(w)
	if hasKnownLists(w.ref.GroupKind()) {
		inTheWay = inTheWay.Union(fields.Obstacles(w.live.Object, w.body.Object))
	}
	managers, ours := w.live.Managers, fields.AppliedBy(w.manager)
	if !inTheWay.Empty() {
		onlyOurs := managers.Fields(ours).Difference(managers.Without(ours).Fields(fields.Anyone))
		inTheWay = inTheWay.Difference(onlyOurs)
	}
	if inTheWay.Empty() && !slices.ContainsFunc(managers, inherit) {
		return nil, nil
	}
	return managers.Claim(w.manager, w.ref.GroupVersion().String(), inherit, inTheWay)
}

// strayReferences returns the references to our owner that we did not ask for, through which the garbage
// collector would delete a kept or shared object.
func (h *Handle) strayReferences(w *write) *fieldpath.Set {
	stray := fieldpath.NewSet()
	for _, reference := range w.live.GetOwnerReferences() {
		wanted := slices.ContainsFunc(w.body.GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.UID == reference.UID })
		if !wanted && h.scope.isOwnerKind(reference) && (w.desired.Policy.Shared || reference.Name == h.scope.key.Name) {
			stray.Insert(fieldpath.MakePathOrDie("metadata", "ownerReferences", fieldpath.KeyByFields("uid", string(reference.UID))))
		}
	}
	return stray
}

// handOverReplicas goes on sending replicas until someone else sets it. Dropping it would reset it to one.
func (w *write) handOverReplicas(claim fields.Managers) {
	current, isSet, _ := unstructured.NestedFieldNoCopy(w.live.Object, "spec", "replicas")
	if wanted, _, _ := unstructured.NestedFieldNoCopy(w.body.Object, "spec", "replicas"); wanted != nil || !isSet {
		return
	}
	if claim == nil {
		claim = w.live.Managers
	}
	if claim.Fields(fields.AppliedBy(w.manager)).Has(replicasPath) {
		_ = unstructured.SetNestedField(w.body.Object, current, "spec", "replicas") // A spec that is no map is the server's to refuse.
	}
}

// replace deletes and re-creates an object whose change was refused as immutable, if the policy allows it.
func (h *Handle) replace(ctx context.Context, w *write, live *watch.Snapshot, refusal error) (*watch.Snapshot, error) {
	if err := h.checkReplaceable(ctx, w, refusal); err != nil {
		return nil, err
	}
	left, err := h.scope.delete(ctx, w.ref, live)
	if err != nil {
		return nil, err
	}
	if left != nil {
		return nil, beingDeleted(w.ref, left)
	}
	return h.scope.apply(ctx, w.ref, nil, w.body.Object, client.FieldOwner(w.manager), client.ForceOwnership)
}

func (h *Handle) checkReplaceable(ctx context.Context, w *write, refusal error) error {
	if !w.desired.Policy.Replace || w.desired.kept(w.ref.GroupKind()) {
		return refusal
	}
	// The server checks for the name last, after validation, admission and RBAC escalation.
	err := h.scope.cluster.client.Create(ctx, w.body.DeepCopy(), client.DryRunAll)
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("left as it is, since its replacement would be refused: %w", h.scope.explain(err))
	}
	return nil
}

func beingDeleted(ref watch.Ref, live *watch.Snapshot) error {
	message := ref.String() + " is being deleted"
	if live != nil && len(live.GetFinalizers()) > 0 {
		message += fmt.Sprintf(", and waits for the finalizers %v", live.GetFinalizers())
	}
	return component.Pending("Terminating", message)
}
