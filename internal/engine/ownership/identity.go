// Package ownership says whose an object is, and marks it. Its functions are pure.
package ownership

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// IsMark reports whether an annotation is one of those that [Mark] sets.
func IsMark(annotation string) bool {
	return annotation == stored.OwnerAnnotation || annotation == stored.ComponentAnnotation || annotation == stored.DigestAnnotation ||
		annotation == stored.AdoptedAnnotation || annotation == stored.PreviousManagersAnnotation || slices.Contains(RemovalMarks[:], annotation) ||
		strings.HasPrefix(annotation, stored.CoOwnerAnnotationPrefix)
}

// ScopeKey identifies a scope across reconciles, processes and re-creations of its owner.
type ScopeKey struct {
	Operator string
	// OwnerKind is empty for a scope without an owner object.
	OwnerKind schema.GroupKind
	types.NamespacedName
	// ScopeName tells apart several scopes of one owner.
	ScopeName string
	// Target is zero for an owner's own scope.
	Target TargetKey
}

// TargetKey tells apart the targets of one scope.
type TargetKey struct {
	Name, Namespace string
	// Hub names the owner's cluster, if the target has a connection of its own.
	Hub string
}

// String returns the value of [stored.OwnerAnnotation].
func (k ScopeKey) String() string {
	operator := k.Operator
	if t := k.Target; t.Name != "" {
		operator += "@" + url.QueryEscape(t.Name) + "," + t.Namespace + "," + t.Hub
	}
	return strings.Join([]string{operator, k.OwnerKind.Group, k.OwnerKind.Kind, k.Namespace, k.Name, k.ScopeName}, "/")
}

// ParseScopeKey is the reverse of [ScopeKey.String].
func ParseScopeKey(text string) (key ScopeKey, ok bool) {
	parts := strings.SplitN(text, "/", 6)
	if len(parts) != 6 {
		return key, false
	}
	key.Operator, key.OwnerKind.Group, key.OwnerKind.Kind, key.Namespace, key.Name, key.ScopeName = parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]
	operator, target, hasTarget := strings.Cut(key.Operator, "@")
	if !hasTarget {
		return key, true
	}
	parts = strings.Split(target, ",")
	name, err := url.QueryUnescape(parts[0])
	if len(parts) != 3 || name == "" || err != nil {
		return ScopeKey{}, false
	}
	key.Operator, key.Target = operator, TargetKey{Name: name, Namespace: parts[1], Hub: parts[2]}
	return key, true
}

// Scope is a scope as objects know it.
type Scope struct {
	ScopeKey
	// Namespace is where objects without one go. It hides that of ScopeKey, the owner's, from which a target's may differ.
	Namespace string
	// Key is ScopeKey as a string.
	Key string
	// Owner is nil if objects get no owner reference.
	Owner *metav1.OwnerReference
	// Shard is empty unless the operator is sharded.
	Shard string
}

// NewScope returns the scope with that key.
func NewScope(key ScopeKey, owner *metav1.OwnerReference) *Scope {
	return &Scope{ScopeKey: key, Namespace: cmp.Or(key.Target.Namespace, key.Namespace), Key: key.String(), Owner: owner}
}

// Reference names one of the scope's objects for people.
func (s *Scope) Reference(ref object.Ref) component.Reference {
	reference := ref.Reference()
	reference.Target = s.Target.Name
	return reference
}

// Manager returns the field manager with which an operator writes all that is not shared.
func Manager(operator string) string { return object.ManagerPrefix + operator }

// IsEngine chooses the field managers of all operators that are built on deploykit.
func IsEngine(entry metav1.ManagedFieldsEntry) bool {
	return strings.HasPrefix(entry.Manager, object.ManagerPrefix)
}

// ShardOf returns the value of [stored.OwnerShardLabel] for one of the scope's objects, or "" if it gets none.
func (s *Scope) ShardOf(isShared bool) string {
	if s.Shard != "" && isShared {
		return stored.SharedShard
	}
	return s.Shard
}

// Label sets the labels by which the operator watches an object.
func (s *Scope) Label(u *unstructured.Unstructured, isShared bool) {
	object.SetLabel(u, stored.OperatorLabel, s.Operator)
	if shard := s.ShardOf(isShared); shard != "" {
		object.SetLabel(u, stored.OwnerShardLabel, shard)
	}
}

// OwnerReference returns the owner reference that is valid for an object in a namespace, or nil.
func (s *Scope) OwnerReference(namespace string) *metav1.OwnerReference {
	if s.Namespace != "" && s.Namespace != namespace {
		return nil
	}
	return s.Owner
}

// IsOwnerKind reports whether a reference is to an object of the owner's kind.
func (s *Scope) IsOwnerKind(reference metav1.OwnerReference) bool {
	return schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind() == s.OwnerKind
}

// IsOwner reports whether a reference is to the scope's owner, or to an earlier one of its name.
func (s *Scope) IsOwner(reference metav1.OwnerReference) bool {
	return s.Target.Hub == "" && s.IsOwnerKind(reference) && reference.Name == s.Name
}

// OtherController returns obj's controller, unless that is the scope's owner.
func (s *Scope) OtherController(obj metav1.Object) *metav1.OwnerReference {
	controller := metav1.GetControllerOfNoCopy(obj)
	if controller == nil || s.IsOwner(*controller) {
		return nil
	}
	return controller
}

// Identity is one component of a scope.
type Identity struct {
	*Scope
	Component string
}

// ID identifies the component for good. It is valid in a label or annotation name.
func (id Identity) ID() string { return ComponentID(id.Key, id.Component) }

// ComponentID returns the ID of a component in the scope with that key.
func ComponentID(scopeKey, component string) string { return names.Digest(scopeKey, component)[:16] }

// CoOwnerManager is the field manager for what the component shares with others, or injects.
func (id Identity) CoOwnerManager() string { return Manager(id.Operator) + ":" + id.ID() }

// LastWrite returns when an operator has last changed an object, by the server's clock, or zero.
func LastWrite(live *object.Live) (last time.Time) {
	for _, manager := range live.Managers() {
		if IsEngine(manager) && manager.Time != nil && manager.Time.After(last) {
			last = manager.Time.Time
		}
	}
	return last
}
