package wanted

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// View is what one component knows about the others. The component need not be declared.
type View struct {
	Registry  *Registry
	Record    *record.Record
	Component string
}

// MovedAway reports whether another component has applied an object since, and still answers for it.
func (v View) MovedAway(id object.ID, live *object.Live) bool {
	name := live.Annotation(stored.ComponentAnnotation)
	if name == v.Component {
		return false
	}
	other, applier, e := v.Registry.Get(name), v.Registry.applier(id), v.Record.Entry(name)
	return other != nil && other.Declares(id) || applier != nil && applier.Name() == name || e != nil && record.Contains(e.Objects, id)
}

// Elsewhere returns MovedAway that also holds for an object that is about to move, as only another component declares it.
func (v View) Elsewhere() func(object.ID, *object.Live) bool {
	declaredByOthers := sync.OnceValue(v.declaredByOthers)
	return func(id object.ID, live *object.Live) bool {
		return v.MovedAway(id, live) || !v.declares(id) && declaredByOthers()(id)
	}
}

func (v View) declares(id object.ID) bool {
	own := v.Registry.Get(v.Component)
	return own != nil && own.Declares(id)
}

// declaredByOthers leaves out the components that are being destroyed.
func (v View) declaredByOthers() func(object.ID) bool {
	known := v.Registry.currentDeclarers()
	return func(id object.ID) bool {
		return slices.ContainsFunc(known.byObject[id], func(m Member) bool { return m.Name() != v.Component && !m.IsLeaving() })
	}
}

// HasLeft reports whether the named component wants nothing any more.
func (v View) HasLeft(name string) bool {
	m := v.Registry.Get(name)
	return m == nil || m.IsLeaving()
}

// Obstruction describes a write that the server has refused because of another object of its kind.
type Obstruction struct {
	Kind schema.GroupKind
	// Exclusive says that the two objects can never exist together, whoever wants them.
	Exclusive bool
	// InGraph says that a graph runs. Only that shows which components have left.
	InGraph bool
	// Applied is what the component has applied so far.
	Applied []record.Item
}

// Dispensable returns the recorded objects that may go now to make room, although pruning is not due.
func (v View) Dispensable(o Obstruction) (items []record.Item) {
	declaredByOthers := v.declaredByOthers()
	isWanted := func(id object.ID) bool {
		applier := v.Registry.applier(id)
		return declaredByOthers(id) || v.declares(id) || record.Contains(o.Applied, id) || applier != nil && !applier.IsLeaving()
	}
	for _, e := range v.Record.Components {
		isUndeclared := v.Registry.Get(e.Name) == nil && o.InGraph
		if e.External || !o.Exclusive && e.Name != v.Component && !isUndeclared {
			continue
		}
		for _, it := range e.Objects {
			if it.Ref().GroupKind() == o.Kind && it.Removal == record.Delete && !isWanted(it.ID()) {
				items = append(items, it)
			}
		}
	}
	return items
}
