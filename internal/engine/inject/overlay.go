package inject

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

// Addition is a whole list item, such as a container, or a plain value.
type Addition struct {
	Path  Path `json:"path"`
	Value any  `json:"value"`
}

// Overlay is a list of additions, with the items of each list in their order.
type Overlay []Addition

// Between returns what after adds to before. A plain value that differs counts as added; whether it may
// be is for its owner to say. It fails if anything was removed, as when a container is replaced.
func Between(before, after fields.Map) (Overlay, error) {
	var lost Path
	Walk(before, func(path Path) bool {
		if lost == nil && path.Get(after) == nil && path.Get(before) != nil {
			lost = path
		}
		return lost == nil
	})
	if lost != nil {
		return nil, fmt.Errorf("%s exists already, and would be replaced or removed", lost.outermostItem())
	}

	var added Overlay
	Walk(after, func(path Path) bool {
		old, value := path.Get(before), path.Get(after)
		if old != nil && path[len(path)-1].Key != nil {
			return true
		}
		if !reflect.DeepEqual(old, value) {
			added = append(added, Addition{Path: path, Value: value})
		}
		return false
	})
	for _, addition := range added {
		if item := addition.Path.outermostItem(); addition.Path.Get(before) != nil && item[len(item)-1].Key != nil {
			return nil, fmt.Errorf("%s exists already, and would be changed", item)
		}
	}
	return added, nil
}

func (p Path) outermostItem() Path {
	if i := slices.IndexFunc(p, func(step Step) bool { return step.Key != nil }); i >= 0 {
		return p[:i+1]
	}
	return p
}

// Has reports whether one of the additions is at path.
func (o Overlay) Has(path Path) bool {
	return slices.ContainsFunc(o, func(a Addition) bool { return a.Path.InWorkload().Equals(path.InWorkload()) })
}

// AddTo returns a copy of template with the additions. For an empty one, that is what to apply.
func (o Overlay) AddTo(template fields.Map) fields.Map {
	result := runtime.DeepCopyJSON(template)
	for _, addition := range o {
		addition.Path.Set(result, addition.Value)
	}
	return result
}

// RemoveFrom returns a copy of template without the additions.
func (o Overlay) RemoveFrom(template fields.Map) fields.Map {
	result := runtime.DeepCopyJSON(template)
	for _, addition := range o {
		addition.Path.Remove(result)
	}
	return result
}
