package kube

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

// Delete deletes an object now, whatever its keep policy, and does not wait for finalizers. An object
// that is not ours is an error, unless the policy would adopt it. An absent one is none.
func (h *Handle) Delete(ctx context.Context, d Desired) error {
	ref, live, err := h.find(ctx, d.Object)
	if isKindGone(err) {
		return nil
	} else if err != nil || live == nil {
		return err
	}
	if _, err := h.checkOwnership(live, d.Policy); err != nil {
		return named(ref, err)
	}
	_, err = h.delete(ctx, ref, live, d.BeforeDelete)
	return named(ref, err)
}

// Forget lets go of the component's objects, so that neither pruning, teardown nor the garbage collector
// removes them.
func (h *Handle) Forget(ctx context.Context) error {
	e, err := h.entry(ctx)
	if err != nil {
		return err
	}
	for _, it := range e.Objects {
		it.Removal = byKeeping
		if _, err := h.remove(ctx, it, e); err != nil {
			return named(it.ref(), err)
		}
	}
	return h.updateEntry(ctx, func(e *entry) { e.Objects = nil })
}

func (h *Handle) removeStale(ctx context.Context) error {
	declared, err := h.component.declared()
	if err != nil {
		return err
	}
	e, err := h.entry(ctx)
	if err != nil {
		return err
	}
	stale := without(without(e.Objects, declared), h.applied)
	if len(stale) == 0 {
		return nil
	}
	lingering, err := h.removeAll(ctx, stale)
	if err != nil {
		return err
	}
	return h.updateEntry(ctx, func(e *entry) { e.Objects = without(e.Objects, without(stale, lingering)) })
}

// removeAll goes by rank in reverse, and returns the objects that finalizers still hold. If that keeps it
// from starting on the next rank, it says that it is pending.
func (h *Handle) removeAll(ctx context.Context, items []item) ([]item, error) {
	e, err := h.entry(ctx)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var lingering []item
	var holdUp error
	for _, wave := range slices.Backward(byRank(items, func(it item) watch.Ref { return it.ref() })) {
		if holdUp != nil && slices.ContainsFunc(wave, func(it item) bool { return it.Removal != byKeeping }) {
			return nil, holdUp
		}
		err := inParallel(wave, func(it item) error {
			left, err := h.remove(ctx, it, e)
			if left != nil {
				mu.Lock()
				defer mu.Unlock()
				lingering, holdUp = append(lingering, it), beingDeleted(it.ref(), left)
			}
			return named(it.ref(), err)
		})
		if err != nil {
			return nil, err
		}
	}
	return lingering, nil
}

// remove returns what is left of an object that we have deleted.
func (h *Handle) remove(ctx context.Context, it item, e *entry) (*watch.Snapshot, error) {
	recorded := indexOf(e.Objects, it.id(), 0)
	ref, live, err := h.readItem(ctx, it, it.Removal == byDeleting && (recorded >= 0 || h.scope.recordless))
	switch {
	case err != nil || live == nil:
		return nil, err
	case it.Removal == byWithdrawing:
		return nil, h.withdraw(ctx, ref, live)
	case h.holds(live) && (it.Removal == byKeeping || live.Annotation(adoptedAnnotation) != "" || len(h.otherHolders(live)) > 0):
		return nil, h.leave(ctx, ref, live)
	}
	if ours, err := h.answersFor(ctx, it, live); err != nil || !ours {
		return nil, err
	}
	if it.Removal == byDeleting {
		return h.delete(ctx, ref, live, it.BeforeDelete)
	}
	if recorded >= 0 && e.Objects[recorded].Removal == byDeleting {
		return nil, h.disown(ctx, ref, live)
	}
	return nil, nil
}

