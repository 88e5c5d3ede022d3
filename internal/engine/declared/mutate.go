package declared

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Mutate runs the mutators on the objects, in place. It leaves it to the apply to say what is wrong with an object.
func (s *Set) Mutate(ctx context.Context, all []Desired, except sets.Set[object.Ref]) error {
	for i := 0; i < len(all) && len(s.Mutators) > 0; i++ {
		o := all[i].Object
		if o.Ref = s.NameOf(o.Content); o.Ref.Kind == "" || except.Has(o.Ref) {
			continue
		}
		for _, m := range s.Mutators {
			if err := m.Mutate(ctx, s.Reader, &o); err != nil {
				return err
			}
		}
		all[i].Content = o.Content
		s.Reader.Secrets.AddIfSecret(o.Content)
	}
	return nil
}

func (s *Set) checkTargets(all []Desired) error {
	for _, m := range s.Mutators {
		checker, isChecker := m.(TargetChecker)
		if !isChecker {
			continue
		}
		var names []object.Ref
		for i := range all {
			if name := s.NameOf(all[i].Content); name.Kind != "" {
				names = append(names, name)
			}
		}
		if err := checker.CheckTargets(names); err != nil {
			return err
		}
	}
	return nil
}

// NameOf returns an object's kind and key as it states them. It returns the zero value for an object whose kind is unknown.
func (s *Set) NameOf(obj client.Object) object.Ref {
	if object.IsNil(obj) {
		return object.Ref{}
	}
	kind, err := s.Reader.KindOf(obj)
	if err != nil {
		return object.Ref{}
	}
	return object.Ref{GroupVersionKind: kind, NamespacedName: client.ObjectKeyFromObject(obj)}
}
