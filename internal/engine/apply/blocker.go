package apply

import (
	"path"
	"regexp"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Blocker describes the objects that hold what a refused object needs. They are of its kind.
type Blocker struct {
	Matches func(*object.Live) bool
	// Exclusive says that the two objects can never exist together, whoever wants them.
	Exclusive bool
}

// blockerTest returns nil unless removing another object could help against a refusal.
func (w *Write) blockerTest(refusal error) *Blocker {
	switch {
	case apiclient.IsAllocated(refusal):
		wanted := allocations(w.Body.Object)
		return &Blocker{Exclusive: true, Matches: func(other *object.Live) bool {
			return slices.ContainsFunc(allocations(other.Content()), func(value any) bool { return slices.Contains(wanted, value) })
		}}
	case apiclient.IsOverQuota(refusal) && w.Live == nil:
		return &Blocker{Matches: func(other *object.Live) bool { return other.Key().Namespace == w.Ref.Namespace }}
	case apiclient.IsDenied(refusal):
		// An ingress controller's webhook, for one, names the object that has the host already.
		return &Blocker{Matches: func(other *object.Live) bool {
			name := regexp.QuoteMeta(path.Join(other.Key().Namespace, other.Key().Name))
			return regexp.MustCompile(`(^|[^-.\w])` + name + `($|[^-.\w]|\.$|\.\s)`).MatchString(refusal.Error())
		}}
	default:
		return nil
	}
}

// allocations returns the node ports and addresses in a Service, of which each exists once in a cluster.
func allocations(service fields.Map) (values []any) {
	eachAllocation(service, func(parent fields.Map, name string) { values = append(values, parent[name]) })
	return values
}

func eachAllocation(service fields.Map, visit func(parent fields.Map, name string)) {
	spec := object.MapAt(service, "spec")
	if port, _ := spec["healthCheckNodePort"].(int64); port != 0 {
		visit(spec, "healthCheckNodePort")
	}
	if address, _ := spec["clusterIP"].(string); address != "" && address != "None" {
		visit(spec, "clusterIP")
	}
	ports, _ := spec["ports"].([]any)
	for _, item := range ports {
		parent, _ := item.(fields.Map)
		if port, _ := parent["nodePort"].(int64); port != 0 {
			visit(parent, "nodePort")
		}
	}
}
