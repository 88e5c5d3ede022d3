package guard

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// AddsOwner reports whether a write gives an existing object a reference to the scope's owner. The garbage collector
// may have just taken that reference off, for a deletion with --cascade=orphan.
func AddsOwner(w gate.Write) bool {
	owner := w.Identity.Owner
	if owner == nil || w.Live == nil || w.Body == nil {
		return false
	}
	isOwner := func(r metav1.OwnerReference) bool { return r.UID == owner.UID }
	return slices.ContainsFunc((&unstructured.Unstructured{Object: w.Body}).GetOwnerReferences(), isOwner) &&
		!slices.ContainsFunc(w.Live.Unstructured().GetOwnerReferences(), isOwner)
}

// AdmitOwner refuses a creation, or a write for which [AddsOwner] is true, if the garbage collector would then delete
// the object.
func AdmitOwner(w gate.Write, state ownership.OwnerState) error {
	if state == ownership.OwnerLives || state == ownership.OwnerGone && w.Live != nil && !wasOrphaned(w) {
		return nil
	}
	return state.Stale()
}

func wasOrphaned(w gate.Write) bool {
	return w.Identity.Owns(w.Live) && !slices.ContainsFunc(w.Live.Unstructured().GetOwnerReferences(), w.Identity.IsOwner)
}
