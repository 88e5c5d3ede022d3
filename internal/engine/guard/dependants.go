package guard

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file finds the data that the garbage collector would delete with an object.

// DependentData returns the kinds of data that may depend on an object.
func DependentData(ref object.Ref) []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{object.PersistentVolumeClaim.WithVersion("v1")}
	if !object.IsBuiltIn(ref.Group) {
		kinds = append(kinds, object.VolumeSnapshot.WithVersion("v1"))
	}
	if ref.Namespace == "" {
		kinds = append(kinds, object.Namespace.WithVersion("v1"))
	}
	return kinds
}

func (g Data) checkDependants(ctx context.Context, w gate.Write) error {
	visited := sets.New[types.UID]()
	for _, kind := range DependentData(w.Ref) {
		all, err := g.Survey.list(ctx, kind, w.Ref.Namespace)
		if apierrors.IsForbidden(err) && object.IsBuiltIn(w.Ref.Group) {
			continue // No built-in controller makes data that depends on an object, except where a StatefulSet asks for it.
		} else if err != nil {
			return fmt.Errorf("cannot tell whether a %s would be deleted too: %w; grant that right, or set Policy.Keep to KeepNever", kind.Kind, err)
		}
		for _, data := range all {
			if !data.MayName("ownerReferences") || data.Terminating() || data.Annotation(stored.KeepAnnotation) == stored.KeepNever {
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
		// The claim of an ephemeral volume is named after its pod, and goes with every restart.
		isEphemeral := kind.GroupKind() == object.Pod && strings.HasPrefix(dependant.Key().Name, owner.Name+"-")
		if isEphemeral || visited.Has(owner.UID) {
			continue
		}
		visited.Insert(owner.UID)
		ref, err := w.Resolver.Place(object.Ref{GroupVersionKind: kind, NamespacedName: types.NamespacedName{Name: owner.Name}}, dependant.Key().Namespace)
		if err != nil {
			continue // The garbage collector cannot follow such a reference either.
		}
		live, err := g.Survey.get(ctx, ref)
		if err != nil && (!apierrors.IsForbidden(err) || haveOneMaker(kind.Group, w.Ref.Group)) {
			return false, fmt.Errorf("cannot tell whether %s, which owns data, would be deleted too: %w; grant that right, or set Policy.Keep to KeepNever", ref, err)
		}
		if live != nil {
			if found, err := g.dependsOn(ctx, live, w, visited); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// haveOneMaker reports whether two groups of custom kinds are under one domain. An owner of data that the operator may
// not read is in doubt only then, or anyone's database would hold every deletion in its namespace.
func haveOneMaker(group, other string) bool {
	domain := func(group string) string {
		labels := strings.Split(group, ".")
		return strings.Join(labels[max(len(labels)-2, 0):], ".")
	}
	return !object.IsBuiltIn(group) && !object.IsBuiltIn(other) && domain(group) == domain(other)
}
