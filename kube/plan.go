package kube

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

// lastAppliedAnnotation is kubectl's copy of a whole object, a Secret's values included.
const lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

func (c *Component) plan(ctx context.Context, verb Hook) (component.Plan, error) {
	var plan component.Plan
	err := c.attempt(ctx, func(ctx context.Context, h *Handle) error {
		h.planning = true
		seen, err := asObservation(verb(ctx, h))
		// Writes of one rank are planned in parallel.
		slices.SortStableFunc(h.plan, func(a, b component.Change) int { return cmp.Compare(a.Object, b.Object) })
		if err == nil && !seen.Done {
			h.planned(component.Change{Action: component.Unknown, Diff: "the rest cannot be planned yet: " + seen.String()})
		}
		plan = h.plan
		return err
	})
	return plan, c.named(err)
}

func (h *Handle) planned(change component.Change) {
	change.Component, change.Diff = h.component.Name(), h.scope.Redact(change.Diff)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.plan = append(h.plan, change)
}

// planWrite asks the server what the write would do. Where it cannot be asked, it predicts.
func (h *Handle) planWrite(ctx context.Context, w *write, claims bool) error {
	before, action := fields.Map{}, component.Created
	if w.live != nil {
		before, action = w.live.Object, component.Configured
	}
	after := fields.Merge(before, w.body.Object)
	// A claim cannot be tried out, and the fake client carries out a dry run.
	if !claims && h.scope.cluster.cache.Watching() {
		u := conditional(w.live, w.body.Object)
		err := h.scope.explain(h.scope.cluster.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(u),
			client.FieldOwner(w.manager), client.ForceOwnership, client.DryRunAll))
		switch {
		case onlyImmutable(err):
			action, err = component.Replaced, h.checkReplaceable(ctx, w, err)
		case apierrors.IsNotFound(err):
			err = nil // Its namespace, or the role that it binds, is still to be created.
		case err == nil && w.live != nil:
			after = u.Object
		}
		if err != nil {
			h.scope.cluster.cache.Doubt(w.ref)
			return err
		}
	}
	h.planChange(w.ref, action, before, after)
	return nil
}

func (h *Handle) planPatch(ref watch.Ref, before, after client.Object) error {
	was, err := fields.Encode(before)
	if err != nil {
		return err
	}
	is, err := fields.Encode(after)
	if err == nil && !reflect.DeepEqual(was, is) {
		h.planChange(ref, component.Configured, was, is)
	}
	return err
}

func (h *Handle) planChange(ref watch.Ref, action component.Action, before, after fields.Map) {
	diff := fields.Diff(forReading(before), forReading(after), func(path string) bool {
		return ref.GroupKind() == secretKind && (strings.HasPrefix(path, "data.") || strings.HasPrefix(path, "stringData."))
	})
	h.planned(component.Change{Object: ref.String(), Action: action, Diff: diff})
}

// forReading leaves out what a diff's reader knows already or does not care about.
func forReading(content fields.Map) fields.Map {
	u := unstructured.Unstructured{Object: runtime.DeepCopyJSON(content)}
	fields.DropServerFields(u.Object)
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}, {"metadata", "labels", operatorLabel}} {
		unstructured.RemoveNestedField(u.Object, path...)
	}
	annotations := u.GetAnnotations()
	maps.DeleteFunc(annotations, func(name, _ string) bool {
		return isStampAnnotation(name) || strings.HasPrefix(name, injectionPrefix) || name == lastAppliedAnnotation
	})
	u.SetAnnotations(annotations)
	return u.Object
}
