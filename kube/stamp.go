package kube

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/watch"
)

// These are stored in clusters, so they must never change.
const (
	// operatorLabel selects our objects for the watches.
	operatorLabel = "deploykit.io/operator"
	// ownerAnnotation and componentAnnotation are the stamp on an object that has one owner.
	ownerAnnotation     = "deploykit.io/owner"
	componentAnnotation = "deploykit.io/component"
	// digestAnnotation identifies the content applied last, and so shows when a field was dropped from it.
	digestAnnotation = "deploykit.io/digest"
	// holderPrefix and a holder's id are its stamp on a shared object. The value is the digest that it wants.
	holderPrefix = "holder.deploykit.io/"
	// adoptedAnnotation marks a shared object that others may rely on, so that it outlives its holders.
	adoptedAnnotation = "deploykit.io/adopted"
	// injectionPrefix and a holder's id name the list of its additions to someone else's workload.
	injectionPrefix = "injection.deploykit.io/"
	managerPrefix   = "deploykit:"
)

func isStampAnnotation(name string) bool {
	return name == ownerAnnotation || name == componentAnnotation || name == digestAnnotation ||
		name == adoptedAnnotation || strings.HasPrefix(name, holderPrefix)
}

// manager is the field manager for all that has one owner.
func (s *Scope) manager() string { return managerPrefix + s.key.operator }

// ID identifies this component of this scope, for good. It is valid in a label or annotation name.
func (h *Handle) ID() string { return names.Digest(h.scope.stamp, h.component.definition.Name)[:16] }

// holderManager is the field manager for what this component shares with others.
func (h *Handle) holderManager() string { return h.scope.manager() + ":" + h.ID() }

// holds reports whether the component is among the holders of a shared object.
func (h *Handle) holds(live *watch.Snapshot) bool {
	return live.Annotation(ownerAnnotation) == "" && live.Annotation(holderPrefix+h.ID()) != ""
}

// otherHolders returns the digests that the other holders of a shared object want.
func (h *Handle) otherHolders(live *watch.Snapshot) []string {
	var digests []string
	own := holderPrefix + h.ID()
	for name, digest := range live.GetAnnotations() {
		if strings.HasPrefix(name, holderPrefix) && name != own {
			digests = append(digests, digest)
		}
	}
	return digests
}

func (h *Handle) isOurs(live *watch.Snapshot) bool {
	return live.Annotation(ownerAnnotation) == h.scope.stamp || h.holds(live)
}

// checkOwnership returns an error unless the component may write live under policy.
// It reports whether doing so is an adoption.
func (h *Handle) checkOwnership(live *watch.Snapshot, policy Policy) (adopting bool, err error) {
	owner := live.Annotation(ownerAnnotation)
	if owner == h.scope.stamp {
		return false, nil
	}
	unshared := owner == "" && len(h.otherHolders(live)) == 0
	sameOperator := h.holds(live) || live.Label(operatorLabel) == h.scope.key.operator && live.Annotation(digestAnnotation) != ""
	if owner == "" && (policy.Shared && sameOperator || h.holds(live) && unshared) {
		return false, nil
	}

	controller := h.scope.otherController(live)
	switch {
	case policy.Adopt == AdoptAlways:
		return true, nil
	case owner != "":
		return false, fmt.Errorf("%w: it belongs to %s", component.ErrNotOurs, strings.TrimSuffix(owner, "/"))
	case !unshared:
		return false, fmt.Errorf("%w: other owners share it", component.ErrNotOurs)
	case policy.Adopt != AdoptUnowned && len(policy.AdoptFrom) == 0:
		return false, fmt.Errorf("%w: it exists already, and the policy does not adopt it", component.ErrNotOurs)
	case controller != nil && (!policy.Shared || !h.scope.isOwnerKind(*controller)):
		return false, fmt.Errorf("%w: %s %s controls it", component.ErrNotOurs, controller.Kind, controller.Name)
	default:
		return true, nil
	}
}

// otherController returns obj's controller, unless that is the scope's owner or an earlier one of its name.
func (s *Scope) otherController(obj metav1.Object) *metav1.OwnerReference {
	controller := metav1.GetControllerOfNoCopy(obj)
	if controller == nil || s.isOwnerKind(*controller) && controller.Name == s.key.Name {
		return nil
	}
	return controller
}

func (s *Scope) isOwnerKind(reference metav1.OwnerReference) bool {
	return schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind() == s.key.owner
}

// referenceFor returns the owner reference that is valid for an object, or nil.
func (s *Scope) referenceFor(ref watch.Ref) *metav1.OwnerReference {
	if s.key.Namespace != "" && s.key.Namespace != ref.Namespace {
		return nil
	}
	return s.ownerReference
}
