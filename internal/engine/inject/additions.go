package inject

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Spec says what to add to a pod template.
type Spec struct {
	// Ensure adds to the template, which it gets without what any component has injected.
	Ensure func(*corev1.PodTemplateSpec) error
	// Check, if set, may refuse the result.
	Check func(before, after *corev1.PodTemplateSpec) error
	// PreviousManagers are the field managers from which what Ensure would add is taken over.
	PreviousManagers []string
	// Predecessors are the IDs of the components that are gone, and whose additions this one replaces.
	Predecessors []string
}

// additions returns what Ensure adds to the workload's own template, less the parts in hidden.
func (p *podTemplateOwners) additions(spec Spec, hidden Overlay) (Overlay, error) {
	template, err := typedTemplate(slices.Concat(p.injected, p.injectedByOthers, hidden).RemoveFrom(p.template))
	if err != nil {
		return nil, err
	}
	// Both sides go through the Go types, so that a field which those lack is no difference.
	before, err := fields.Encode(template)
	if err != nil {
		return nil, err
	}
	if err := spec.Ensure(template); err != nil {
		return nil, err
	}
	after, err := fields.Encode(template)
	if err != nil {
		return nil, err
	}
	added, err := Between(before, after)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", component.ErrNotOurs, err)
	}
	if err := fields.CheckDuplicates(after); err != nil && fields.CheckDuplicates(before) == nil {
		return nil, component.Terminal(err)
	}
	for i, other := range p.injectedByOthers {
		if wanted := other.Path.Get(after); added.Has(other.Path) && !reflect.DeepEqual(wanted, other.Value) {
			return nil, p.conflictWith(i)
		}
	}
	return added, nil
}

// rewritten returns the same additions of other components, where a webhook has since changed the value. The server
// refuses to share those.
func (p *podTemplateOwners) rewritten(added Overlay) (conflicts []*conflictError) {
	for i, other := range p.injectedByOthers {
		if added.Has(other.Path) && !fields.Contains(other.Path.Get(p.template), other.Value) {
			conflicts = append(conflicts, p.conflictWith(i))
		}
	}
	return conflicts
}

func (p *podTemplateOwners) conflictWith(i int) *conflictError {
	return &conflictError{path: p.injectedByOthers[i].Path, id: p.injectors[i], marker: decodeMarker(p.live.Annotation(stored.InjectionAnnotationPrefix + p.injectors[i]))}
}

// conflictError says that another component has added something else at a path.
type conflictError struct {
	path   Path
	id     string
	marker marker
}

func (e *conflictError) Error() string {
	return fmt.Sprintf("%v: another component has added a different %s: %s of %s",
		component.ErrNotOurs, e.path, e.marker.Component, strings.TrimSuffix(e.marker.Owner, "/"))
}

func (e *conflictError) Unwrap() error { return component.ErrNotOurs }

// adoptable returns the parts that a previous manager owns and that Ensure puts back when they are taken away.
func (p *podTemplateOwners) adoptable(spec Spec) Overlay {
	previous := p.live.Managers().Fields(fields.Named(spec.PreviousManagers...))
	if previous.Empty() {
		return nil
	}
	var found Overlay
	own := slices.Concat(p.injected, p.injectedByOthers).RemoveFrom(p.template)
	Walk(own, func(path Path) bool {
		if !previous.Has(path.InWorkload()) || path.IsKeyField() {
			return true
		}
		probe := Overlay{{Path: path}}
		if !spec.putsBack(probe.RemoveFrom(own), path) {
			return true
		}
		found = append(found, probe...)
		return false
	})
	return found
}

func (s Spec) putsBack(content fields.Map, path Path) bool {
	template, err := typedTemplate(content)
	if err != nil || s.Ensure(template) != nil {
		return false
	}
	result, err := fields.Encode(template)
	return err == nil && path.Get(result) != nil
}

func (s Spec) check(before, after fields.Map) error {
	if s.Check == nil {
		return nil
	}
	was, err := typedTemplate(before)
	if err != nil {
		return err
	}
	is, err := typedTemplate(after)
	if err != nil {
		return err
	}
	return s.Check(was, is)
}

// CurrentTemplate returns a workload's pod template with all additions, which must not be modified. It is empty for an
// absent workload.
func CurrentTemplate(workload *object.Live) *corev1.PodTemplateSpec {
	if workload == nil {
		return &corev1.PodTemplateSpec{}
	}
	return object.Derive(workload, func() *corev1.PodTemplateSpec {
		template, _ := typedTemplate(templateOf(workload)) // The server has checked it.
		return template
	})
}

func typedTemplate(content fields.Map) (*corev1.PodTemplateSpec, error) {
	template := &corev1.PodTemplateSpec{}
	return template, runtime.DefaultUnstructuredConverter.FromUnstructured(content, template)
}
