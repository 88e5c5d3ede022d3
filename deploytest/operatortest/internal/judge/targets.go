package judge

import (
	"net/url"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

const ownerAnnotation = "deploykit.io/owner"

// Target names a target. The zero value stands for the owner's own scope.
type Target struct{ Name, Namespace string }

// Mark is what an object's annotation says about the scope that has the object.
type Mark struct {
	Target Target
	// Owner is the owner's name. It is empty for an object without the annotation.
	Owner string
}

// MarkOf reads <operator>[@<target>,<namespace>,<hub>]/<group>/<kind>/<owner namespace>/<owner name>/<scope name>.
func MarkOf(o *witness.Object) (mark Mark) {
	parts := strings.SplitN(o.GetAnnotations()[ownerAnnotation], "/", 6)
	if len(parts) != 6 {
		return Mark{}
	}
	mark.Owner = parts[4]
	_, target, _ := strings.Cut(parts[0], "@")
	if place := strings.Split(target, ","); len(place) == 3 {
		mark.Target.Name, _ = url.QueryUnescape(place[0]) // A name that is not valid matches no target.
		mark.Target.Namespace = place[1]
	}
	return mark
}

// IsHandedOver reports whether an object is on a target that a migration's destination continues.
func (op *Operator) IsHandedOver(o *witness.Object, world witness.World) bool {
	if mark := MarkOf(o); mark.Owner != "" {
		return slices.Contains(op.HandedOver, mark.Target)
	}
	if owners := ownersOf(o, world); len(owners) > 0 {
		return op.IsHandedOver(owners[0], world)
	}
	return o.GetNamespace() != op.Owner.Namespace && slices.ContainsFunc(op.HandedOver, func(t Target) bool { return t.Namespace == o.GetNamespace() })
}

// LostInHandOver returns the objects of a spec that a migration has deleted on such a target.
func (op *Operator) LostInHandOver(spec int, before, after witness.World) (findings []Finding) {
	for _, o := range before.Sorted() {
		isWanted := op.Installs[spec].Objects[op.steadyKey(o)] != nil && !IsRun(o) && !o.IsDeleted()
		if now := after[o.Key()]; isWanted && op.IsHandedOver(o, before) && (now == nil || now.GetUID() != o.GetUID()) {
			findings = append(findings, find(DataStays, o.Key(), "was deleted during a migration, although the destination continues its target"))
		}
	}
	return findings
}
