package inject

import (
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/internal/fields"
)

// Step goes into a field and, if Key is set, on into that item of the field's list.
type Step struct {
	Field string     `json:"field"`
	Key   fields.Key `json:"key,omitempty"`
}

// Path leads from the root of a pod template to a field or a list item.
type Path []Step

func (p Path) to(field string, key fields.Key) Path {
	return append(slices.Clone(p), Step{Field: field, Key: key})
}

// InWorkload returns the path as a field manager of the workload records it.
func (p Path) InWorkload() fieldpath.Path {
	path := fieldpath.MakePathOrDie("spec", "template")
	for _, step := range p {
		path = append(path, fields.Field(step.Field))
		if step.Key != nil {
			path = append(path, fields.Element(step.Key))
		}
	}
	return path
}

func (p Path) String() string { return p.InWorkload().String()[1:] }

// IsKeyField reports whether the path ends at a field that identifies its list item, such as a container's name.
func (p Path) IsKeyField() bool {
	return len(p) > 1 && p[len(p)-2].Key[p[len(p)-1].Field] != nil
}

// Get returns the value at the path, or nil.
func (p Path) Get(template fields.Map) any {
	var value any = template
	for _, step := range p {
		content, _ := value.(fields.Map)
		if value = content[step.Field]; step.Key != nil {
			items, _ := value.([]any)
			i := fields.Index(items, step.Key)
			if i < 0 {
				return nil
			}
			value = items[i]
		}
	}
	return value
}

// Set puts value at the path, making what leads there. A new list item goes last.
func (p Path) Set(template fields.Map, value any) {
	step, rest := p[0], p[1:]
	if len(rest) > 0 {
		child, exists := p[:1].Get(template).(fields.Map)
		if !exists {
			child = fields.Map{}
			maps.Copy(child, step.Key)
		}
		rest.Set(child, value)
		value = child
	}
	if step.Key == nil {
		template[step.Field] = value
		return
	}
	items, _ := template[step.Field].([]any)
	if i := fields.Index(items, step.Key); i >= 0 {
		items[i] = value
	} else {
		template[step.Field] = append(items, value)
	}
}

// Remove takes out the value at the path, and the lists and maps that this leaves empty.
func (p Path) Remove(template fields.Map) {
	if p.Get(template) == nil {
		return
	}
	step, rest := p[0], p[1:]
	if child, _ := p[:1].Get(template).(fields.Map); len(rest) > 0 {
		if rest.Remove(child); len(child) > 0 {
			return
		}
	}
	if items, _ := template[step.Field].([]any); step.Key != nil && len(items) > 1 {
		i := fields.Index(items, step.Key)
		template[step.Field] = slices.Delete(items, i, i+1)
		return
	}
	delete(template, step.Field)
}

// Walk visits every list item and every plain value of a template. It goes into an item only if visit
// returns true.
func Walk(template fields.Map, visit func(Path) bool) { walk(nil, template, visit) }

func walk(path Path, content fields.Map, visit func(Path) bool) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		items, isList := content[name].([]any)
		if child, isMap := content[name].(fields.Map); isMap {
			walk(path.to(name, nil), child, visit)
		} else if !isList || !fields.IsKeyed(name) {
			visit(path.to(name, nil))
		} else {
			for _, item := range items {
				itemPath := path.to(name, fields.KeyOf(name, item))
				if child, _ := item.(fields.Map); visit(itemPath) {
					walk(itemPath, child, visit)
				}
			}
		}
	}
}
