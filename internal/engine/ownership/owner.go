package ownership

import (
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// OwnerState is what has become of the owner that a scope was made for. It completes "the owner ...".
type OwnerState string

// The states of an owner.
const (
	OwnerLives    OwnerState = "lives"
	OwnerDeleting OwnerState = "is being deleted"
	OwnerOrphans  OwnerState = "is being deleted with --cascade=orphan"
	OwnerGone     OwnerState = "is gone"
	OwnerReplaced OwnerState = "has been created again"
)

// Stale returns the error of work for an owner that the server no longer has as the caller has seen it.
func (s OwnerState) Stale() error {
	return errors.New("the owner " + string(s) + ": read it again, and make a new scope")
}

// OwnerRef names the owner, which the scope must have.
func (s *Scope) OwnerRef() object.Ref {
	return object.Ref{GroupVersionKind: schema.FromAPIVersionAndKind(s.Owner.APIVersion, s.Owner.Kind), NamespacedName: s.NamespacedName}
}

// StateOf compares an owner with the object that the server has under its name, which may be nil.
func StateOf(owner metav1.OwnerReference, current *object.Live) OwnerState {
	switch {
	case current == nil:
		return OwnerGone
	case current.UID() != owner.UID:
		return OwnerReplaced
	case !current.Terminating():
		return OwnerLives
	case slices.Contains(current.Unstructured().GetFinalizers(), metav1.FinalizerOrphanDependents):
		return OwnerOrphans
	default:
		return OwnerDeleting
	}
}

// controller is the UID of an object's controller. An idle reconcile needs it without decoding the object.
type controller types.UID

// IsControlling reports whether the scope's owner, and not an earlier one of its name, controls an object.
func (s *Scope) IsControlling(live *object.Live) bool {
	found := object.Derive(live, func() controller {
		return controller(ptr.Deref(metav1.GetControllerOfNoCopy(live.Head()), metav1.OwnerReference{}).UID)
	})
	return s.Owner != nil && types.UID(found) == s.Owner.UID
}

// IsOrphan reports whether an object exists, and refers to no owner of this name.
func (s *Scope) IsOrphan(live *object.Live) bool {
	return live != nil && !s.IsControlling(live) && !slices.ContainsFunc(live.Unstructured().GetOwnerReferences(), s.IsOwner)
}
