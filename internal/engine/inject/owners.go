package inject

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// podTemplateOwners says which parts of a workload's pod template are whose, as one component sees it.
type podTemplateOwners struct {
	id       ownership.Identity
	live     *object.Live
	template fields.Map
	// owned is what the server says that the component owns, and appliedByOthers what others have declared too.
	owned, appliedByOthers *fieldpath.Set
	// injected are the component's additions, and injectedByOthers those of other components.
	injected, injectedByOthers Overlay
	// injectors has the ID of the component behind each of injectedByOthers.
	injectors []string
	// predecessors are the IDs of the components whose additions count as this one's.
	predecessors []string
}

func analyze(id ownership.Identity, live *object.Live, predecessors ...string) *podTemplateOwners {
	self := fields.Either(fields.AppliedBy(id.CoOwnerManager()), managersOf(predecessors...))
	others := live.Managers().Without(self)
	p := &podTemplateOwners{
		id: id, live: live, template: templateOf(live), predecessors: predecessors,
		owned:           live.Managers().Fields(self),
		appliedByOthers: others.Fields(func(e metav1.ManagedFieldsEntry) bool { return e.Operation == metav1.ManagedFieldsOperationApply }),
	}

	for injector, text := range live.Marks(stored.InjectionAnnotationPrefix) {
		if injector == id.ID() || slices.Contains(predecessors, injector) {
			p.injected = append(p.injected, p.stillThere(decodeMarker(text), p.owned)...)
			continue
		}
		for _, addition := range p.stillThere(decodeMarker(text), live.Managers().Fields(managersOf(append(heirsOf(id, live, injector), injector)...))) {
			p.injectedByOthers, p.injectors = append(p.injectedByOthers, addition), append(p.injectors, injector)
		}
	}

	// What only the component owns counts too: the marker may have been removed, or an adoption interrupted.
	exclusive := p.owned.Difference(others.Fields(fields.Anyone))
	Walk(p.injected.RemoveFrom(p.template), func(path Path) bool {
		if !exclusive.Has(path.InWorkload()) || path.IsKeyField() {
			return true
		}
		p.injected = append(p.injected, Addition{Path: path})
		return false
	})
	return p
}

// managersOf chooses the field managers of the components with those IDs, whichever operator's they are.
func managersOf(ids ...string) fields.Filter {
	return func(e metav1.ManagedFieldsEntry) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.HasSuffix(e.Manager, ":"+id) })
	}
}

// heirsOf returns the components that have taken over the fields of one of the given ones, and were
// interrupted before they replaced its marker with their own.
func heirsOf(id ownership.Identity, live *object.Live, ids ...string) (heirs []string) {
	for _, e := range live.Managers() {
		heir, isCoOwner := strings.CutPrefix(e.Manager, ownership.Manager(id.Operator)+":")
		if !isCoOwner || slices.Contains(ids, heir) || live.Annotation(stored.InjectionAnnotationPrefix+heir) != "" {
			continue
		}
		owned := live.Managers().Fields(fields.AppliedBy(e.Manager))
		if slices.ContainsFunc(ids, func(id string) bool { return owned.Has(markerPath(id)) }) {
			heirs = append(heirs, heir)
		}
	}
	return heirs
}

// partiesToTakeOver returns the other components in an interrupted take-over that involves this one: its heirs, and
// the predecessors whose markers it or an heir owns. One side has the marker and the other the fields, so neither
// could be removed alone without losing track of the additions.
func partiesToTakeOver(id ownership.Identity, live *object.Live) []string {
	parties := heirsOf(id, live, id.ID())
	owned := live.Managers().Fields(managersOf(append(slices.Clip(parties), id.ID())...))
	for injector := range live.Marks(stored.InjectionAnnotationPrefix) {
		if injector != id.ID() && owned.Has(markerPath(injector)) {
			parties = append(parties, injector)
		}
	}
	return parties
}

func markerPath(id string) fieldpath.Path {
	return fieldpath.MakePathOrDie("metadata", "annotations", stored.InjectionAnnotationPrefix+id)
}

func templateOf(workload *object.Live) fields.Map {
	return object.MapAt(workload.Content(), "spec", "template")
}

// stillThere returns a marker's additions, except those that are gone or where something else stands by now.
func (p *podTemplateOwners) stillThere(m marker, owned *fieldpath.Set) Overlay {
	return slices.DeleteFunc(m.Added, func(a Addition) bool {
		current := a.Path.Get(p.template)
		return current == nil || !owned.Has(a.Path.InWorkload()) && !fields.Contains(current, a.Value)
	})
}

// removable returns the fields that the component has injected. It leaves out fields that another
// component or field manager has also applied.
func (p *podTemplateOwners) removable() Overlay {
	return slices.DeleteFunc(slices.Clone(p.injected), func(a Addition) bool {
		path := a.Path.InWorkload()
		return p.injectedByOthers.Has(a.Path) || p.owned.Has(path) && p.appliedByOthers.Has(path)
	})
}

// untouched reports whether the workload has no trace of the component.
func (p *podTemplateOwners) untouched() bool { return len(p.injected) == 0 && !IsMarked(p.id, p.live) }

// toTakeOver returns what is adopted, and what the component has injected although the server no longer
// says so: after the owner has restored a saved copy, or managedFields were reset.
func (p *podTemplateOwners) toTakeOver(adopted Overlay) *fieldpath.Set {
	paths := fieldpath.NewSet()
	for _, addition := range slices.Concat(adopted, p.injected) {
		if path := addition.Path.InWorkload(); !p.owned.Has(path) && !p.injectedByOthers.Has(addition.Path) {
			paths.Insert(path)
		}
	}
	for _, id := range append([]string{p.id.ID()}, p.predecessors...) {
		if path := markerPath(id); p.live.Annotation(stored.InjectionAnnotationPrefix+id) != "" && !p.owned.Has(path) {
			paths.Insert(path)
		}
	}
	return paths
}
