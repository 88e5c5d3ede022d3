package ownership

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Policy is the part of a component's policy that concerns ownership.
type Policy struct {
	// AdoptUnowned takes an object that has no other scope or controller, and AdoptAlways any object.
	AdoptUnowned, AdoptAlways bool
	Shared                    bool
	// Keep says that the object outlives its owner, and so gets no owner reference.
	Keep bool
	// WithData says that deleting the object may delete data.
	WithData bool
	// BeforeDelete is the value of [stored.BeforeDeleteAnnotation], or empty.
	BeforeDelete string
	// Anchor is the UID of the scope's anchor, if the object is to refer to that.
	Anchor     types.UID
	References References
}

// Owns reports whether live belongs to the component's scope, or has the component among its co-owners.
func (id Identity) Owns(live *object.Live) bool {
	return live.Annotation(stored.OwnerAnnotation) == id.Key || id.CoOwns(live)
}

// CoOwns reports whether the component is among the co-owners of a shared object.
func (id Identity) CoOwns(live *object.Live) bool {
	return live.Annotation(stored.OwnerAnnotation) == "" && live.Annotation(stored.CoOwnerAnnotationPrefix+id.ID()) != ""
}

// OtherCoOwners returns the digests that the other co-owners of a shared object want, by their IDs.
func (id Identity) OtherCoOwners(live *object.Live) map[string]string {
	digests := maps.Collect(live.Marks(stored.CoOwnerAnnotationPrefix))
	delete(digests, id.ID())
	return digests
}

// CoOwnerManagers chooses the field managers of a shared object's co-owners.
func (id Identity) CoOwnerManagers(live *object.Live) fields.Filter {
	prefix := Manager(id.Operator) + ":"
	return func(entry metav1.ManagedFieldsEntry) bool {
		other, isEngine := strings.CutPrefix(entry.Manager, prefix)
		return isEngine && live.Annotation(stored.CoOwnerAnnotationPrefix+other) != ""
	}
}

// Peers knows about the other components that have marked an object.
type Peers interface {
	// IsGone is true only if the component with that ID is known to want nothing any more.
	IsGone(ctx context.Context, componentID string) bool
	// Predecessors returns the IDs of the components that have left the scope, but are not pruned yet.
	Predecessors(context.Context) []string
}

// CanApply returns [component.ErrNotOurs] unless the component may write live under policy.
// It reports whether doing so is an adoption.
func CanApply(id Identity, live *object.Live, policy Policy) (adopt bool, err error) {
	owner := live.Annotation(stored.OwnerAnnotation)
	if owner == id.Key {
		return false, nil
	}
	unshared := owner == "" && len(id.OtherCoOwners(live)) == 0
	sameOperator := id.CoOwns(live) || live.Label(stored.OperatorLabel) == id.Operator && live.Annotation(stored.DigestAnnotation) != ""
	if owner == "" && (policy.Shared && sameOperator || id.CoOwns(live) && unshared) {
		return false, nil
	}

	controller := id.OtherController(live.Unstructured())
	switch {
	case policy.AdoptAlways:
		return true, nil
	case owner != "":
		return false, fmt.Errorf("%w: the object belongs to %s; if that owner is gone, delete the object or set Policy.Adopt to AdoptAlways", component.ErrNotOurs, strings.TrimSuffix(owner, "/"))
	case !unshared:
		return false, fmt.Errorf("%w: other owners share the object: set Policy.Shared to join them", component.ErrNotOurs)
	case !policy.AdoptUnowned:
		return false, fmt.Errorf("%w: the object exists already, and the policy does not adopt it: set Policy.Adopt to take it over", component.ErrNotOurs)
	case controller != nil && (!policy.Shared || !id.IsOwnerKind(*controller)):
		return false, fmt.Errorf("%w: %s %s controls the object: set Policy.Adopt to AdoptAlways to take it over", component.ErrNotOurs, controller.Kind, controller.Name)
	default:
		return true, nil
	}
}

// Collected reports whether an object in a namespace is to be garbage collected with the owner.
func (id Identity) Collected(namespace string, policy Policy) bool {
	return id.OwnerReference(namespace) != nil && !policy.Shared && !policy.Keep
}

// Marks is what [Mark] needs to know about a write.
type Marks struct {
	Policy Policy
	Digest string
	// Live is nil if the object is absent.
	Live *object.Live
	// Adopt is the result of [CanApply].
	Adopt bool
	// PreviousManagers is the value of [stored.PreviousManagersAnnotation].
	PreviousManagers []string
}

// Mark adds the ownership label, annotations and owner reference to body, and returns the field manager to apply it with.
func Mark(id Identity, body *unstructured.Unstructured, m Marks) (manager string) {
	id.Label(body, m.Policy.Shared)
	object.SetAnnotation(body, stored.DigestAnnotation, m.Digest)
	markRemoval(id, body, m)
	if m.Policy.Shared {
		object.SetAnnotation(body, stored.CoOwnerAnnotationPrefix+id.ID(), m.Digest)
		if m.Adopt || m.Live != nil && m.Live.Annotation(stored.AdoptedAnnotation) != "" {
			object.SetAnnotation(body, stored.AdoptedAnnotation, "true")
		}
		return id.CoOwnerManager()
	}
	object.SetAnnotation(body, stored.OwnerAnnotation, id.Key)
	object.SetAnnotation(body, stored.ComponentAnnotation, id.Component)
	if len(m.PreviousManagers) > 0 {
		object.SetAnnotation(body, stored.PreviousManagersAnnotation, strings.Join(m.PreviousManagers, ","))
	}
	// An object can have only one controller.
	if id.Collected(body.GetNamespace(), m.Policy) && metav1.GetControllerOf(body) == nil && (m.Live == nil || id.OtherController(m.Live.Unstructured()) == nil) {
		referToOwner(id, body, m)
	}
	return Manager(id.Operator)
}

// Release takes the component off the co-owners in u, a copy of live. Its fields pass to another co-owner,
// from which its apply may have taken those that the server or a webhook rewrites.
func Release(id Identity, u *unstructured.Unstructured, live *object.Live) error {
	Unmark(id, u, live, stored.CoOwnerAnnotationPrefix)
	others := slices.Sorted(maps.Keys(id.OtherCoOwners(live)))
	if len(others) == 0 || len(live.Managers()) == 0 {
		return nil
	}
	managers, err := live.Managers().TakeOver(Manager(id.Operator)+":"+others[0], u.GetAPIVersion(), fields.Named(id.CoOwnerManager()), fieldpath.NewSet())
	u.SetManagedFields(managers)
	return err
}

// Unmark removes the component's annotation with that prefix, and its field manager, from u, a copy of live.
func Unmark(id Identity, u *unstructured.Unstructured, live *object.Live, annotationPrefix string) {
	object.RemoveAnnotation(u, annotationPrefix+id.ID())
	if rest := live.Managers().Without(fields.Named(id.CoOwnerManager())); len(rest) > 0 {
		u.SetManagedFields(rest)
	}
}
