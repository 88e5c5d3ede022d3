package guard

import (
	"context"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/stored"
)

// Data refuses, with a [gate.KeptError], a deletion that would lose data without the author having asked for that.
type Data struct{ Survey *Survey }

// verdict is what can be said about a deletion without a request.
type verdict int

const (
	mayGo verdict = iota
	stays
	// dependsOnDependants lets the object go unless the garbage collector would delete data with it.
	dependsOnDependants
)

// judge goes by the object's mark where only the record asks, since a tenant can edit the record.
func judge(w gate.Write) verdict {
	kind, mark := w.Ref.GroupKind(), w.Live.Annotation(stored.KeepAnnotation)
	switch {
	case w.WithData, w.Orphan:
		return mayGo
	case w.Recorded && mark == stored.KeepNever:
		return mayGo
	case w.Recorded && mark == stored.KeepAlways, w.Removal != 0 && w.Removal != gate.Requested && mark == stored.KeepNeeded:
		return stays
	case w.Recorded && object.HoldsData(kind):
		// Format version 1 has no mark, but it gave an owner reference only to data that was to go.
		if slices.ContainsFunc(w.Live.Unstructured().GetOwnerReferences(), w.Identity.IsOwner) {
			return mayGo
		}
		return stays
	case kind == object.Pod:
		return mayGo // A pod owns only its ephemeral volumes, which go with every restart.
	case kind == object.StatefulSet && asksToDeleteClaims(w.Live):
		return mayGo
	case w.Ref.Namespace == "" && object.IsBuiltIn(kind.Group):
		return mayGo
	default:
		return dependsOnDependants
	}
}

// asksToDeleteClaims reports whether a StatefulSet was applied with that policy. Someone else's edit does not count.
func asksToDeleteClaims(set *object.Live) bool {
	const policy, field = "persistentVolumeClaimRetentionPolicy", "whenDeleted"
	return object.MapAt(set.Content(), "spec", policy)[field] == "Delete" &&
		(len(set.Managers()) == 0 || set.Managers().Fields(ownership.IsEngine).Has(fieldpath.MakePathOrDie("spec", policy, field)))
}

// Admit implements [gate.Gate].
func (g Data) Admit(ctx context.Context, w gate.Write) error {
	if w.Action != component.Deleted {
		return nil
	}
	switch judge(w) {
	case stays:
		return gate.Kept("the object is to be kept: set Policy.Keep to KeepNever to delete it")
	case dependsOnDependants:
		return g.checkDependants(ctx, w)
	default:
		return nil
	}
}

// Stays reports whether [Data] refuses a deletion whatever depends on the object.
func Stays(w gate.Write) bool { return judge(w) == stays }
