package kube

import (
	"cmp"
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/watch"
)

func observeReady(ctx context.Context, h *Handle) error {
	definition := &h.component.definition
	if definition.Err != nil {
		return definition.Err
	}
	if definition.Ready != nil {
		return definition.Ready(ctx, h)
	}
	return h.Ready(ctx)
}

// Ready is the default Ready hook: it returns nil if all the component's objects and workloads are healthy
// or suspended, a terminal error if one has failed, and [component.Pending] otherwise.
func (h *Handle) Ready(ctx context.Context) error {
	declared, err := h.component.declared()
	if err != nil {
		return err
	}
	if definition := &h.component.definition; len(declared) < len(definition.Objects) {
		for _, d := range definition.Objects {
			if ref, err := h.scope.refOf(d.Object); isKindGone(err) {
				return awaitKind(ref)
			} else if err != nil {
				return named(ref, err)
			}
		}
	}
	items, err := h.everything(ctx)
	if err != nil {
		return err
	}
	return h.allHealthy(ctx, items)
}

// Healthy is Ready for one object, whoever's it is.
func (h *Handle) Healthy(ctx context.Context, obj client.Object) error {
	ref, live, err := h.find(ctx, obj)
	if err != nil {
		return err
	}
	return h.healthy(ctx, ref, live)
}

// allHealthy looks at every object, so that a failure is not hidden behind one that takes its time.
func (h *Handle) allHealthy(ctx context.Context, items []item) error {
	defer func(explaining bool) { h.explaining = explaining }(h.explaining)
	var pending error
	for _, it := range items {
		ref, live, err := h.readItem(ctx, it, false)
		if err != nil {
			return named(ref, err)
		}
		switch {
		case live != nil && live.Terminating() && !h.component.declares(it.id()):
			continue // Stale, and on its way out.
		case live != nil && it.Removal != byWithdrawing && !h.isOurs(live):
			live = nil
		case live != nil && it.Removal == byWithdrawing && h.reverted(live):
			pending = cmp.Or(pending, component.Pending("Reverted", ref.String()+" has lost what was added to it"))
			continue
		}
		if err := h.healthy(ctx, ref, live); isPending(err) && pending == nil {
			pending, h.explaining = err, false
		} else if err != nil && !isPending(err) {
			return err
		}
	}
	return pending
}

func (h *Handle) healthy(ctx context.Context, ref watch.Ref, live *watch.Snapshot) error {
	if live == nil {
		return component.Pending("NotFound", ref.String()+" has not been deployed")
	}
	if live.Terminating() {
		return beingDeleted(ref, live)
	}
	status := h.scope.cluster.check(ref, live)
	if status.State == health.Healthy || status.State == health.Suspended {
		return nil
	}
	seen, err := h.investigate(ctx, ref, live, status)
	switch {
	case err != nil:
		return named(ref, err)
	case seen.Done:
		return nil
	case status.State == health.Failed:
		return component.Terminal(fmt.Errorf("%s has failed: %s", ref, seen))
	default:
		seen.Message = ref.String() + ": " + seen.Message
		return &component.PendingError{Observation: seen}
	}
}

func (c *Cluster) check(ref watch.Ref, live *watch.Snapshot) health.Status {
	if custom := c.options.Health[ref.GroupKind()]; custom != nil {
		return custom(live.DeepCopy())
	}
	return watch.Derive(live, func() health.Status { return health.Check(live.Unstructured) })
}

func observeGone(ctx context.Context, h *Handle) error {
	items, err := h.everything(ctx)
	if err == nil {
		err = h.allGone(ctx, items)
	}
	if hook := h.component.definition.Gone; err == nil && hook != nil {
		err = hook(ctx, h)
	}
	if err != nil || !h.component.removed.Load() {
		return err
	}
	// Destroy may have returned while finalizers were still at work.
	if err := h.dropEntry(ctx); err != nil {
		return err
	}
	return h.scope.releaseIfEmpty(ctx)
}

func (h *Handle) allGone(ctx context.Context, items []item) error {
	for _, it := range items {
		if it.Removal == byKeeping {
			continue
		}
		ref, live, err := h.readItem(ctx, it, false)
		present := live != nil && live.Annotation(injectionPrefix+h.ID()) != ""
		if live != nil && it.Removal == byDeleting {
			present, err = h.answersFor(ctx, it, live)
		}
		switch {
		case err != nil:
			return named(ref, err)
		case present && live.Terminating():
			return beingDeleted(ref, live)
		case present:
			return component.Pending("NotDestroyed", ref.String()+" has not been destroyed")
		}
	}
	return nil
}
