package kube

import (
	"slices"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/patching"
)

// patchDeclared checks the component's patches against its objects, and applies them unless a hook will.
func (c *Component) patchDeclared(d *declaration) (err error) {
	if d.patches, err = patching.Parse(c.definition.Patches); err != nil || d.patches == nil {
		return err
	}
	var names []patching.Name
	for i := range d.objects {
		if name, known := c.scope.patchName(&d.objects[i]); known {
			names = append(names, name)
		}
	}
	if err := d.patches.CheckTargets(names...); err != nil || c.definition.Deploy != nil {
		return err
	}
	d.objects, err = c.scope.patched(d.patches, d.objects)
	return err
}

func (s *Scope) patched(patches patching.Set, desired []Desired) (_ []Desired, err error) {
	if patches == nil {
		return desired, nil
	}
	desired = slices.Clone(desired)
	for i := range desired {
		if name, known := s.patchName(&desired[i]); known && patches.Selects(name) {
			if desired[i].Object, err = patches.Apply(name, desired[i].Object); err != nil {
				return nil, err
			}
			s.noteIfSecret(desired[i].Object)
		}
	}
	return desired, nil
}

// patchName leaves it to the apply to say what is wrong with an object.
func (s *Scope) patchName(d *Desired) (name patching.Name, known bool) {
	if object.IsNil(d.Object) {
		return name, false
	}
	kind, err := s.cluster.resolver.KindOf(d.Object)
	return patching.Name{Kind: kind, Name: d.Object.GetName()}, err == nil
}
