package kube

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/overlay"
	"github.com/deploykit/deploykit/internal/watch"
)

// site is a workload as one injecting component sees it: which parts of its pod template are whose.
type site struct {
	ref      watch.Ref
	live     *watch.Snapshot
	template fields.Map
	// owned is what the server says that we own, and appliedByOthers what others have declared too.
	owned, appliedByOthers *fieldpath.Set
	ours, othersInjected   overlay.Overlay
}

func (h *Handle) survey(ref watch.Ref, live *watch.Snapshot) *site {
	template := templateOf(live)
	us := fields.AppliedBy(h.holderManager())
	others := live.Managers.Without(us)
	s := &site{
		ref: ref, live: live, template: template,
		owned:           live.Managers.Fields(us),
		appliedByOthers: others.Fields(func(e metav1.ManagedFieldsEntry) bool { return e.Operation == metav1.ManagedFieldsOperationApply }),
	}

	for name, text := range live.GetAnnotations() {
		id, isMarker := strings.CutPrefix(name, injectionPrefix)
		if !isMarker {
			continue
		}
		if id == h.ID() {
			s.ours = s.stillThere(text, s.owned)
		} else {
			owned := live.Managers.Fields(func(e metav1.ManagedFieldsEntry) bool { return strings.HasSuffix(e.Manager, ":"+id) })
			s.othersInjected = append(s.othersInjected, s.stillThere(text, owned)...)
		}
	}

	// What we alone own is ours too: the marker may have been removed, or an adoption interrupted.
	onlyOurs := s.owned.Difference(others.Fields(fields.Anyone))
	overlay.Walk(s.ours.RemoveFrom(template), func(path overlay.Path) bool {
		if !onlyOurs.Has(path.InWorkload()) || path.IsKeyField() {
			return true
		}
		s.ours = append(s.ours, overlay.Addition{Path: path})
		return false
	})
	return s
}

// reverted reports whether one of the component's additions has been taken out of a workload.
func (h *Handle) reverted(live *watch.Snapshot) bool {
	template := templateOf(live)
	return slices.ContainsFunc(markedIn(live.Annotation(injectionPrefix+h.ID())), func(a overlay.Addition) bool {
		return a.Path.Get(template) == nil
	})
}

func templateOf(workload *watch.Snapshot) fields.Map {
	content, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "template")
	template, _ := content.(fields.Map)
	return template
}

// markedIn returns the additions that a marker lists. A damaged one lists none.
func markedIn(markerText string) overlay.Overlay {
	var marker injectionMarker
	if utiljson.Unmarshal([]byte(markerText), &marker) != nil {
		return nil
	}
	return slices.DeleteFunc(marker.Added, func(a overlay.Addition) bool { return len(a.Path) == 0 })
}

// stillThere returns a marker's additions, except those that are gone or where something else stands by now.
func (s *site) stillThere(markerText string, owned *fieldpath.Set) overlay.Overlay {
	return slices.DeleteFunc(markedIn(markerText), func(a overlay.Addition) bool {
		current := a.Path.Get(s.template)
		return current == nil || !owned.Has(a.Path.InWorkload()) && !fields.Contains(current, a.Value)
	})
}

// dropped returns those of our additions that can go if only kept are wanted: nobody else has asked for them.
func (s *site) dropped(kept overlay.Overlay) overlay.Overlay {
	return slices.DeleteFunc(slices.Clone(s.ours), func(a overlay.Addition) bool {
		path := a.Path.InWorkload()
		return kept.Has(a.Path) || s.othersInjected.Has(a.Path) || s.owned.Has(path) && s.appliedByOthers.Has(path)
	})
}

func (s *site) withoutOurs() fields.Map { return s.dropped(nil).RemoveFrom(s.template) }

// additions returns what Ensure adds to the workload's own template, less the parts in hidden.
func (s *site) additions(in Injection, hidden overlay.Overlay) (overlay.Overlay, error) {
	template, err := typedTemplate(slices.Concat(s.ours, s.othersInjected, hidden).RemoveFrom(s.template))
	if err != nil {
		return nil, err
	}
	// Both sides go through our Go types, so that a field which they lack is no difference.
	before, err := fields.Encode(template)
	if err != nil {
		return nil, err
	}
	if err := in.Ensure(template); err != nil {
		return nil, err
	}
	after, err := fields.Encode(template)
	if err != nil {
		return nil, err
	}
	added, err := overlay.Between(before, after)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", component.ErrNotOurs, err)
	}
	if err := fields.CheckDuplicates(after); err != nil && fields.CheckDuplicates(before) == nil {
		return nil, component.Terminal(err)
	}
	for _, theirs := range s.othersInjected {
		if wanted := theirs.Path.Get(after); added.Has(theirs.Path) && !reflect.DeepEqual(wanted, theirs.Value) {
			return nil, fmt.Errorf("%w: another component has added a different %s", component.ErrNotOurs, theirs.Path)
		}
	}
	return added, nil
}

// adoptable returns the parts that an earlier operator owns and that Ensure puts back when they are taken away.
func (s *site) adoptable(in Injection) overlay.Overlay {
	theirs := s.live.Managers.Fields(fields.Named(in.AdoptFrom...))
	if theirs.Empty() {
		return nil
	}
	var found overlay.Overlay
	own := slices.Concat(s.ours, s.othersInjected).RemoveFrom(s.template)
	overlay.Walk(own, func(path overlay.Path) bool {
		if !theirs.Has(path.InWorkload()) || path.IsKeyField() {
			return true
		}
		probe := overlay.Overlay{{Path: path}}
		if !putsBack(in, probe.RemoveFrom(own), path) {
			return true
		}
		found = append(found, probe...)
		return false
	})
	return found
}

func putsBack(in Injection, content fields.Map, path overlay.Path) bool {
	template, err := typedTemplate(content)
	if err != nil || in.Ensure(template) != nil {
		return false
	}
	result, err := fields.Encode(template)
	return err == nil && path.Get(result) != nil
}
