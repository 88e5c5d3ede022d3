package ownership

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has what an object carries for its removal: by pruning, and by the garbage collector.

// RemovalMarks are the annotations that say how an object may be removed. The record says so too, but a tenant can edit that.
var RemovalMarks = [...]string{stored.KeepAnnotation, stored.BeforeDeleteAnnotation}

// markRemoval overwrites a mark that no longer holds, so that a patch can do the same as an apply.
func markRemoval(id Identity, body *unstructured.Unstructured, m Marks) {
	var keep, beforeDelete string
	if m.Live != nil {
		keep, beforeDelete = m.Live.Annotation(stored.KeepAnnotation), m.Live.Annotation(stored.BeforeDeleteAnnotation)
	}
	wantedKeep, wantedBeforeDelete := m.Policy.keepMark(), cmp.Or(m.Policy.BeforeDelete, "{}")
	if m.Policy.Shared && m.Live != nil && len(id.OtherCoOwners(m.Live)) > 0 {
		// Co-owners must not undo each other's marks, so the most careful one decides.
		byCare := []string{stored.KeepNever, stored.KeepData, stored.KeepAlways}
		wantedKeep = byCare[max(slices.Index(byCare, wantedKeep), slices.Index(byCare, cmp.Or(keep, stored.KeepData)))]
		wantedBeforeDelete = cmp.Or(beforeDelete, wantedBeforeDelete)
	}
	isDue := m.Live == nil || m.Live.Annotation(stored.DigestAnnotation) != m.Digest || isWorthAWrite(id, body, m.Policy)
	if keep != "" || wantedKeep != stored.KeepData && isDue {
		object.SetAnnotation(body, stored.KeepAnnotation, wantedKeep)
	}
	if beforeDelete != "" || m.Policy.BeforeDelete != "" {
		object.SetAnnotation(body, stored.BeforeDeleteAnnotation, wantedBeforeDelete)
	}
}

// isWorthAWrite reports whether an object that is in place, but has no mark, is written just to get one. Data without a
// mark is kept anyway, and whoever can edit the record can also delete the ConfigMaps and Secrets beside it.
func isWorthAWrite(id Identity, body *unstructured.Unstructured, p Policy) bool {
	kind := body.GroupVersionKind().GroupKind()
	isBesideOwner := (kind == object.ConfigMap || kind == object.Secret) && body.GetNamespace() == id.Namespace
	return !isBesideOwner && (!p.Keep || !object.HoldsData(kind))
}

func (p Policy) keepMark() string {
	switch {
	case p.Keep:
		return stored.KeepAlways
	case p.WithData:
		return stored.KeepNever
	default:
		return stored.KeepData
	}
}

// References says when an object gets its owner reference. No anchor can stand for a cluster-scoped owner, so the
// objects that must outlast its foreground deletion have none.
type References int

// The values of [References]. Under OnlyAtCreation, a call from outside a node does not undo what the node has done.
// OnlyIfPresent is for an owner that is being deleted, whose references the garbage collector may have removed.
const (
	Always References = iota
	OnlyAtCreation
	Never
	OnlyIfPresent
)

// referToOwner lets the garbage collector delete the object when the owner is gone.
func referToOwner(id Identity, body *unstructured.Unstructured, m Marks) {
	var present []metav1.OwnerReference
	if m.Live != nil {
		present = m.Live.Unstructured().GetOwnerReferences()
	}
	if m.Policy.References == Never || m.Policy.References == OnlyAtCreation && m.Live != nil && !slices.ContainsFunc(present, id.IsOwner) {
		return
	}
	references := body.GetOwnerReferences()
	if m.Policy.References != OnlyIfPresent || m.Live != nil && id.IsControlling(m.Live) {
		references = append(references, *id.Owner)
	}
	if m.Policy.Anchor != "" {
		references = append(references, metav1.OwnerReference{APIVersion: "v1", Kind: object.ConfigMap.Kind, Name: id.AnchorName(), UID: m.Policy.Anchor})
	} else if at := slices.IndexFunc(present, id.IsAnchor); at >= 0 {
		references = append(references, present[at]) // A call from outside the graph must not undo what the node has done.
	}
	body.SetOwnerReferences(references)
}

// AnchorName names the ConfigMap that is a second owner of the scope's objects. In a foreground deletion the garbage
// collector deletes an owner's dependants at once, except those that have another owner.
func (s *Scope) AnchorName() string { return s.configMapName("anchor") }

// WitnessName names the ConfigMap that shows an orphaning deletion, if the record is in another namespace and cannot.
func (s *Scope) WitnessName() string { return s.configMapName("witness") }

func (s *Scope) configMapName(role string) string {
	return names.Unique("deploykit-"+role+"-"+s.Name, names.Digest(s.Key, role)[:12], validation.DNS1123LabelMaxLength)
}

// IsAnchor reports whether a reference is to the scope's anchor.
func (s *Scope) IsAnchor(reference metav1.OwnerReference) bool {
	return reference.Kind == object.ConfigMap.Kind && reference.Name == s.AnchorName()
}

// Collects reports whether a reference is one by which the object goes with the scope's owner.
func (s *Scope) Collects(reference metav1.OwnerReference) bool {
	return s.IsOwner(reference) || s.IsAnchor(reference)
}
