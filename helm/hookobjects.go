package helm

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/kube"
)

// This file looks after the objects that hooks leave behind.

// createMissing passes over the hooks that would run again. It also puts a renewed certificate into place.
func (r *runner) createMissing(ctx context.Context, all []render.Hook) error {
	var missing []kube.Desired
	for _, hook := range all {
		if isAwaited(hook.Object) || slices.ContainsFunc(missing, func(d kube.Desired) bool { return r.isSameObject(hook.Object, contentOf(d)) }) {
			continue
		}
		d, _ := r.desireHook(hook.Object) // The revision has been checked.
		live, presence, err := r.get(ctx, d)
		switch {
		case err != nil:
		case r.isAlsoRegular(r.revision, hook.Object):
			if presence == kube.Absent && r.progress.Done[r.progress.Event("pre")] != runs.Finished {
				err = r.applyRegular(ctx, hook.Object)
			}
		// After a migration there and back, the hook has run at the other end with other values.
		case presence != kube.Ours, r.isRestored() && slices.ContainsFunc(hook.Events, r.isOfUpgrade),
			!r.revision.Renewal.IsZero() && !generated.HasSameCertificates(live, hook.Object):
			var obj *unstructured.Unstructured
			if d, obj, err = r.mutated(ctx, hook); err == nil && r.wasRegular(live, presence) {
				keepRegular(obj)
			}
			missing = append(missing, d)
		}
		if err != nil {
			return err
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return r.handle.Apply(ctx, missing...)
}

func (c *Chart) isRestored() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current != nil && c.current.isRestored
}

func (r *runner) isOfUpgrade(event string) bool {
	return r.progress.IsUpgrade && strings.HasSuffix(event, "-upgrade")
}

// applyRegular applies early the ordinary object that has a hook's name. Helm would replace the hook by it anyway.
func (r *runner) applyRegular(ctx context.Context, hook *unstructured.Unstructured) error {
	if r.revision.isSharedCRD(hook) {
		return nil
	}
	desired, _ := r.desireRegular(r.revision, r.counterpart(hook, r.revision.Objects)) // The revision has been checked.
	return r.objects.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return h.Apply(ctx, desired...) })
}

// cleanUp applies the delete policies, last hook first, and gives the Jobs that stay their TTL.
func (r *runner) cleanUp(ctx context.Context, succeeded []render.Hook, failed ...render.Hook) error {
	for i, hook := range slices.Backward(slices.Concat(succeeded, failed)) {
		policy := onSuccess
		if i >= len(succeeded) {
			policy = onFailure
		}
		d, obj, err := r.mutated(ctx, hook)
		if err != nil {
			return err
		}
		live, presence, err := r.get(ctx, d)
		ttl, hasTTL, _ := unstructured.NestedFieldNoCopy(obj.Object, runs.TTLPath...)
		switch {
		case presence != kube.Ours:
		case slices.Contains(hook.DeletePolicies, policy) && !r.wasRegular(live, presence) && !isKeptFromHooks(obj, d.Policy):
			err = r.handle.Delete(ctx, d)
		case hasTTL && isAwaited(live):
			err = r.handle.Patch(ctx, live, func() { _ = unstructured.SetNestedField(live.Object, ttl, runs.TTLPath...) }) // A Job has a spec.
		}
		if err != nil {
			return err
		}
	}
	return nil
}
