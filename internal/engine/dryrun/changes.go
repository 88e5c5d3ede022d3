package dryrun

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// Add lists changes that did not pass this writer: those of a nested call, or those that cannot be known.
func (w *Writer) Add(changes ...component.Change) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, change := range changes {
		change.Component = cmp.Or(change.Component, w.component)
		w.others = append(w.others, change)
	}
}

// Changes returns one change for each object that was written, sorted, and then those that were added.
// The data of Secrets is masked, but their values may still stand in other objects.
func (w *Writer) Changes(target string) component.Plan {
	w.mu.Lock()
	defer w.mu.Unlock()
	var plan component.Plan
	for ref, h := range w.objects {
		change := component.Change{Component: w.component, Object: ref.Reference(), Action: h.action()}
		if change.Object.Target = target; h.after != nil {
			change.Diff = fields.Diff(forReading(h.before), forReading(h.after), func(path string) bool {
				return ref.GroupKind() == object.Secret && (strings.HasPrefix(path, "data.") || strings.HasPrefix(path, "stringData."))
			})
		}
		if h.before != nil || h.after != nil {
			plan = append(plan, change)
		}
	}
	slices.SortFunc(plan, func(a, b component.Change) int { return cmp.Compare(a.Object.String(), b.Object.String()) })
	return append(plan, w.others...)
}

func (h *history) action() component.Action {
	switch {
	case h.before == nil:
		return component.Created
	case h.after == nil:
		return component.Deleted
	case h.deleted:
		return component.Replaced
	default:
		return component.Configured
	}
}

// forReading leaves out what a diff's reader knows already or does not care about.
func forReading(live *object.Live) fields.Map {
	if live == nil {
		return fields.Map{}
	}
	u := live.DeepCopy()
	fields.DropServerFields(u.Object)
	for _, path := range [][]string{
		{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"},
		{"metadata", "labels", stored.OperatorLabel}, {"metadata", "labels", stored.OwnerShardLabel},
	} {
		unstructured.RemoveNestedField(u.Object, path...)
	}
	maps.DeleteFunc(object.MapAt(u.Object, "metadata", "annotations"), func(name string, _ any) bool {
		// kubectl's annotation is a copy of the whole object, a Secret's values included.
		return ownership.IsMark(name) || strings.HasPrefix(name, stored.InjectionAnnotationPrefix) || name == corev1.LastAppliedConfigAnnotation
	})
	return u.Object
}
