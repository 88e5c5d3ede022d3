package inject

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps added containers after the workload's own. The server puts what the owner applies later behind
// them. The order matters: the first container is the default for kubectl, and init containers run in turn.

var containerLists = []string{"initContainers", "containers"}

func containersOf(template fields.Map, list string) []any {
	containers, _ := object.MapAt(template, "spec")[list].([]any)
	return containers
}

func containerPath(list string, container any) Path {
	return Path{{Field: "spec"}, {Field: list, Key: fields.KeyOf(list, container)}}
}

func nameOf(container any) string {
	content, _ := container.(fields.Map)
	name, _ := content["name"].(string)
	return name
}

func (p *podTemplateOwners) isInjected(path Path) bool {
	return p.injected.Has(path) || p.injectedByOthers.Has(path)
}

// isWorkloadsOwn is false for a container that a webhook has added, which has no field manager. That webhook
// may want it last, too.
func (p *podTemplateOwners) isWorkloadsOwn(path Path) bool {
	managers := p.live.Managers()
	return !p.isInjected(path) && (len(managers) == 0 || managers.Fields(fields.Anyone).Has(path.InWorkload()))
}

// ownContainersAfter returns the names of the workload's own containers that come after one of the additions.
func (p *podTemplateOwners) ownContainersAfter(additions Overlay) (names []string) {
	for _, list := range containerLists {
		isAfter := false
		for _, container := range containersOf(p.template, list) {
			if path := containerPath(list, container); additions.Has(path) {
				isAfter = true
			} else if isAfter && p.isWorkloadsOwn(path) {
				names = append(names, nameOf(container))
			}
		}
	}
	return names
}

// mayFollow returns the workload's own containers that may stay after the additions: those that a marker names, and
// those after a container that is just being adopted, since an adoption restarts nothing.
func (p *podTemplateOwners) mayFollow(added Overlay) (names []string) {
	adopted := slices.Clone(added)
	for _, id := range append([]string{p.id.ID()}, p.predecessors...) {
		m := decodeMarker(p.live.Annotation(stored.InjectionAnnotationPrefix + id))
		names = append(names, m.MayFollow...)
		adopted = slices.DeleteFunc(adopted, func(a Addition) bool { return m.Added.Has(a.Path) })
	}
	names = append(names, p.ownContainersAfter(adopted)...)
	return slices.DeleteFunc(p.ownContainersAfter(added), func(name string) bool { return !slices.Contains(names, name) })
}

// misplaced returns the workload's own containers that belong before the additions, and are after them.
func (c *Change) misplaced(owners *podTemplateOwners) []string {
	return slices.DeleteFunc(owners.ownContainersAfter(c.Added), func(name string) bool { return slices.Contains(c.mayFollow, name) })
}

// inOrder returns the template with the added containers after the workload's own. It moves those of all components,
// so that they keep their order and the pods restart once.
func (p *podTemplateOwners) inOrder() fields.Map {
	template := runtime.DeepCopyJSON(p.template)
	for _, list := range containerLists {
		var ordered, waiting []any
		for _, container := range containersOf(template, list) {
			path := containerPath(list, container)
			if p.isWorkloadsOwn(path) || len(waiting) == 0 && !p.isInjected(path) {
				ordered = append(ordered, container)
			} else {
				waiting = append(waiting, container)
			}
		}
		copy(containersOf(template, list), append(ordered, waiting...))
	}
	return template
}