// readItem returns nil also if the kind is gone. The server may serve it in another version by now.
func (h *Handle) readItem(ctx context.Context, it item, forSure bool) (watch.Ref, *watch.Snapshot, error) {
	ref, cache := it.ref(), h.scope.cluster.cache
	mapping, err := h.scope.cluster.kinds.mapping(ref.GroupVersionKind)
	if isKindGone(err) {
		mapping, err = h.scope.cluster.kinds.mapping(ref.GroupKind().WithVersion(""))
	}
	var live *watch.Snapshot
	if err == nil {
		switch ref.GroupVersionKind = mapping.GroupVersionKind; {
		case it.Removal == byWithdrawing:
			live, err = h.read(ctx, cache.Single, ref)
		case forSure:
			live, err = h.readForSure(ctx, ref)
		default:
			live, err = h.read(ctx, cache.Labelled, ref)
		}
	}
	if isKindGone(err) {
		return ref, nil, nil
	}
	return ref, live, err
}

// answersFor reports whether live is this component's to remove. Within a scope, an object can move from
// one component to another, and the one that it has left must not take it along.
func (h *Handle) answersFor(ctx context.Context, it item, live *watch.Snapshot) (bool, error) {
	if !h.isOurs(live) || h.holds(live) {
		return h.holds(live), nil
	}
	s, id := h.scope, it.id()
	if stamped := live.Annotation(componentAnnotation); stamped != h.component.Name() {
		if other := s.declaredComponent(stamped); other != nil && other.declares(id) {
			return false, nil
		}
		r, err := s.record(ctx)
		if err != nil {
			return false, err
		}
		if e := r.entry(stamped); e != nil && indexOf(e.Objects, id, 0) >= 0 {
			return false, nil
		}
	}
	movingOn := !h.wholeScope && !h.component.declares(id) && slices.ContainsFunc(s.declaredComponents(), func(other *Component) bool {
		return !other.destroyed.Load() && other.declares(id)
	})
	return !movingOn, nil
}

func (h *Handle) delete(ctx context.Context, ref watch.Ref, live *watch.Snapshot, annotations map[string]string) (*watch.Snapshot, error) {
	if live.Terminating() {
		return live, nil
	}
	if h.planning {
		h.planned(component.Change{Object: ref.String(), Action: component.Deleted})
		h.pin(ref, nil)
		return nil, nil
	}
	live, err := h.scope.edit(ctx, ref, live, func(u *unstructured.Unstructured) {
		for name, value := range annotations {
			setMetadata(u, "annotations", name, value)
		}
	})
	if err != nil {
		return nil, err
	}
	left, err := h.scope.delete(ctx, ref, live)
	if err == nil {
		h.pin(ref, left)
	}
	return left, err
}

// leave takes our stamp off a shared object. The write is conditional, so of two who leave at once,
// one starts over and finds itself the last.
func (h *Handle) leave(ctx context.Context, ref watch.Ref, live *watch.Snapshot) error {
	return h.edit(ctx, ref, live, func(u *unstructured.Unstructured) {
		h.stepDown(u, live, holderPrefix)
	})
}

// stepDown removes the component's annotation and field manager from u, a copy of live.
func (h *Handle) stepDown(u *unstructured.Unstructured, live *watch.Snapshot, annotationPrefix string) {
	unstructured.RemoveNestedField(u.Object, "metadata", "annotations", annotationPrefix+h.ID())
	if rest := live.Managers.Without(fields.Named(h.holderManager())); len(rest) > 0 {
		u.SetManagedFields(rest)
	}
}

// disown keeps the garbage collector from an object that is to be kept only since its last Deploy.
func (h *Handle) disown(ctx context.Context, ref watch.Ref, live *watch.Snapshot) error {
	if metav1.GetControllerOf(live) == nil || h.scope.otherController(live) != nil {
		return nil
	}
	return h.edit(ctx, ref, live, func(u *unstructured.Unstructured) {
		u.SetOwnerReferences(slices.DeleteFunc(u.GetOwnerReferences(), func(r metav1.OwnerReference) bool {
			return r.Controller != nil && *r.Controller
		}))
	})
}

func (h *Handle) edit(ctx context.Context, ref watch.Ref, live *watch.Snapshot, change func(*unstructured.Unstructured)) error {
	if h.planning {
		changed := live.DeepCopy()
		change(changed)
		h.planChange(ref, component.Configured, live.Object, changed.Object)
		return nil
	}
	live, err := h.scope.edit(ctx, ref, live, change)
	if err == nil {
		h.pin(ref, live)
	}
	return err
}
