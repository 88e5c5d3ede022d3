package guard

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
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

// DependentData returns the kinds of data that may depend on an object of a kind.
func DependentData(kind schema.GroupKind) []schema.GroupVersionKind {
	if object.IsBuiltIn(kind.Group) {
		return []schema.GroupVersionKind{object.PersistentVolumeClaim.WithVersion("v1")}
	}
	return []schema.GroupVersionKind{object.PersistentVolumeClaim.WithVersion("v1"), object.VolumeSnapshot.WithVersion("v1")}
}

func (g Data) checkDependants(ctx context.Context, w gate.Write) error {
	visited := sets.New[types.UID]()
	for _, kind := range DependentData(w.Ref.GroupKind()) {
		all, err := g.Survey.list(ctx, kind, w.Ref.Namespace)
		if apierrors.IsForbidden(err) && object.IsBuiltIn(w.Ref.Group) {
			continue // No built-in controller makes data that depends on an object, except where a StatefulSet asks for it.
		} else if err != nil {
			return fmt.Errorf("cannot tell whether a %s would be deleted too: %w; grant that right, or set Policy.Keep to KeepNever", kind.Kind, err)
		}
		for _, data := range all {
			if data.Terminating() || data.Annotation(stored.KeepAnnotation) == stored.KeepNever {
				continue
			}
			if found, err := g.dependsOn(ctx, data, w, visited); err != nil {
				return err
			} else if found {
				name := refOf(data).String()
				if kind.GroupKind() == object.PersistentVolumeClaim {
					name = "the claim " + data.Key().Name
				}
				return gate.Kept(fmt.Sprintf("%s would be deleted too: set Policy.Keep to KeepNever to allow that, or delete the object yourself, with --cascade=orphan to keep the data", name))
			}
		}
	}
	return nil
}

// dependsOn follows owner references upwards.
func (g Data) dependsOn(ctx context.Context, dependant *object.Live, w gate.Write, visited sets.Set[types.UID]) (bool, error) {
	for _, owner := range dependant.Unstructured().GetOwnerReferences() {
		if owner.UID == w.Live.UID() {
			return true, nil
		}
		kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)
		if visited.Has(owner.UID) || kind.GroupKind() == object.Pod {
			continue
		}
		visited.Insert(owner.UID)
		ref, err := w.Resolver.Place(object.Ref{GroupVersionKind: kind, NamespacedName: types.NamespacedName{Name: owner.Name}}, dependant.Key().Namespace)
		if err != nil {
			continue // The garbage collector cannot follow such a reference either.
		}
		live, err := g.Survey.get(ctx, ref)
		if err != nil && !apierrors.IsForbidden(err) {
			return false, ref.Wrap(err)
		}
		if live != nil {
			if found, err := g.dependsOn(ctx, live, w, visited); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// Stays reports whether [Data] refuses a deletion whatever depends on the object.
func Stays(w gate.Write) bool { return judge(w) == stays }
